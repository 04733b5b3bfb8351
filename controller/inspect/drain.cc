#include "controller/inspect/drain.h"

#include "controller/inspect/pace.h"
#include "controller/inspect/rebalancing.h"
#include "controller/inspect/sight.h"
#include "controller/mover/visit.h"

namespace berth {
namespace {

constexpr auto kLeaves = api::DrainStatus::OUTLOOK_LEAVES;
constexpr auto kWaits = api::DrainStatus::OUTLOOK_WAITS;
constexpr auto kStays = api::DrainStatus::OUTLOOK_STAYS;
constexpr std::string_view kDrainStrategy = "DrainTainted";

struct Fate {
  api::DrainStatus::Outlook outlook;
  std::string reason;
};

// Tells what will become of each decision on one cluster.
class DrainForecast {
 public:
  DrainForecast(HubView& hub, ClusterId id, WallTime now)
      : scheduler_(hub.scheduler()), cluster_(*hub.fleet().clusters().get(id)), now_(now) {
    Rehearsal rehearsal(hub.registry(), hub.options(), hub.objects(), now);
    for (DecisionChange& change : rehearsal.settle()) {
      for (DecisionChange::Entry& entry : change.removed) {
        if (entry.cluster == cluster_.name()) removals_[change.placement] = std::move(entry.cause);
      }
    }
    for (Move& move : next_pass(hub, rehearsal)) {
      if (move.from != cluster_.name()) continue;
      const auto [known, fresh] = proposals_.try_emplace(move.placement, move);
      if (!fresh && move.obstacle == Obstacle::kNone) known->second = std::move(move);
    }
  }

  Fate fate_of(const Key& key) const {
    if (const std::string* cause = find_value(removals_, key)) return {kLeaves, *cause};
    const std::optional<Peer> peer = scheduler_.books().peer(key);
    if (!peer) return {kStays, "the PlacementDecision has no placement"};
    if (peer->placement.left_alone()) {
      return peer->placement.meta.deleting ? Fate{kWaits, "the placement is being deleted"}
                                           : Fate{kStays, "an annotation disables its scheduling"};
    }
    const WallTime evicted = untolerated_from(peer->placement, TaintEffect::kNoSelect);
    if (evicted != kNever && evicted > now_) return waits_until(evicted);
    const Fleet& fleet = scheduler_.fleet();
    const auto pipeline = scheduler_.pipeline_of(fleet.placements().at(key));
    if (!pipeline->problem.ok()) return {kStays, "the placement is misconfigured"};
    if (evicted != kNever && peer->terms.profile->find("TaintToleration") != nullptr)
      return {kWaits, "kept while much of the fleet is unreachable"};

    if (scheduler_.books().departure(key, cluster_.name()) != nullptr)
      return {kWaits, "a move is under way"};
    const Move* proposal = find_value(proposals_, key);
    const size_t held = fleet.decisions().holding(key).concerned().size();
    if (std::string why = immobility_of(*pipeline, held); !why.empty())
      return {kStays, std::move(why)};
    return proposal != nullptr ? fate_of(*proposal) : unproposed(peer->placement, *pipeline);
  }

 private:
  static Fate waits_until(WallTime time) {
    return {kWaits, "its toleration lasts until " + format_time(time)};
  }

  static Fate fate_of(const Move& move) {
    if (move.obstacle == Obstacle::kNone)
      return {kLeaves, fmt::format("{} moves it to {} at the next pass", move.strategy, move.to)};
    return {kWaits, fmt::format("{}: {}", name_of(move.obstacle), move.detail)};
  }

  // Why no strategy could ever move it; empty if one could.
  static std::string immobility_of(const Pipeline& pipeline, size_t held) {
    if (pipeline.count && pipeline.strategies.empty())
      return fmt::format("no strategy of the profile {} serves it", pipeline.terms.profile->name);
    if (std::string why = protection_of(pipeline, held); !why.empty()) return why;
    const MovePolicy& policy = pipeline.terms.configuration->moves;
    if (policy.dry_run) return "moves.dryRun is on";
    const auto [total, per_cluster, per_namespace, per_placement] = policy.limits;
    return std::min({total, per_cluster, per_namespace, per_placement}) == 0
               ? "one of moves.limits is 0"
               : "";
  }

  Fate unproposed(const Placement& placement, const Pipeline& pipeline) const {
    if (cluster_.taints.empty()) return {kStays, "the cluster has no taint"};
    if (std::ranges::count(pipeline.strategies, kDrainStrategy, &Pipeline::StrategyStage::name) ==
        0)
      return {kStays, fmt::format("{} is not on for it in the profile {}", kDrainStrategy,
                                  pipeline.terms.profile->name)};
    const WallTime drained = std::min(untolerated_from(placement, TaintEffect::kNoSelectIfNew),
                                      untolerated_from(placement, TaintEffect::kPreferNoSelect));
    if (drained == kNever) return {kStays, "it tolerates the cluster's taints"};
    if (drained > now_) return waits_until(drained);
    return {kStays,
            fmt::format("the config of {} leaves the cluster's taints out", kDrainStrategy)};
  }

  // When the first taint with that effect ceases to be tolerated.
  WallTime untolerated_from(const Placement& placement, TaintEffect effect) const {
    const auto tolerations = parse_tolerations(placement.spec()["tolerations"]);
    WallTime first = kNever;
    for (const Taint& taint : cluster_.taints) {
      if (!tolerations || taint.type.effect != effect) continue;
      const std::optional<int64_t> seconds = tolerated_seconds(*tolerations, taint.type);
      if (seconds != INT64_MAX)
        first = std::min(first, seconds ? add_seconds(taint.added, *seconds) : kZeroTime);
    }
    return first;
  }

  Scheduler& scheduler_;
  const Cluster& cluster_;
  WallTime now_;
  absl::flat_hash_map<Key, std::string> removals_;  // What the controller does without the mover.
  absl::flat_hash_map<Key, Move> proposals_;
};

}  // namespace

Result<api::DrainStatus> drain_status(HubView& hub, const api::GetDrainStatusRequest& request,
                                      const Inquiry& inquiry) {
  if (!inquiry.fleet_wide) return needs_fleet_wide_rights("drain-status");
  const Result<Inquiry> timed = inquiry.at(request.now());
  if (!timed) return error_of(timed);
  const Fleet& fleet = hub.fleet();
  const Result<ClusterId> id = Sight(fleet, "", inquiry).find(request.cluster());
  if (!id) return error_of(id);
  const Ptr<Cluster>& cluster = fleet.clusters().get(*id);
  if (!cluster)
    return failure(Error::Kind::kNotFound, "the cluster {} has been deleted", request.cluster());

  api::DrainStatus status;
  status.set_cluster(cluster->name());
  for (const Taint& taint : cluster->taints)
    status.add_taints(fmt::format("{}:{}", taint.type.text(), name_of(taint.type.effect)));
  std::set<Key> holders;
  fleet.decisions().for_each_holder([&](const Key& key) {
    if (fleet.decisions().holding(key).holds(*id)) holders.insert(key);
  });
  if (holders.empty()) return status;
  hub.scheduler().bookkeeper().refresh(timed->now);
  if (const Result<> pace = check_pace(hub, {}, *timed); !pace) return error_of(pace);

  const DrainForecast forecast(hub, *id, timed->now);
  for (const Key& key : holders) {
    const Ptr<Placement>* placement = find_value(fleet.placements(), key);
    Fate fate = forecast.fate_of(key);
    api::DrainStatus::Decision& decision = *status.add_decisions();
    decision.set_namespace_(key.ns);
    decision.set_name(key.name);
    decision.set_outlook(fate.outlook);
    decision.set_reason(std::move(fate.reason));
    decision.set_selects_all(placement != nullptr && !(*placement)->spec()["numberOfClusters"]);
  }
  std::stable_sort(status.mutable_decisions()->pointer_begin(),
                   status.mutable_decisions()->pointer_end(),
                   [](const auto* a, const auto* b) { return a->outlook() < b->outlook(); });
  return status;
}

}  // namespace berth
