#pragma once

#include "controller/scheduler/occasion.h"
#include "controller/scheduler/plan.h"

namespace berth {

// Schedules one placement, which need not be in the fleet, and must have no intent there.
Plan run_cycle(const Surroundings& surroundings, const Placement& placement,
               std::shared_ptr<const Pipeline> pipeline, Occasion occasion);

}  // namespace berth
