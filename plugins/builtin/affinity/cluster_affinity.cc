#include "plugins/builtin/affinity/preference.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/framework/terms.h"

namespace berth {
namespace {

class ClusterAffinity final : public Prioritizer {
 public:
  explicit ClusterAffinity(Preference preference) : preference_(std::move(preference)) {}

  void add_inputs(std::vector<Input>& inputs) const override { preference_.add_inputs(inputs); }

  // In even steps from 100 for the first tier to -100 for clusters in none.
  Status score(const Handle& handle, std::span<const ClusterId> clusters,
               std::span<int32_t> scores) override {
    if (clusters.empty()) return {};
    const ClusterBits among =
        clusters.size() == 1 ? ClusterBits{clusters[0]} : handle.fleet.clusters().live();
    const std::vector<ClusterBits> tiers = preference_.tiers(handle.fleet, among);
    const auto last = static_cast<int32_t>(tiers.size() - 1);
    std::ranges::fill(scores, -kMaxScore);
    for (int32_t tier = 0; tier < last; ++tier) {
      const int32_t value = kMaxScore - 2 * kMaxScore * tier / last;
      for (size_t i = 0; i < clusters.size(); ++i)
        scores[i] = tiers[tier].contains(clusters[i]) ? value : scores[i];
    }
    return {};
  }

 private:
  Preference preference_;
};

}  // namespace

Descriptor descriptors::cluster_affinity() {
  return {.name = "ClusterAffinity",
          .description =
              "Ranks clusters by the first of the placement's preferred selectors that they match.",
          .points = kScorePoint,
          .weight = 10,  // One step of eight then outweighs all that Balance can give.
          .annotation_schema =
              "{affinity: {type: object, properties: {preferred: {type: array, maxItems: 8, "
              "items: {$ref: clusterSelector}}}}}",
          .build = [](const Setup& setup) -> Built {
            Result<Preference> preference = Preference::of(setup);
            if (!preference) return error_of(preference);
            if (preference->empty()) return nullptr;
            return std::make_unique<ClusterAffinity>(*std::move(preference));
          }};
}

}  // namespace berth
