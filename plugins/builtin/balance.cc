#include "plugins/builtin/descriptors.h"

namespace berth {
namespace {

class Balance final : public Prioritizer {
 public:
  Role role() const override { return Role::kSteers; }

  Status score(const Handle& handle, std::span<const ClusterId> clusters,
               std::span<int32_t> scores) override {
    const DecisionIndex& decisions = handle.fleet.decisions();
    const uint32_t highest = decisions.highest_load_without(handle.held);
    // There are far fewer loads than clusters.
    std::vector<int32_t> score_of_load(highest + 1, kMaxScore);
    for (uint32_t load = 1; load <= highest; ++load) {
      score_of_load[load] =
          2 * static_cast<int32_t>(kMaxScore * (0.5 - static_cast<double>(load) / highest));
    }
    const std::span<const uint32_t> loads = decisions.loads();
    for (size_t i = 0; i < clusters.size(); ++i) {
      const ClusterId id = clusters[i];
      scores[i] =
          score_of_load[id < loads.size() ? loads[id] - (handle.held.contains(id) ? 1 : 0) : 0];
    }
    return {};
  }
};

}  // namespace

Descriptor descriptors::balance() {
  return {.name = "Balance",
          .description = "Steers new picks to the clusters that other placements use least.",
          .points = kScorePoint,
          .enabled = true,
          .weight = 1,
          .build = [](const Setup&) { return std::make_unique<Balance>(); }};
}

}  // namespace berth
