#pragma once

#include <memory>
#include <string>
#include <vector>

#include "controller/scheduler/layout.h"
#include "controller/scheduler/ranking.h"
#include "controller/scheduler/reach.h"

namespace berth {

// How the fleet was narrowed to the feasible clusters.
struct Funnel {
  struct Step {
    std::string filter;
    ClusterBits survivors;
  };

  Reach reach;
  ClusterBits candidates;
  std::vector<Step> steps;  // Only the filters that ran to their end.

  const ClusterBits& feasible() const {
    return steps.empty() ? candidates : steps.back().survivors;
  }
  // The place in `steps` of the filter that removed a candidate, if one did.
  std::optional<size_t> rejected_at(ClusterId id) const {
    const auto step =
        std::ranges::find_if(steps, [id](const Step& s) { return !s.survivors.contains(id); });
    return step == steps.end() ? std::nullopt : std::optional<size_t>(step - steps.begin());
  }
};

struct Requeue {
  WallTime at = kNever;
  std::string asked_by;

  void offer(WallTime time, std::string_view by) {
    if (time < at) *this = {time, std::string(by)};
  }
};

// What a placement's decisions and status should be, and why. Its cluster numbers and sets hold
// until the fleet next changes in a way that wakes the placement.
struct Plan {
  std::shared_ptr<const Pipeline> pipeline;

  std::vector<PagePlan> pages;
  PlacementStatus status;
  Requeue requeue;

  // Anything but success means that the placement holds: it keeps its clusters, and gains none.
  Status problem;
  ClusterBits held;      // Before.
  ClusterBits selected;  // After.
  ClusterBits withheld;  // Those of `selected` that stay only because of a fleet-wide outage.
  Funnel funnel;
  Ranking ranking;
  Selection selection;
  std::vector<std::string> clashes;  // Pages in the placement's way that are not its to touch.

  bool holds() const { return !problem.ok(); }
  ClusterBits added() const { return selected - held; }
  ClusterBits removed() const { return held - selected; }
};

}  // namespace berth
