#pragma once

#include "model/fleet/fleet.h"

namespace berth {

// When so many clusters became unreachable at once that the fault is more likely the hub's own.
struct OutageRule {
  size_t min_clusters = 20;
  double min_percent = 5;  // Of all clusters; it takes more than this.
  Duration max_age = std::chrono::minutes{15};

  // When the outage will be over if nothing else happens; nothing if there is none now.
  std::optional<WallTime> ends_at(const Fleet& fleet, WallTime now) const;
  // When the cluster's unreachable taint comes of age; kZeroTime if it has none.
  WallTime of_age_at(const Cluster& cluster) const;

  bool operator==(const OutageRule&) const = default;
};

}  // namespace berth
