#pragma once

#include "controller/hub/rehearsal.h"
#include "controller/inspect/api.h"
#include "controller/inspect/hub_view.h"
#include "controller/mover/move.h"

namespace berth {

// What the mover would make of the rehearsal as it stands, which is left as it is.
std::vector<Move> next_pass(const HubView& hub, const Rehearsal& rehearsal);

api::Proposal to_message(const Move& move);

// Only for a fleet-wide asker.
Result<api::Rebalancing> rebalance(HubView& hub, const api::RebalanceRequest& request,
                                   const Inquiry& inquiry);

}  // namespace berth
