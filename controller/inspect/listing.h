#pragma once

#include "controller/inspect/api.h"
#include "controller/inspect/hub_view.h"
#include "controller/reconciler/reports.h"

// What stands on the hub, without scheduling anything.
namespace berth {

api::PlacementState state_of(const Placement& placement, const PlacementStatus& status);

// By their numbers.
std::vector<Ptr<Page>> pages_in_order(const Fleet& fleet, const Key& placement);

Result<api::ListPlacementsResponse> list_placements(HubView& hub,
                                                    const api::ListPlacementsRequest& request,
                                                    const Inquiry& inquiry);
Result<api::Decisions> get_decisions(HubView& hub, const api::GetDecisionsRequest& request,
                                     const Inquiry& inquiry);

// With at most `most` moves of each kind, and a count of the rest.
api::Change to_message(const DecisionChange& change, size_t most = SIZE_MAX);

inline bool is_asked_for(const api::WatchChangesRequest& request, const Key& placement) {
  return (request.namespace_().empty() || request.namespace_() == placement.ns) &&
         (request.name().empty() || request.name() == placement.name);
}

}  // namespace berth
