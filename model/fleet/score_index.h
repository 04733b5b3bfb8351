#pragma once

#include <span>
#include <vector>

#include "base/hash_map.h"
#include "model/fleet/cluster_bits.h"
#include "model/objects.h"

namespace berth {

// AddOnPlacementScores by their name and their cluster's number.
class ScoreIndex {
 public:
  struct Cell {
    WallTime valid_until = kNever;
    int32_t value = 0;  // 0 where the cluster has no such score.
    bool present = false;
  };

  // Null removes. Returns what was there.
  Ptr<Score> set(ClusterId id, std::string_view resource, Ptr<Score> score);

  // Null if there is none.
  Ptr<Score> get(ClusterId id, std::string_view resource) const;
  // One named score, by cluster number; clusters beyond its end have none. Built on first use,
  // and kept current from then on.
  std::span<const Cell> column(std::string_view resource, std::string_view name) const;
  // The names of the AddOnPlacementScores that some cluster has.
  std::vector<std::string_view> resources() const;

  void for_each(auto&& visit) const {
    for (const auto& [name, resource] : resources_) {
      for (const auto& [id, score] : resource.by_cluster) visit(score);
    }
  }

 private:
  struct Resource {
    absl::flat_hash_map<ClusterId, Ptr<Score>> by_cluster;
    StringMap<size_t> name_counts;
    mutable StringMap<std::vector<Cell>> columns;
  };

  StringMap<Resource> resources_;
};

}  // namespace berth
