#include "controller/inspect/forecast.h"

#include "controller/hub/rehearsal.h"
#include "controller/inspect/comparison.h"
#include "controller/inspect/configuring.h"
#include "controller/inspect/pace.h"
#include "controller/inspect/rebalancing.h"
#include "controller/inspect/sight.h"

namespace berth {
namespace {

// The clusters that gain a taint whose clock is running, as they would be if it had long stood.
Result<std::vector<Object>> with_new_taints_aged(const Edits& edits, const Fleet& before) {
  std::vector<Object> aged;
  for (const auto& [id, object] : edits.objects) {
    if (id.kind != Kind::kCluster || !object) continue;
    const auto& cluster = std::get<Ptr<Cluster>>(*object);
    const std::optional<Object> old = before.find(id);
    std::vector<Taint> taints = cluster->taints;
    for (Taint& taint : taints) {
      if (!old || std::ranges::count(std::get<Ptr<Cluster>>(*old)->taints, taint) == 0)
        taint.added = kZeroTime;
    }
    if (taints == cluster->taints) continue;
    Result<Object> older = with_taints(cluster, taints);
    if (!older) return error_of(older);
    aged.push_back(*std::move(older));
  }
  return aged;
}

// For a cluster that leaves only once its taints have aged. `cluster` has their true times.
std::string why_delayed(const Placement& placement, const Cluster& cluster, WallTime now) {
  const auto tolerations =
      parse_tolerations(placement.spec()["tolerations"]).value_or(std::vector<Toleration>());
  std::string cause;
  WallTime first = kNever;
  for (const Taint& taint : cluster.taints) {
    if (taint.type.effect != TaintEffect::kNoSelect) continue;
    const WallTime end =
        add_seconds(taint.added, tolerated_seconds(tolerations, taint.type).value_or(0));
    if (end >= first) continue;
    first = end;
    const std::string wait = format_duration(end - std::chrono::floor<std::chrono::seconds>(now));
    cause = fmt::format("taint {}:NoSelect, {}", taint.type.text(),
                        end > now ? "once its toleration runs out in " + wait
                                  : "once it no longer looks like an outage of the hub");
  }
  return cause;
}

void reword_delayed(std::vector<DecisionChange>& changes, const Edits& edits,
                    const Rehearsal& rehearsal) {
  for (DecisionChange& change : changes) {
    const Placement& placement = *rehearsal.fleet().placements().at(change.placement);
    for (DecisionChange::Entry& entry : change.removed) {
      const auto* edited = find_value(edits.objects, ObjectId{Kind::kCluster, {"", entry.cluster}});
      if (edited == nullptr || !*edited || !entry.cause.starts_with("taint ")) continue;
      entry.cause = why_delayed(placement, *std::get<Ptr<Cluster>>(**edited), rehearsal.now());
    }
  }
}

void keep_for_tenant(api::Forecast& forecast, const std::vector<Key>& own, const Fleet& fleet,
                     const Inquiry& inquiry) {
  const absl::flat_hash_set<Key> tried(own.begin(), own.end());
  auto& placements = *forecast.mutable_placements();
  const auto others = std::ranges::remove_if(placements, [&](const auto& placement) {
    if (tried.contains(Key{placement.namespace_(), placement.name()})) return false;
    forecast.set_other_removals(forecast.other_removals() + placement.removed_size());
    return true;
  });
  placements.erase(others.begin(), others.end());
  for (api::Forecast::Placement& placement : placements) {
    const Sight sight(fleet, placement.namespace_(), inquiry);
    sight.censor(*placement.mutable_added());
    sight.censor(*placement.mutable_removed());
    for (api::Forecast::Rebooking& rebooking : *placement.mutable_rebooked()) {
      if (!sight.sees(rebooking.cluster())) rebooking.clear_cluster();
    }
  }
  forecast.clear_unsettled();
}

void add_new_proposals(std::span<const Move> before, std::span<const Move> after,
                       api::Forecast& forecast) {
  // A move that was blocked and now starts is news too, and so is the reverse.
  absl::flat_hash_set<std::tuple<Key, std::string, bool>> known;
  for (const Move& move : before) known.emplace(move.placement, move.from, move.to.empty());
  for (const Move& move : after) {
    if (known.emplace(move.placement, move.from, move.to.empty()).second)
      *forecast.add_proposals() = to_message(move);
  }
}

api::Forecast counted(api::Forecast forecast) {
  for (const api::Forecast::Placement& placement : forecast.placements()) {
    forecast.set_additions(forecast.additions() + placement.added_size());
    forecast.set_removals(forecast.removals() + placement.removed_size());
  }
  return forecast;
}

}  // namespace

Result<api::Forecast> simulate(HubView& hub, const WhatIf& trial, const Inquiry& inquiry) {
  const std::optional<std::vector<Key>> own = trial.only_placements();
  if (!inquiry.fleet_wide && !own)
    return failure(Error::Kind::kForbidden, "without fleet-wide rights, try only placements");
  const Result<Inquiry> timed = inquiry.at(trial.request.now());
  if (!timed) return error_of(timed);
  if (const Result<> sound = check_tried_configuration(hub, trial, inquiry); !sound)
    return error_of(sound);
  if (const Result<> pace = check_pace(hub, trial.applied, *timed); !pace) return error_of(pace);

  Rehearsal rehearsal(hub.registry(), hub.options(), hub.objects(), timed->now);
  const Result<Edits> edits = work_out_edits(trial, rehearsal.fleet(), timed->now);
  if (!edits) return error_of(edits);
  const Result<std::vector<Object>> aged = with_new_taints_aged(*edits, rehearsal.fleet());
  if (!aged) return error_of(aged);
  absl::flat_hash_set<Key> unsettled;
  for (const DecisionChange& change : rehearsal.settle()) unsettled.insert(change.placement);

  const auto proposals = [&] {
    return inquiry.fleet_wide ? next_pass(hub, rehearsal) : std::vector<Move>();
  };
  const std::vector<Move> proposed_anyway = proposals();

  Comparison comparison(rehearsal.fleet());
  for (const auto& [id, object] : edits->objects)
    object ? rehearsal.apply(*object) : rehearsal.remove(id);
  comparison.note(rehearsal.settle(), false);
  for (const Object& cluster : *aged) rehearsal.apply(cluster);
  std::vector<DecisionChange> delayed = rehearsal.settle();
  reword_delayed(delayed, *edits, rehearsal);
  comparison.note(std::move(delayed), true);

  api::Forecast forecast = comparison.with(rehearsal.fleet());
  for (const std::string& note : edits->notes) forecast.add_edits(note);
  forecast.set_unsettled(static_cast<int32_t>(unsettled.size()));
  add_new_proposals(proposed_anyway, proposals(), forecast);
  if (!inquiry.fleet_wide) keep_for_tenant(forecast, *own, rehearsal.fleet(), inquiry);
  return counted(std::move(forecast));
}

Result<api::Forecast> diff(HubView& hub, const api::DiffRequest& request, const Inquiry& inquiry) {
  if (!inquiry.fleet_wide) return needs_fleet_wide_rights("diff");
  const Result<Inquiry> timed = inquiry.at(request.now());
  if (!timed) return error_of(timed);
  if (const Result<> pace = check_pace(hub, {}, *timed); !pace) return error_of(pace);

  Rehearsal rehearsal(hub.registry(), hub.options(), hub.objects(), timed->now);
  Comparison comparison(rehearsal.fleet());
  comparison.note(rehearsal.settle(), false);
  return counted(comparison.with(rehearsal.fleet()));
}

}  // namespace berth
