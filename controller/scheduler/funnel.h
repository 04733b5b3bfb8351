#pragma once

#include "controller/scheduler/pipeline.h"
#include "controller/scheduler/probe.h"
#include "controller/scheduler/reach.h"

namespace berth {

// How the fleet was narrowed to the feasible clusters.
struct Funnel {
  struct Step {
    std::string filter;
    ClusterBits survivors;
    Status refusal;  // Not ok() if it declined every new pick at once. It may be a warning.
  };

  // With its candidates, and no steps yet.
  static Funnel of(const Pipeline& pipeline, const Handle& handle);
  // Runs the next filters, which must follow on from those that have run.
  Status run(std::span<const Stage<Filter>> filters, const Handle& handle, Probe* probe);

  Reach reach;
  ClusterBits candidates;
  std::vector<Step> steps;  // Only the filters that ran to their end.
  ClusterBits full;         // They lack nothing but room.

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

// PreFilter and Filter, within the filter's scope. One that declines leaves only held clusters.
Status run_filter(Filter& filter, const Handle& handle, ClusterBits& clusters);

}  // namespace berth
