#pragma once

#include "controller/inspect/hub_view.h"

namespace berth {

// A rehearsal cannot be stopped, and CEL can make one as slow as its author likes. So where there
// is a deadline, the same expressions are first run from cold, where they can be.
Result<> check_pace(const HubView& hub, std::span<const Object> applied, const Inquiry& inquiry);

}  // namespace berth
