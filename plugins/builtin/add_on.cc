#include "base/text.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/framework/configuration.h"

namespace berth {
namespace {

class AddOn final : public Prioritizer {
 public:
  explicit AddOn(Json config)
      : resource_(config["resourceName"].text()), name_(config["scoreName"].text()) {}

  void add_inputs(std::vector<Input>& inputs) const override {
    inputs.push_back(score_input(resource_, name_));
  }

  Status score(const Handle& handle, std::span<const ClusterId> clusters,
               std::span<int32_t> scores) override {
    const auto cells = handle.fleet.scores().column(resource_, name_);
    size_t expired = 0;
    for (size_t i = 0; i < clusters.size(); ++i) {
      if (clusters[i] >= cells.size()) continue;
      const ScoreIndex::Cell& cell = cells[clusters[i]];
      if (handle.now > cell.valid_until) {
        ++expired;
      } else {
        scores[i] = cell.value;
      }
    }
    if (expired == 0) return {};
    return Status::warning(
        fmt::format("the score has expired on {}, and counts as 0", count_of(expired, "cluster")));
  }

  WallTime requeue_at(const Handle& handle, const ClusterBits& feasible) const override {
    const auto cells = handle.fleet.scores().column(resource_, name_);
    WallTime earliest = kNever;
    feasible.for_each([&](ClusterId id) {
      if (id < cells.size() && cells[id].valid_until >= handle.now)
        earliest = std::min(earliest, cells[id].valid_until);
    });
    return earliest == kNever ? kNever : earliest + Duration{1};
  }

 private:
  std::string resource_;
  std::string name_;
};

}  // namespace

Descriptor descriptors::add_on() {
  return {
      .name = kAddOnPlugin,
      .description = "Takes each cluster's score from an AddOnPlacementScore, until it expires.",
      .points = kScorePoint,
      .enabled = true,
      .config_schema = "{resourceName: {type: string}, scoreName: {type: string}}",
      .validate = [](const Review& review) -> Result<> {
        if (review.profile.find(kAddOnPlugin)->weight == 0 || review.config.size() == 2) return {};
        return invalid("with a weight, it needs config.resourceName and config.scoreName");
      },
      .build = [](const Setup& setup) { return std::make_unique<AddOn>(setup.config); }};
}

}  // namespace berth
