#pragma once

#include "controller/inspect/api.h"
#include "controller/inspect/hub_view.h"

namespace berth {

// The whole answer, whatever the request says of pages.
Result<api::Explanation> explain(HubView& hub, const api::ExplainRequest& request,
                                 const Inquiry& inquiry);

// The one Placement in the request's `manifest`.
Result<Ptr<Placement>> tried_placement(const api::ExplainRequest& request);

// Writes the fields of OCM's debug result, for the clusters that the explanation lists.
void write_ocm_fields(const api::Explanation& explanation, JsonBuilder& out);

}  // namespace berth
