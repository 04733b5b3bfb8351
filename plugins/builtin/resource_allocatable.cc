#include <cmath>

#include "plugins/builtin/descriptors.h"

namespace berth {
namespace {

class ResourceAllocatable final : public Prioritizer {
 public:
  explicit ResourceAllocatable(std::string_view resource) : resource_(resource) {}

  Role role() const override { return Role::kRelative; }
  void add_inputs(std::vector<Input>& inputs) const override {
    add_resource_inputs(resource_, inputs);
  }

  Status score(const Handle& handle, std::span<const ClusterId> clusters,
               std::span<int32_t> scores) override {
    const std::span<const double> amounts = handle.fleet.clusters().allocatable(resource_);
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const ClusterId id : clusters) {
      if (!std::isfinite(amounts[id])) continue;
      least = std::min(least, amounts[id]);
      most = std::max(most, amounts[id]);
    }
    for (size_t i = 0; i < clusters.size(); ++i) {
      const double amount = amounts[clusters[i]];
      const double share = most == least ? 1 : (amount - least) / (most - least);
      const bool scored = std::isfinite(amount) && std::isfinite(share);
      scores[i] = scored ? static_cast<int32_t>((share - 0.5) * 2 * kMaxScore) : kNoScore;
    }
    return {};
  }

 private:
  std::string_view resource_;
};

Descriptor allocatable_descriptor(std::string_view name, std::string_view description,
                                  std::string_view resource) {
  return {.name = name,
          .description = description,
          .points = kScorePoint,
          .enabled = true,
          .build = [resource](const Setup&) {
            return std::make_unique<ResourceAllocatable>(resource);
          }};
}

}  // namespace

Descriptor descriptors::allocatable_cpu() {
  return allocatable_descriptor("ResourceAllocatableCPU",
                                "Favours the clusters with the most allocatable CPU.", "cpu");
}

Descriptor descriptors::allocatable_memory() {
  return allocatable_descriptor("ResourceAllocatableMemory",
                                "Favours the clusters with the most allocatable memory.", "memory");
}

}  // namespace berth
