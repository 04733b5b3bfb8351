#include "low_carbon.h"

#include <charconv>

#include "plugins/builtin/builtin.h"

namespace {

using namespace berth;

class LowCarbon final : public Prioritizer {
 public:
  explicit LowCarbon(Json config)
      : label_(config["label"].text()), worst_(config["worst"].integer()) {}

  // A change to this label wakes the placement. No other change does.
  void add_inputs(std::vector<Input>& inputs) const override {
    inputs.push_back(label_input(label_));
  }

  Status score(const Handle& handle, std::span<const ClusterId> clusters,
               std::span<int32_t> scores) override {
    for (size_t i = 0; i < clusters.size(); ++i) {
      const std::string_view text = handle.cluster(clusters[i]).label(label_).value_or("");
      uint32_t grams = worst_;  // It stays so unless the label is a number.
      std::from_chars(text.begin(), text.end(), grams);
      scores[i] = static_cast<int32_t>(kMaxScore * (worst_ - std::min(grams, worst_)) / worst_);
    }
    return {};
  }

 private:
  std::string label_;
  uint32_t worst_;
};

Descriptor low_carbon() {
  return {.name = "LowCarbon",
          .description = "Favours the clusters whose power has the least carbon.",
          .points = kScorePoint,
          .weight = 1,
          .config_schema = R"(
label: {type: string, format: qualified-name, default: carbon}
worst: {type: integer, minimum: 1, maximum: 10000, default: 800}
)",
          .build = [](const Setup& setup) { return std::make_unique<LowCarbon>(setup.config); }};
}

}  // namespace

const Registry& green_registry() {
  static const Registry registry = [] {
    std::vector<Descriptor> plugins = builtin_registry().all();
    plugins.push_back(low_carbon());
    return Registry::of(std::move(plugins)).value();
  }();
  return registry;
}
