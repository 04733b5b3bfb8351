#pragma once

#include <string>

#include "controller/scheduler/plan.h"

namespace berth {

// Why the plan leaves a cluster out: "taint gpu:NoSelect, not tolerated". The fleet must be as it
// was when the plan was made.
std::string why_left_out(const Fleet& fleet, const Placement& placement, const Plan& plan,
                         ClusterId id, WallTime now, Turn& turn);

// Why the plan has a cluster that the placement did not hold.
std::string why_added(const Plan& plan, ClusterId id);

}  // namespace berth
