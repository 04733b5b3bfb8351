#pragma once

#include <functional>
#include <optional>

#include "plugins/framework/note.h"
#include "plugins/framework/plugin.h"

namespace berth {

// What a strategy sees of one settled placement.
struct Survey {
  const Handle& handle;
  std::span<const Booking> decisions;  // In order of the clusters' names.
  // The clusters that pass every filter now, held ones included. Worked out on first use.
  std::function<const ClusterBits&()> feasible;
  // When a pass first asked this, of those in an unbroken row up to now. It survives a restart.
  std::function<WallTime(const std::string& observation)> first_seen;
};

// That one decision should go elsewhere. The mover decides whether it does, and where to.
struct Proposal {
  ClusterId from = 0;
  std::string reason;  // It must not name another namespace's placement.
  // Narrows the destinations to those that would serve the purpose. Called at once, or never.
  std::function<void(ClusterBits&)> narrow = {};
  // The move is of use only if everything else on the cluster can leave it too.
  bool empties_cluster = false;
};

// A move that is being worked out. The handle shows the placement as it is without `from`.
struct Prospect {
  const Handle& handle;
  ClusterId from;
  const ClusterBits& eligible;  // Every cluster that it could pick now, which may include `from`.
};

// The Deschedule and Balance points.
class Strategy : public virtual Plugin {
 public:
  virtual void propose(const Survey& survey, std::vector<Proposal>& proposals) = 0;
  // For any strategy's move: removes the destinations from which this one would move it again.
  // `from` is among them while it is eligible, and the mover takes it out last. So a move must be
  // at least as good as staying, in the strategies' order, and moves cannot go round in a circle.
  virtual void rule_out(const Prospect& /*prospect*/, ClusterBits& /*destinations*/) {}
};

}  // namespace berth
