#include "controller/reconciler/errand.h"

#include <fmt/format.h>

#include "controller/scheduler/causes.h"

namespace berth {
namespace {

// As in OCM's ScoreUpdate event.
std::string score_note(const Fleet& fleet, const Ranking& ranking) {
  constexpr size_t kLongest = 1000;
  constexpr std::string_view kMore = "......";
  if (!ranking.complete || ranking.by_prioritizer.empty()) return "";
  std::vector<ClusterId> clusters = ranking.clusters;
  fleet.ids().sort_by_name(clusters);
  std::string note;
  note.reserve(kLongest + kMore.size());
  for (const ClusterId id : clusters) {
    const std::string& name = fleet.ids().name(id);
    const fmt::format_int total(ranking.totals[ranking.position(id)]);
    if (note.size() + name.size() + total.size() + 2 > kLongest)
      return std::move(note.append(kMore));
    note.append(name).append(":").append(total.c_str()).append(" ");
  }
  return note;
}

std::vector<DecisionChange::Entry> entries_for(const Fleet& fleet, const ClusterBits& clusters,
                                               const auto& cause_of) {
  std::vector<ClusterId> ids = clusters.ids();
  fleet.ids().sort_by_name(ids);
  std::vector<DecisionChange::Entry> entries;
  entries.reserve(ids.size());
  for (const ClusterId id : ids) entries.push_back({fleet.ids().name(id), cause_of(id)});
  return entries;
}

}  // namespace

Errand::Errand(const Fleet& fleet, const Placement& placement, Plan& plan, const Now& now,
               Turn& turn)
    : pages_(std::move(plan.pages)), started_(now.steady), warning_(plan.ranking.warning.text()) {
  to_add_ = entries_for(fleet, plan.added(), [&](ClusterId id) { return why_added(plan, id); });
  to_remove_ = entries_for(fleet, plan.removed(), [&](ClusterId id) {
    return why_left_out(fleet, placement, plan, id, now.wall, turn);
  });
  scores_ = score_note(fleet, plan.ranking);
}

PageWritten Errand::describe(const Ptr<Placement>& placement, const Change& change) const {
  using enum PageWritten::Action;
  const Page* before = change.was<Page>();
  const Page* after = change.is<Page>();
  if (after == nullptr) return {kDeleted, placement, before->meta};
  if (before == nullptr) return {kCreated, placement, after->meta};
  return {kUpdated, placement, after->meta, warning_,
          before->decisions == after->decisions ? "" : scores_};
}

DecisionChange Errand::take_progress(const Fleet& fleet, const Key& placement, WallTime now) {
  const Holding& holding = fleet.decisions().holding(placement);
  const auto take = [&](std::vector<DecisionChange::Entry>& pending, bool wanted) {
    const auto done =
        std::ranges::stable_partition(pending, [&](const DecisionChange::Entry& entry) {
          const std::optional<ClusterId> id = fleet.ids().find(entry.cluster);
          return (id && holding.holds(*id)) != wanted;
        });
    std::vector<DecisionChange::Entry> taken(std::make_move_iterator(done.begin()),
                                             std::make_move_iterator(done.end()));
    pending.erase(done.begin(), done.end());
    return taken;
  };
  return {placement, now, take(to_add_, true), take(to_remove_, false)};
}

}  // namespace berth
