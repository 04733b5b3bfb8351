#pragma once

#include <string>
#include <vector>

#include "controller/inspect/contest.h"

namespace berth {

// What would change a plan, in sentences. They name only clusters in the namespace's bound sets.
std::vector<std::string> advise(const Plan& plan, const Handle& handle, const Contest& contest);

// What would change the plan's verdict on one cluster.
std::vector<std::string> advise_on_cluster(const Plan& plan, const Handle& handle,
                                           const Contest& contest, ClusterId id);

}  // namespace berth
