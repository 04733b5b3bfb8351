#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "controller/reconciler/reports.h"
#include "model/fleet/fleet.h"

namespace berth::client {

// Turns events about PlacementDecisions into changes of placements' clusters.
class PageFollower {
 public:
  // A page that is not set between these two is gone.
  void start_list();
  void end_list();
  // Null removes.
  void set(const Key& key, const Ptr<Page>& page);

  // Since the last call.
  std::vector<DecisionChange> take_changes(WallTime now);

 private:
  std::set<std::string> clusters_of(const Key& placement) const;

  Fleet fleet_;
  std::set<Key> unlisted_;
  std::map<Key, std::set<std::string>> before_;
};

}  // namespace berth::client
