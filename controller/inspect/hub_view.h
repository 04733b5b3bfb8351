#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "controller/inspect/jobs_in_line.h"
#include "controller/scheduler/scheduler.h"

namespace berth {

// The circumstances of a question.
struct Inquiry {
  WallTime now;
  // If not, the asker may know only of one namespace and the clusters that are bound to it.
  bool fleet_wide = true;
  // Asked during slow work, if it is set. True ends the work with an error.
  std::function<bool()> out_of_time = {};
  // It comes over the network, so it must not choose whom this process connects to.
  bool remote = false;

  // At the time that a request names, unless that is empty.
  Result<Inquiry> at(const std::string& time) const;
};

// A snapshot of a hub, indexed when the first question needs it. For one thread only.
class HubView {
 public:
  // The registry must outlive it.
  HubView(const Registry& registry, const SchedulerOptions& options, std::vector<Object> objects)
      : registry_(registry), options_(options), objects_(std::move(objects)) {}

  // Moves on to a later snapshot. Only objects at new addresses are indexed again.
  void update(const SchedulerOptions& options, std::vector<Object> objects);

  // Takes back what earlier questions did to the journal, at their own times and with their trials.
  void rewind();

  const Registry& registry() const { return registry_; }
  const SchedulerOptions& options() const { return options_; }
  const std::vector<Object>& objects() const { return objects_; }
  Scheduler& scheduler();
  const Fleet& fleet() { return scheduler().fleet(); }

  // The error suggests a near name, of those that the asker may know.
  Result<Ptr<Placement>> placement(const Key& key, const Inquiry& inquiry);
  // An empty namespace means all.
  std::vector<Ptr<Placement>> placements(const std::string& ns);

  // Sees slow plugins through to their end, unless time runs out.
  Result<Plan> schedule(const Ptr<Placement>& placement, const Inquiry& inquiry, bool explain);

 private:
  const Registry& registry_;
  SchedulerOptions options_;
  std::vector<Object> objects_;
  // An extender's answer may come after its question was given up, so this outlives the scheduler.
  std::shared_ptr<JobsInLine> jobs_ = std::make_shared<JobsInLine>();
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace berth
