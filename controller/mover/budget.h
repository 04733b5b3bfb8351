#pragma once

#include "plugins/framework/configuration.h"
#include "plugins/framework/journal.h"

namespace berth {

// The moves that are under way, or ended within the window, against the limits. A move counts from
// before its write until a window after it, so no crash or delay lets two come closer than allowed.
class Budget {
 public:
  Budget(const Journal& journal, const MovePolicy& policy, WallTime now);

  // The limit that one more such move would break, such as "perCluster"; empty if none.
  std::string_view exceeded_by(const Key& placement, std::string_view from) const;
  void spend(const Key& placement, std::string_view from);

  // The clusters that the placement was moved from within the cooldown.
  std::span<const std::string> cooling(const Key& placement) const;

 private:
  MovePolicy::Limits limits_;
  size_t total_ = 0;
  StringMap<size_t> by_cluster_;
  StringMap<size_t> by_namespace_;
  absl::flat_hash_map<Key, size_t> by_placement_;
  absl::flat_hash_map<Key, std::vector<std::string>> cooling_;
};

}  // namespace berth
