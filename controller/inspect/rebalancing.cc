#include "controller/inspect/rebalancing.h"

#include "controller/inspect/configuring.h"
#include "controller/inspect/pace.h"
#include "controller/inspect/sight.h"
#include "controller/mover/pass.h"

namespace berth {
namespace {

void describe_move_policy(const Scheduler& scheduler, api::Rebalancing& out) {
  const Configuration& configuration = scheduler.configurator().configuration();
  std::set<std::string> strategies;
  for (const auto& [name, profile] : configuration.profiles) {
    for (const Profile::Entry& entry : profile.plugins) {
      if ((entry.descriptor->points & kStrategyPoints) != 0) strategies.insert(entry.name);
    }
  }
  for (const std::string& name : strategies) out.add_strategies(name);
  out.set_dry_run(configuration.moves.dry_run);
  for (const auto& [placement, claims] : scheduler.books().journal.claims) {
    for (const Claim& claim : claims) {
      if (claim.is_move())
        *out.add_under_way() = to_message(
            Move{placement, claim.replaces, claim.cluster, claim.strategy, claim.reason});
    }
  }
}

}  // namespace

std::vector<Move> next_pass(const HubView& hub, const Rehearsal& rehearsal) {
  Scheduler copy(hub.registry(), hub.options());
  for (const auto& [key, map] : rehearsal.fleet().config_maps()) copy.apply(map);
  if (!copy.configurator().configuration().has_plugin_for(kStrategyPoints)) return {};
  for (const Object& object : rehearsal.fleet().snapshot()) {
    if (kind_of(object) != Kind::kConfigMap) copy.apply(object);
  }
  return preview_moves(copy, rehearsal.now());
}

api::Proposal to_message(const Move& move) {
  static_assert(api::Proposal::Obstacle_ARRAYSIZE == kObstacleNames.size() &&
                api::Proposal::OBSTACLE_NO_ROOM == static_cast<int>(Obstacle::kNoRoom));
  api::Proposal proposal;
  proposal.set_namespace_(move.placement.ns);
  proposal.set_name(move.placement.name);
  proposal.set_from(move.from);
  proposal.set_to(move.to);
  proposal.set_strategy(move.strategy);
  proposal.set_reason(move.reason);
  proposal.set_obstacle(static_cast<api::Proposal::Obstacle>(move.obstacle));
  proposal.set_detail(move.detail);
  return proposal;
}

Result<api::Rebalancing> rebalance(HubView& hub, const api::RebalanceRequest& request,
                                   const Inquiry& inquiry) {
  if (!inquiry.fleet_wide) return needs_fleet_wide_rights("rebalance");
  const Result<Inquiry> timed = inquiry.at(request.now());
  if (!timed) return error_of(timed);
  api::Rebalancing out;
  describe_move_policy(configuration_of(hub).scheduler(), out);
  if (out.strategies().empty()) return out;
  if (const Result<> pace = check_pace(hub, {}, *timed); !pace) return error_of(pace);

  Rehearsal rehearsal(hub.registry(), hub.options(), hub.objects(), timed->now);
  absl::flat_hash_set<Key> unsettled;
  for (const DecisionChange& change : rehearsal.settle()) unsettled.insert(change.placement);
  out.set_unsettled(static_cast<int32_t>(unsettled.size()));
  std::vector<Move> moves = next_pass(hub, rehearsal);
  std::ranges::stable_sort(moves, {}, &Move::obstacle);
  for (const Move& move : moves)
    *(move.obstacle == Obstacle::kNone ? out.add_moves() : out.add_blocked()) = to_message(move);
  return out;
}

}  // namespace berth
