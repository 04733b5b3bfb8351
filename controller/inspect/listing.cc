#include "controller/inspect/listing.h"

#include <absl/strings/numbers.h>

#include "controller/inspect/bookings.h"
#include "controller/inspect/sight.h"
#include "controller/scheduler/conditions.h"

namespace berth {
namespace {

api::PlacementState standing_state(HubView& hub, const Ptr<Placement>& placement) {
  api::PlacementState state = state_of(*placement, placement->status);
  // Without a configuration, nothing need be compiled.
  if (hub.scheduler().configurator().text())
    describe_profile(hub.scheduler().pipeline_of(placement)->terms, state);
  return state;
}

}  // namespace

api::PlacementState state_of(const Placement& placement, const PlacementStatus& status) {
  api::PlacementState state;
  state.set_namespace_(placement.meta.key.ns);
  state.set_name(placement.meta.key.name);
  state.set_selected(static_cast<int32_t>(status.selected));
  if (const Json count = placement.spec()["numberOfClusters"])
    state.set_wanted(static_cast<int32_t>(count.integer()));
  if (placement.left_alone()) {
    state.set_phase(api::PHASE_LEFT_ALONE);
    state.set_message(placement.meta.deleting ? "It is being deleted"
                                              : "An annotation disables its scheduling");
    return state;
  }

  constexpr struct {
    std::string_view type;
    std::string_view status;
    api::Phase phase;
  } kPhases[] = {{kMisconfiguredCondition, "True", api::PHASE_MISCONFIGURED},
                 {kHeldCondition, "True", api::PHASE_HELD},
                 {kSatisfiedCondition, "True", api::PHASE_SATISFIED},
                 {kSatisfiedCondition, "False", api::PHASE_UNSATISFIED}};
  state.set_phase(api::PHASE_PENDING);
  for (const auto& row : kPhases) {
    const Condition* condition = status.condition(row.type);
    if (condition == nullptr || condition->status != row.status) continue;
    state.set_phase(row.phase);
    state.set_reason(condition->reason);
    state.set_message(condition->message);
    break;
  }
  return state;
}

std::vector<Ptr<Page>> pages_in_order(const Fleet& fleet, const Key& placement) {
  std::vector<Ptr<Page>> pages;
  for (const auto& [name, page] : fleet.decisions().holding(placement).pages())
    pages.push_back(page.page);
  std::ranges::stable_sort(pages, {}, [](const auto& page) { return page->meta.key.name.size(); });
  return pages;
}

Result<api::ListPlacementsResponse> list_placements(HubView& hub,
                                                    const api::ListPlacementsRequest& request,
                                                    const Inquiry& /*inquiry*/) {
  api::ListPlacementsResponse response;
  for (const Ptr<Placement>& placement : hub.placements(request.namespace_()))
    *response.add_placements() = standing_state(hub, placement);
  return response;
}

Result<api::Decisions> get_decisions(HubView& hub, const api::GetDecisionsRequest& request,
                                     const Inquiry& inquiry) {
  const Key key{request.namespace_(), request.name()};
  const Result<Ptr<Placement>> placement = hub.placement(key, inquiry);
  if (!placement) return error_of(placement);
  api::Decisions decisions;
  *decisions.mutable_state() = standing_state(hub, *placement);

  const Sight sight(hub.fleet(), key.ns, inquiry);
  hub.scheduler().bookkeeper().refresh(inquiry.now);
  const Books& books = hub.scheduler().books();
  for (const Claim& claim : books.claims_of(key))
    *decisions.add_claims() = to_message(claim, sight);
  for (const Ptr<Page>& page : pages_in_order(hub.fleet(), key)) {
    api::Decisions::Page& shown = *decisions.add_pages();
    shown.set_name(page->meta.key.name);
    shown.set_group_name(page->label(kGroupNameLabel).string());
    if (int32_t index = 0; absl::SimpleAtoi(page->label(kGroupIndexLabel).string(), &index))
      shown.set_group_index(index);
    if (!page->decisions) continue;
    for (const Decision& decision : *page->decisions) {
      api::Decisions::Entry& entry = *shown.add_entries();
      if (!sight.sees(decision.cluster)) continue;
      entry.set_cluster(decision.cluster);
      entry.set_reason(decision.reason);
      if (decision.score) entry.set_score(*decision.score);
      if (Note::is_note(decision.reason))
        *entry.mutable_booking() = to_message(Note::parse(decision.reason));
      const Departure* departure = books.departure(key, decision.cluster);
      entry.set_preempted(departure != nullptr && departure->preempted);
    }
  }
  return decisions;
}

api::Change to_message(const DecisionChange& change, size_t most) {
  const auto copy = [most](std::span<const DecisionChange::Entry> entries, auto& moves) {
    for (const DecisionChange::Entry& entry : entries.first(std::min(entries.size(), most))) {
      api::Move& move = *moves.Add();
      move.set_cluster(entry.cluster);
      move.set_cause(entry.cause);
    }
    return static_cast<int32_t>(entries.size()) - moves.size();
  };
  api::Change message;
  message.set_namespace_(change.placement.ns);
  message.set_name(change.placement.name);
  message.set_time(format_time(change.at));
  message.set_more_added(copy(change.added, *message.mutable_added()));
  message.set_more_removed(copy(change.removed, *message.mutable_removed()));
  return message;
}

}  // namespace berth
