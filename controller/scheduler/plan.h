#pragma once

#include <memory>
#include <string>
#include <vector>

#include "controller/scheduler/funnel.h"
#include "controller/scheduler/layout.h"
#include "controller/scheduler/ranking.h"
#include "plugins/framework/journal.h"

namespace berth {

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

  // The rest is for configured profiles.
  // It holds, but the filters that remove clusters have all had their say.
  bool failed_only_to_pick = false;
  std::vector<Booking> bookings;  // The decisions that are new, or have a new note.
  std::vector<Claim> claims;      // All that the placement is to have in the journal.
  std::vector<std::pair<Key, std::vector<Claim>>> others_claims;  // Of those that start with it.
  std::string pending;                                            // What its claims wait for.
  std::string reservation;   // What a held decision still lacks.
  bool provisional = false;  // It must be scheduled again once the pages are written.
  absl::flat_hash_map<ClusterId, std::string> causes;  // Of changes that claims brought about.
  std::vector<Input> topics;                           // That it waits on.

  bool holds() const { return !problem.ok(); }
  // It has all that it wants, and no other cluster could tempt it.
  bool is_content() const {
    return pipeline->terms.profile->sticky && !holds() &&
           pipeline->count == selection.clusters.size() && pending.empty() && reservation.empty();
  }
  ClusterBits added() const { return selected - held; }
  ClusterBits removed() const { return held - selected; }
};

}  // namespace berth
