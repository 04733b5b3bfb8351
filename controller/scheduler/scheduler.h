#pragma once

#include <memory>

#include "controller/scheduler/cycle.h"

namespace berth {

// A fleet, and all that is compiled or cached about it. Pure: it does no I/O and reads no clock.
// The controller, the debug API and berthctl each have one. For one thread only.
class Scheduler {
 public:
  // The registry must outlive it, and it must outlive every Plan and Memo that came from it.
  explicit Scheduler(const Registry& registry, SchedulerOptions options = {});

  const Fleet& fleet() const { return fleet_; }
  const SchedulerOptions& options() const { return options_; }

  Change apply(const Object& object) { return observed(fleet_.apply(object)); }
  Change erase(const ObjectId& id) { return observed(fleet_.erase(id)); }

  // The placement need not be in the fleet: it may be one that somebody wants to try. Drops any
  // intent that the placement has.
  Plan schedule(const Ptr<Placement>& placement, const Occasion& occasion);

  // Other placements see the plan as carried out from now on, while its writes are on their way.
  void intend(const Key& placement, const Plan& plan);
  void drop_intent(const Key& placement) { fleet_.intend(placement, {}, {}); }

  // Carries the plan out in the fleet itself, for a caller that has no hub to write to.
  void commit(const Placement& placement, const Plan& plan);

 private:
  struct Compiled {
    Ptr<Placement> from;
    std::shared_ptr<const Pipeline> pipeline;
  };

  Change observed(Change change);
  std::shared_ptr<const Pipeline> pipeline_of(const Ptr<Placement>& placement);

  SchedulerOptions options_;
  Profile profile_;
  Fleet fleet_;
  SharedStates shared_;
  absl::flat_hash_map<Key, Compiled> compiled_;
};

}  // namespace berth
