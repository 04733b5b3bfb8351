#pragma once

#include "controller/scheduler/occasion.h"
#include "controller/scheduler/plan.h"

namespace berth {

// sortBy: Score, under scoreRateLimit. `picks` come sorted by name.
void sort_by_score(const Handle& handle, const Occasion& occasion, Plan& plan,
                   std::vector<Pick>& picks);

}  // namespace berth
