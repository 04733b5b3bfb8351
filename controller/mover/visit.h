#pragma once

#include "controller/mover/budget.h"
#include "controller/mover/move.h"
#include "controller/scheduler/scheduler.h"

namespace berth {

// The mover's look at one placement: what its strategies propose, and where each could go. It is
// valid until the fleet next changes.
class Visit {
 public:
  struct Proposed : Proposal {
    std::string_view strategy;
  };
  using FirstSeen = std::function<WallTime(const std::string&)>;

  Visit(Scheduler& scheduler, Ptr<Placement> placement, const Occasion& occasion,
        FirstSeen first_seen);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

  // Of the strategies that serve one of these points.
  std::vector<Proposed> proposals(unsigned points);
  // Why the decision is never moved now; empty if it may be.
  std::string protection(ClusterId from) const;
  // Runs the real pipeline. The plan has a claim for the move, if there is a destination.
  Plan find_destination(const Proposed& proposal, const Budget& budget);

  const Key& key() const { return placement_->meta.key; }
  // A plugin has yet to answer, so what was found may be incomplete.
  bool waits() const { return waits_; }
  // About how many passes over the fleet it has taken.
  size_t scans() const { return scans_; }

 private:
  const ClusterBits& feasible();
  ClusterBits acceptable(const Prospect& prospect, const ClusterBits& destinations) const;

  Scheduler& scheduler_;
  Ptr<Placement> placement_;
  std::shared_ptr<const Pipeline> pipeline_;
  Occasion occasion_;
  ClusterBits held_;
  Handle handle_;
  std::vector<Booking> decisions_;
  Survey survey_;
  std::optional<ClusterBits> feasible_;
  bool has_nowhere_to_go_ = false;  // No cluster passes its filters but those that it holds.
  bool waits_ = false;
  size_t scans_ = 0;
};

// Why none of the placement's decisions is ever moved; empty if they may be.
std::string protection_of(const Pipeline& pipeline, size_t held);

}  // namespace berth
