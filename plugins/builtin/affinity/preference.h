#pragma once

#include "plugins/framework/registry.h"

namespace berth {

// A placement's affinity.preferred: tiers of clusters, the best first.
class Preference {
 public:
  static Result<Preference> of(const Setup& setup);

  bool empty() const { return selectors_.empty(); }
  void add_inputs(std::vector<Input>& inputs) const;
  // One set for each selector, and a last one for the clusters that match none.
  std::vector<ClusterBits> tiers(const Fleet& fleet, ClusterBits among) const;

 private:
  std::vector<ClusterSelector> selectors_;
};

}  // namespace berth
