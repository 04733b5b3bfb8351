#pragma once

#include "controller/server/debug_api.h"

namespace berth {

// OCM's GET /debug/placements/NAMESPACE/NAME, and POST of a Placement to /debug/placements/.
// It blocks until it has the answer.
net::HttpResponse answer_ocm_request(DebugApi& debug, const kube::User& user,
                                     const net::HttpRequest& request);

net::HttpResponse ocm_refusal(const Refusal& refusal);

}  // namespace berth
