#include "plugins/builtin/descriptors.h"

namespace berth {
namespace {

class Steady final : public Prioritizer {
 public:
  Role role() const override { return Role::kRetains; }

  Status score(const Handle& handle, std::span<const ClusterId> clusters,
               std::span<int32_t> scores) override {
    if (handle.held.empty()) return {};
    for (size_t i = 0; i < clusters.size(); ++i)
      scores[i] = handle.held.contains(clusters[i]) ? kMaxScore : 0;
    return {};
  }
};

}  // namespace

Descriptor descriptors::steady() {
  return {.name = "Steady",
          .description = "Favours the clusters that the placement already holds.",
          .points = kScorePoint,
          .enabled = true,
          .weight = 1,
          .build = [](const Setup&) { return std::make_unique<Steady>(); }};
}

}  // namespace berth
