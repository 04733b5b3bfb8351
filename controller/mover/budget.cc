#include "controller/mover/budget.h"

namespace berth {

Budget::Budget(const Journal& journal, const MovePolicy& policy, WallTime now)
    : limits_(policy.limits) {
  for (const auto& [placement, claims] : journal.claims) {
    for (const Claim& claim : claims) {
      if (claim.is_move()) spend(placement, claim.replaces);
    }
  }
  for (const Journal::Move& move : journal.moves) {
    if (now < move.at + policy.window) spend(move.placement, move.from);
    if (now < move.at + policy.cooldown) cooling_[move.placement].push_back(move.from);
  }
}

std::string_view Budget::exceeded_by(const Key& placement, std::string_view from) const {
  const auto spent = [](const auto& counts, const auto& key) {
    const size_t* count = find_value(counts, key);
    return count == nullptr ? 0 : *count;
  };
  if (total_ >= limits_.total) return "total";
  if (spent(by_cluster_, from) >= limits_.per_cluster) return "perCluster";
  if (spent(by_namespace_, placement.ns) >= limits_.per_namespace) return "perNamespace";
  if (spent(by_placement_, placement) >= limits_.per_placement) return "perPlacement";
  return {};
}

void Budget::spend(const Key& placement, std::string_view from) {
  ++total_;
  ++by_cluster_[std::string(from)];
  ++by_namespace_[placement.ns];
  ++by_placement_[placement];
}

std::span<const std::string> Budget::cooling(const Key& placement) const {
  const std::vector<std::string>* clusters = find_value(cooling_, placement);
  return clusters == nullptr ? std::span<const std::string>() : *clusters;
}

}  // namespace berth
