#pragma once

#include "controller/inspect/api.h"
#include "controller/inspect/hub_view.h"

namespace berth {

// Findings name no cluster, and draw only on the clusters that are bound to their namespace.
Result<api::LintResponse> lint(HubView& hub, const api::LintRequest& request,
                               const Inquiry& inquiry);

}  // namespace berth
