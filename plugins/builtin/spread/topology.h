#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plugins/framework/plugin.h"

namespace berth {

struct SpreadConstraint {
  std::string key;
  bool is_claim = false;
  bool hard = false;  // DoNotSchedule
  uint32_t max_skew = 1;

  std::optional<std::string_view> value_of(const Cluster& cluster) const {
    return is_claim ? cluster.claim(key) : cluster.label(key);
  }
};

std::vector<SpreadConstraint> parse_spread_constraints(Json spec);

// The feasible clusters as a tree of domains, one level for each constraint. Each domain knows
// the best that it can offer, so a pick updates one path and searches only where it may gain.
class Topology {
 public:
  Topology(const Handle& handle, std::span<const SpreadConstraint> constraints,
           std::span<const ClusterId> kept, std::span<const Rank> candidates, int weight);

  // Takes the best candidate that the hard constraints allow.
  std::optional<ClusterId> pick();
  // The first hard constraint that the clusters taken so far break.
  const SpreadConstraint* broken() const;

 private:
  using Index = uint32_t;

  struct Domain {
    Index parent = 0;
    uint32_t level = 0;    // How many constraints lead to it; 0 for the root.
    bool keyless = false;  // It holds the clusters that lack their level's key.
    uint32_t taken = 0;
    std::vector<Index> children;
    std::vector<Rank> candidates;  // Of a leaf, the best last.

    // Of its children's `taken`.
    uint32_t emptiest = 0;
    uint32_t fullest = 0;
    // Of the candidates below it that are allowed. The spreads pack the levels below it.
    std::optional<Rank> best;
    uint64_t least_spread = 0;
    uint64_t most_spread = 0;
  };

  Index leaf_of(const Cluster& cluster);
  bool allows(const Domain& parent, const Domain& child) const;
  uint64_t spread_of(const Domain& parent, const Domain& child) const;
  void summarise(Domain& domain);
  Rank bound(const Domain& domain, uint64_t spread_above) const;
  void search(Index index, uint64_t spread_above);

  std::span<const SpreadConstraint> constraints_;
  int weight_;
  std::vector<Domain> domains_{1};  // Parents come before their children.
  absl::flat_hash_map<std::pair<Index, std::optional<std::string_view>>, Index> child_by_value_;
  std::optional<std::pair<Rank, Index>> found_;
};

}  // namespace berth
