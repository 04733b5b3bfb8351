#include "controller/scheduler/reach.h"

#include <algorithm>

namespace berth {

Reach Reach::of(const Fleet& fleet, const std::string& ns, std::span<const std::string> named) {
  Reach reach{.bound = fleet.sets_bound_to(ns)};
  for (const Ptr<ClusterSet>& set : reach.bound) {
    if (named.empty() || std::ranges::binary_search(named, set->meta.key.name))
      reach.eligible.push_back(set);
  }
  return reach;
}

const ClusterSet* Reach::broken() const {
  const auto found =
      std::ranges::find_if(eligible, [](const Ptr<ClusterSet>& set) { return !set->members; });
  return found == eligible.end() ? nullptr : found->get();
}

void Reach::add_inputs(std::vector<Input>& inputs) const {
  // A placement that holds depends on every bound set, and not only on the eligible ones.
  for (const Ptr<ClusterSet>& set : bound) {
    if (!set->members || !*set->members) continue;
    for (const Requirement& term : **set->members) inputs.push_back(label_input(term.key));
  }
}

ClusterBits members_of(const Fleet& fleet, std::span<const Ptr<ClusterSet>> sets, ClusterBits among,
                       BrokenSets broken) {
  among &= fleet.clusters().live();
  ClusterBits members;
  for (const Ptr<ClusterSet>& set : sets) {
    if (!set->members && broken == BrokenSets::kHaveAll) return among;
    if (!set->members || !*set->members) continue;
    const Selector& selector = **set->members;
    if (selector.empty()) return among;
    ClusterBits matching = among;
    fleet.clusters().keep_matching(selector, matching);
    members |= matching;
  }
  return members;
}

}  // namespace berth
