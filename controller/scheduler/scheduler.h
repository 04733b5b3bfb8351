#pragma once

#include <memory>

#include "controller/scheduler/bookkeeper.h"
#include "controller/scheduler/configurator.h"
#include "controller/scheduler/cycle.h"

namespace berth {

// A fleet, and all that is compiled, cached or booked about it. Pure: it does no I/O and reads no
// clock. The controller, the debug API and berthctl each have one. For one thread only.
class Scheduler {
 public:
  // The registry must outlive it, and it must outlive every Plan and Memo that came from it.
  explicit Scheduler(const Registry& registry, SchedulerOptions options = {});
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  const Fleet& fleet() const { return fleet_; }
  const SchedulerOptions& options() const { return options_; }
  const Configurator& configurator() const { return configurator_; }
  Bookkeeper& bookkeeper() { return bookkeeper_; }
  const Bookkeeper& bookkeeper() const { return bookkeeper_; }
  const Books& books() const { return bookkeeper_.books(); }

  Change apply(const Object& object) { return observed(fleet_.apply(object)); }
  Change erase(const ObjectId& id) { return observed(fleet_.erase(id)); }
  void set_config_file(ConfigFile file);

  std::shared_ptr<const Pipeline> pipeline_of(const Ptr<Placement>& placement);
  // Its place in the queue: the higher, the sooner.
  int32_t priority_of(const Key& placement);

  // The placement need not be in the fleet: it may be one that somebody wants to try.
  Plan schedule(const Ptr<Placement>& placement, const Occasion& occasion);

  // Puts the plan's claims in the journal, in place of the placement's earlier ones.
  void promise(const Key& placement, const Plan& plan, WallTime now);
  // Other placements see the plan as carried out from now on, while its writes are on their way.
  void intend(const Key& placement, const Plan& plan);
  // Only once no write of the placement's can still land.
  void drop_intent(const Key& placement);

  // Carries the plan out in the fleet itself, for a caller that has no hub to write to.
  void commit(const Placement& placement, const Plan& plan);

 private:
  struct Compiled {
    Ptr<Placement> from;
    std::shared_ptr<const Pipeline> pipeline;
  };

  Change observed(Change change);
  void reconfigure();
  std::optional<Peer> peer(const Key& key);
  Plan run(const Ptr<Placement>& placement, const Occasion& occasion);

  SchedulerOptions options_;
  Fleet fleet_;
  Configurator configurator_;
  Bookkeeper bookkeeper_{fleet_};
  SharedStates shared_;
  absl::flat_hash_map<Key, Compiled> compiled_;
};

}  // namespace berth
