#pragma once

#include "controller/scheduler/scheduler.h"

namespace berth {

// Schedules every placement and commits its plan, in order of priority, namespace and name. Each
// sees the decisions that were made before it. Under a configured profile, one that waited for
// others, or for the journal, gets further turns.
void schedule_all(Scheduler& scheduler, WallTime now);

}  // namespace berth
