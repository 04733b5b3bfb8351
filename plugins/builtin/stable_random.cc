#include "plugins/builtin/descriptors.h"

namespace berth {
namespace {

class StableRandom final : public Prioritizer {
 public:
  explicit StableRandom(const Key& placement) : salt_(stable_hash(placement.text())) {}

  Role role() const override { return Role::kSteers; }

  // From 0 to 9, so that it decides little but ties.
  Status score(const Handle& handle, std::span<const ClusterId> clusters,
               std::span<int32_t> scores) override {
    const std::span<const uint64_t> hashes = handle.fleet.ids().name_hashes();
    for (size_t i = 0; i < clusters.size(); ++i)
      scores[i] = static_cast<int32_t>(uint64_t{draw(hashes[clusters[i]])} * 10 >> 32);
    return {};
  }

  // Ten scores leave ties of their own.
  std::function<uint32_t(ClusterId)> tie_breaker(const Handle& handle) const override {
    return [this, hashes = handle.fleet.ids().name_hashes()](ClusterId id) {
      return ~draw(hashes[id]);
    };
  }

 private:
  // SplitMix64's finaliser.
  uint32_t draw(uint64_t name_hash) const {
    uint64_t bits = name_hash ^ salt_;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits >> 32;
  }

  uint64_t salt_;
};

}  // namespace

Descriptor descriptors::stable_random() {
  return {.name = "StableRandom",
          .description =
              "Breaks ties by a hash of the placement's and the cluster's names, and not by the "
              "alphabet.",
          .points = kScorePoint,
          .weight = 1,
          .build = [](const Setup& setup) {
            return std::make_unique<StableRandom>(setup.placement.meta.key);
          }};
}

}  // namespace berth
