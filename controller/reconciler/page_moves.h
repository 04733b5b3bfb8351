#pragma once

#include <span>
#include <vector>

#include "controller/reconciler/protocol.h"
#include "controller/scheduler/layout.h"

namespace berth {

// The next writes on the way from a placement's pages, as the fleet has them, to `target`; none
// once it is there. Whichever of them land, in whatever order, every cluster that is in both stays
// in some page. It keeps no state, so it goes on from wherever a crash left off.
//
// A cluster leaves a page only once its new page has it. Where full pages must trade, the
// clusters in transit wait in temporary pages that are numbered after the last.
std::vector<Write> next_page_writes(const Fleet& fleet, const Placement& placement,
                                    std::span<const PagePlan> target);

}  // namespace berth
