#include "controller/inspect/sight.h"

#include <re2/re2.h>

#include "base/text.h"

namespace berth {

ClusterBits bound_clusters(const Fleet& fleet, const std::string& ns) {
  return members_of(fleet, fleet.sets_bound_to(ns), fleet.clusters().live());
}

Sight::Sight(const Fleet& fleet, const std::string& ns, const Inquiry& inquiry)
    : fleet_(fleet), ns_(ns) {
  if (!inquiry.fleet_wide) bound_ = bound_clusters(fleet, ns);
}

bool Sight::sees(std::string_view cluster) const {
  if (!bound_) return true;
  const std::optional<ClusterId> id = fleet_.ids().find(cluster);
  return id && sees(*id);
}

Result<ClusterId> Sight::find(const std::string& cluster) const {
  if (const std::optional<ClusterId> id = fleet_.ids().find(cluster); id && sees(*id)) return *id;
  std::vector<ClusterId> ids = bound_.value_or(fleet_.clusters().live()).ids();
  fleet_.ids().sort_by_name(ids);
  std::vector<std::string_view> known;
  known.reserve(ids.size());
  for (const ClusterId id : ids) known.push_back(fleet_.ids().name(id));
  return failure(Error::Kind::kNotFound, "there is no cluster {}{}{}", quote(cluster),
                 bound_ ? " in the sets that are bound to the namespace" : "",
                 did_you_mean(cluster, known));
}

std::string Sight::censored_cause(std::string cause) const {
  static const RE2 of_a_move(R"(^moved (?:from|to) (\S+) by ([^:]+):)");
  std::string other;
  std::string strategy;
  if (!bound_ || !RE2::PartialMatch(cause, of_a_move, &other, &strategy) || sees(other))
    return cause;
  return "moved by " + strategy;
}

void Sight::censor(google::protobuf::RepeatedPtrField<api::Move>& moves) const {
  if (!bound_) return;
  for (api::Move& move : moves) {
    move.set_cause(censored_cause(move.cause()));
    if (sees(move.cluster())) continue;
    move.clear_cluster();
    move.set_cause("not now in any cluster set that is bound to the namespace");
  }
  // A hidden name's place among the others would say something about it.
  std::stable_partition(moves.pointer_begin(), moves.pointer_end(),
                        [](const api::Move* move) { return !move->cluster().empty(); });
}

void Sight::censor(api::Change& change) const {
  censor(*change.mutable_added());
  censor(*change.mutable_removed());
}

}  // namespace berth
