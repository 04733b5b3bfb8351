#pragma once

#include <memory>
#include <set>
#include <string>

#include "controller/hub/object_store.h"
#include "controller/scheduler/cycle.h"
#include "test/simulation/world/dice.h"

namespace berth::simulation {

// What people and agents do to a hub, and what they may count on. A story judges from the hub's
// objects alone, and knows nothing of the scheduler. A check returns what is wrong, or nothing.
class Story {
 public:
  virtual ~Story() = default;

  virtual SchedulerOptions options() const { return {}; }
  // How long it may take, once nothing happens any more, until nothing is written any more.
  virtual Duration time_to_settle() const { return std::chrono::minutes{25}; }
  // Whether a fresh controller must agree with the running one at every quiet moment.
  virtual bool decides_alike_from_scratch() const { return true; }
  // How many times that long it may go on writing, as long as each time something is written.
  virtual int most_settling_rounds() const { return 1; }
  // Whether it must agree on the conditions' messages too.
  virtual bool status_is_exact() const { return true; }
  virtual bool allows_clock_steps() const { return true; }
  // How many moves of the mover's it has seen.
  virtual size_t moves() const { return 0; }
  virtual void begin(ObjectStore& hub, WallTime now) = 0;
  // The last edit, when the faults stop.
  virtual void calm(ObjectStore& /*hub*/) {}
  virtual void edit(ObjectStore& hub, WallTime now) = 0;
  // `before` is the object as it was, if there was one.
  virtual std::string check_write(const ObjectStore& hub, const ObjectId& id, const Object* before,
                                  WallTime now) = 0;
  virtual std::string check_settled(const ObjectStore& hub, WallTime now) = 0;
};

// Placements under the default profile: regrouping, misconfiguration, taints, scores, tampering.
std::unique_ptr<Story> default_profile_story(Dice& dice);

// Requests, quotas, preemption, IDs and affinity, while clusters fail and the configuration breaks.
std::unique_ptr<Story> capacity_story(Dice& dice);
std::unique_ptr<Story> gang_story(Dice& dice);
std::unique_ptr<Story> rebalancing_story(Dice& dice);

std::unique_ptr<Story> choose_story(Dice& dice);

// The pages that carry a placement's label, and the clusters in them.
std::vector<Ptr<Page>> pages_of(const ObjectStore& hub, const Key& placement);
std::multiset<std::string> listed_for(const ObjectStore& hub, const Key& placement);

// No duplicates, no gaps, no spare pages, and a status that agrees with them.
std::string check_layout(const ObjectStore& hub, const Key& placement);

}  // namespace berth::simulation
