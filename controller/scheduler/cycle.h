#pragma once

#include "controller/scheduler/outage.h"
#include "controller/scheduler/plan.h"

namespace berth {

struct SchedulerOptions {
  OutageRule outage;
  bool canonical_pages = false;

  bool operator==(const SchedulerOptions&) const = default;
};

// The circumstances of one run of the scheduler.
struct Occasion {
  WallTime now;
  Turn turn = {};
  Probe* probe = nullptr;
  bool explain = false;      // Run every prioritizer, even where the selection does not need it.
  bool omit_scores = false;  // For a hub whose CRDs are too old to store them.
  std::optional<WallTime> last_score_update = {};  // If it is later than the status says.
};

// Schedules one placement, which need not be in the fleet, and must have no intent there.
Plan run_cycle(const Fleet& fleet, const Placement& placement,
               std::shared_ptr<const Pipeline> pipeline, const SchedulerOptions& options,
               Occasion occasion);

}  // namespace berth
