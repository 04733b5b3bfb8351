#pragma once

#include <functional>
#include <map>
#include <string>

#include "test/simulation/world/story.h"

namespace berth::simulation {

struct Run {
  uint64_t seed = 0;
  bool faults = true;
  std::function<void(const std::string&)> trace;  // Hears of every step, if given.
};

struct Verdict {
  std::string failure;                   // Empty if every check held.
  std::map<std::string, size_t> counts;  // Of writes, and of each kind of fault.
};

// Runs the real reconciler, with a standby, against a hub in memory while a story unfolds and
// faults strike. The story's checks run after every write. Then the faults stop, and the hub must
// settle, stay quiet, and be just what a controller that starts from scratch would leave it.
// The seed picks the story and everything else, so a run can be repeated exactly.
Verdict simulate(const Run& run);

}  // namespace berth::simulation
