#pragma once

#include "controller/mover/pass.h"
#include "controller/reconciler/reports.h"

namespace berth {

// Starts a pass of the mover at every interval, and takes it forward a step at a time.
class Rebalancer {
 public:
  Rebalancer(Scheduler& scheduler, std::function<bool(const Key&)> is_busy)
      : scheduler_(scheduler), is_busy_(std::move(is_busy)) {}

  // Drops the pass that is under way. The next comes a whole interval later, so a controller that
  // keeps crashing moves nothing.
  void restart(SteadyTime now);
  // False if there is nothing to do now.
  bool step(const Occasion& occasion, SteadyTime now, std::vector<Report>& reports);
  // SteadyTime::max() without any strategy.
  SteadyTime next_time() const { return due_; }

 private:
  Scheduler& scheduler_;
  std::function<bool(const Key&)> is_busy_;
  std::optional<Pass> pass_;
  SteadyTime due_ = SteadyTime::max();
};

}  // namespace berth
