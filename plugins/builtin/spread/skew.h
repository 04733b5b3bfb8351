#pragma once

#include <array>
#include <map>

#include "plugins/builtin/spread/topology.h"
#include "plugins/framework/strategy.h"

namespace berth {

// How far some decisions are from their spread constraints. At each level, that is the sum over
// all pairs of sibling domains of their difference beyond maxSkew. Unlike the skew itself, it falls
// with every useful move, even if two domains tie for fullest.
class Skew {
 public:
  // What one more decision adds at each level. The first level counts most.
  using Cost = std::array<int32_t, 8>;

  // A constraint that is not to be enforced has this maxSkew, and only nests the next.
  static constexpr uint32_t kUnbounded = INT32_MAX;

  Skew(const Fleet& fleet, std::span<const SpreadConstraint> constraints, const ClusterBits& taken)
      : fleet_(fleet), constraints_(constraints), taken_(taken), decisions_(taken.ids()) {}

  // In all three, the domains are those of the `feasible` clusters, which include the taken ones.
  std::map<Cost, ClusterBits> by_cost(const ClusterBits& feasible) const;
  // Where the hard constraints let one more decision go.
  ClusterBits allowed(const ClusterBits& feasible) const { return allowed_in(0, feasible); }
  // The decisions in domains that could give one to an emptier sibling, the fullest first.
  std::vector<Proposal> surplus(const ClusterBits& feasible) const;

 private:
  struct Domain {
    std::optional<std::string_view> value;  // Nothing for the clusters that lack the key.
    ClusterBits clusters;
    int64_t taken = 0;
  };

  // The fullest first.
  std::vector<Domain> domains(size_t level, const ClusterBits& within) const;
  bool is_soft_from(size_t level) const {
    return std::ranges::none_of(constraints_.subspan(level), &SpreadConstraint::hard);
  }
  ClusterBits allowed_in(size_t level, const ClusterBits& within) const;
  void add_costs(size_t level, const ClusterBits& within, Cost cost,
                 std::map<Cost, ClusterBits>& costs) const;
  void add_surplus(size_t level, const ClusterBits& within, const std::string& reason,
                   std::vector<Proposal>& found) const;

  const Fleet& fleet_;
  std::span<const SpreadConstraint> constraints_;
  const ClusterBits& taken_;
  std::vector<ClusterId> decisions_;
};

}  // namespace berth
