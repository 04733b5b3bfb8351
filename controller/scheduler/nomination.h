#pragma once

#include "controller/scheduler/pipeline.h"

namespace berth {

// The PostFilter point: chooses up to `vacancies` of the `full` clusters to make room on. The least
// harm goes first, then the placement's own ranking; its picker has the last word.
Status nominate(const Pipeline& pipeline, const Handle& handle, const ClusterBits& full,
                const std::vector<ClusterId>& seated, size_t vacancies,
                std::vector<Nomination>& chosen);

}  // namespace berth
