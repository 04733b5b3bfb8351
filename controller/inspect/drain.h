#pragma once

#include "controller/inspect/api.h"
#include "controller/inspect/hub_view.h"

namespace berth {

// Only for a fleet-wide asker.
Result<api::DrainStatus> drain_status(HubView& hub, const api::GetDrainStatusRequest& request,
                                      const Inquiry& inquiry);

}  // namespace berth
