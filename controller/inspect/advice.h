#pragma once

#include <optional>
#include <string>
#include <vector>

#include "controller/scheduler/plan.h"

namespace berth {

// For a feasible cluster, in a plan that was made to explain and does not hold.
Rank rank_in(const Plan& plan, const Fleet& fleet, ClusterId id);

// The worst of the selected clusters, and the best of those that fit and are not selected.
struct Cut {
  Rank last_in;
  Rank first_out;
};

// What would change a plan, in sentences. They name only clusters in the namespace's bound sets.
std::vector<std::string> advise(const Plan& plan, const Handle& handle,
                                const std::optional<Cut>& cut);

// What would change the plan's verdict on one cluster.
std::vector<std::string> advise_on_cluster(const Plan& plan, const Handle& handle,
                                           const std::optional<Cut>& cut, ClusterId id);

}  // namespace berth
