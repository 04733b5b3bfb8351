#pragma once

#include <map>
#include <string>
#include <vector>

#include "controller/inspect/api.h"
#include "controller/reconciler/reports.h"
#include "model/fleet/fleet.h"

namespace berth {

// How every placement's decisions differ between two moments. The pages say what differs; the
// reconciler's reports say only why.
class Comparison {
 public:
  explicit Comparison(const Fleet& before);

  // Of each cluster's moves, the last is the one that explains where it ends up.
  void note(std::vector<DecisionChange> changes, bool delayed);

  // Fills in `placements` alone.
  api::Forecast with(const Fleet& after) const;

 private:
  struct Standing {
    Ptr<Placement> placement;  // Null if there is none.
    std::vector<Ptr<Page>> pages;

    bool operator==(const Standing&) const = default;
  };
  struct Cause {
    std::string text;
    bool delayed = false;
  };

  static std::map<Key, Standing> standings(const Fleet& fleet);
  api::Forecast::Placement compare(const Key& key, const Standing& before,
                                   const Standing& after) const;

  std::map<Key, Standing> before_;
  absl::flat_hash_map<Key, StringMap<Cause>> causes_;
};

}  // namespace berth
