#pragma once

#include <string>
#include <vector>

#include "controller/reconciler/reports.h"
#include "controller/scheduler/plan.h"

namespace berth {

// What is kept of a plan while its pages are written: the target, and the words for it.
class Errand {
 public:
  Errand(const Fleet& fleet, const Placement& placement, Plan& plan, const Now& now, Turn& turn);

  const std::vector<PagePlan>& pages() const { return pages_; }
  SteadyTime started() const { return started_; }

  // Counts a round of writes. False once there have been far more than any layout needs, which
  // means that the hub does not store what it is sent.
  bool next_round() { return ++rounds_ <= 8 + 2 * pages_.size(); }

  // Call it after each acknowledged write of a page.
  PageWritten describe(const Ptr<Placement>& placement, const Change& change) const;
  // The planned additions and removals that have happened since it was last called.
  DecisionChange take_progress(const Fleet& fleet, const Key& placement, WallTime now);

 private:
  std::vector<PagePlan> pages_;
  SteadyTime started_;
  size_t rounds_ = 0;
  std::vector<DecisionChange::Entry> to_add_;
  std::vector<DecisionChange::Entry> to_remove_;
  std::string warning_;
  std::string scores_;
};

}  // namespace berth
