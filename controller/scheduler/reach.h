#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/fleet/fleet.h"

namespace berth {

// The cluster sets that a placement may draw on.
struct Reach {
  // `named` is spec.clusterSets, sorted.
  static Reach of(const Fleet& fleet, const std::string& ns, std::span<const std::string> named);

  std::vector<Ptr<ClusterSet>> bound;     // To its namespace.
  std::vector<Ptr<ClusterSet>> eligible;  // Those of them that it names, or all.

  // The first eligible set whose selector is broken, or null.
  const ClusterSet* broken() const;
  void add_inputs(std::vector<Input>& inputs) const;
};

enum class BrokenSets { kHaveNone, kHaveAll };

// Those of `among` that exist, are not being deleted, and are in one of the sets.
ClusterBits members_of(const Fleet& fleet, std::span<const Ptr<ClusterSet>> sets, ClusterBits among,
                       BrokenSets broken = BrokenSets::kHaveNone);

}  // namespace berth
