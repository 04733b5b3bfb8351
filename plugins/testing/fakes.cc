#include "plugins/testing/fakes.h"

namespace berth::testing {
namespace {

class FakeFilter final : public Filter {
 public:
  FakeFilter(std::function<bool(const Cluster&)> fits, std::shared_ptr<const Status> status)
      : fits_(std::move(fits)), status_(std::move(status)) {}

  void add_inputs(std::vector<Input>& inputs) const override { inputs.push_back(field_input({})); }

  Status filter(const Handle& handle, ClusterBits& clusters) override {
    clusters.keep_if([&](ClusterId id) { return fits_(handle.cluster(id)); });
    return *status_;
  }

  std::string why_not(const Handle& /*handle*/, ClusterId /*id*/) const override {
    return "the fake says no";
  }

 private:
  std::function<bool(const Cluster&)> fits_;
  std::shared_ptr<const Status> status_;
};

class FakePrioritizer final : public Prioritizer {
 public:
  explicit FakePrioritizer(std::map<std::string, int32_t> scores) : scores_(std::move(scores)) {}

  Status score(const Handle& handle, std::span<const ClusterId> clusters,
               std::span<int32_t> scores) override {
    for (size_t i = 0; i < clusters.size(); ++i) {
      if (const int32_t* fixed = find_value(scores_, handle.cluster(clusters[i]).name()))
        scores[i] = *fixed;
    }
    return {};
  }

 private:
  std::map<std::string, int32_t> scores_;
};

class ContraryPicker final : public Picker {
 public:
  Picked pick(const Handle& /*handle*/, std::span<const ClusterId> /*kept*/,
              std::span<const Rank> candidates, size_t vacancies, int /*weight*/) override {
    std::vector<Rank> worst_first(candidates.begin(), candidates.end());
    std::ranges::sort(worst_first, [](const Rank& a, const Rank& b) { return b.beats(a); });
    Picked picked;
    for (size_t i = 0; i < std::min(vacancies, worst_first.size()); ++i)
      picked.clusters.push_back(worst_first[i].cluster);
    return picked;
  }
};

template <typename Fake>
Descriptor fake(std::string_view name, unsigned points, int weight, auto... arguments) {
  return {.name = name,
          .description = "A fake.",
          .points = points,
          .enabled = true,
          .weight = weight,
          .build = [... arguments = std::move(arguments)](const Setup&) {
            return std::make_unique<Fake>(arguments...);
          }};
}

}  // namespace

Descriptor match_filter(std::string_view name, std::function<bool(const Cluster&)> fits) {
  return fake<FakeFilter>(name, kFilterPoint, 0, std::move(fits), std::make_shared<const Status>());
}

Descriptor true_filter(std::string_view name) {
  return match_filter(name, [](const Cluster&) { return true; });
}

Descriptor false_filter(std::string_view name) {
  return match_filter(name, [](const Cluster&) { return false; });
}

Descriptor failing_filter(std::string_view name, std::shared_ptr<const Status> status) {
  return fake<FakeFilter>(
      name, kFilterPoint, 0, [](const Cluster&) { return true; }, std::move(status));
}

Descriptor fixed_prioritizer(std::string_view name, std::map<std::string, int32_t> scores,
                             int weight) {
  return fake<FakePrioritizer>(name, kScorePoint, weight, std::move(scores));
}

Descriptor contrary_picker(std::string_view name) {
  return fake<ContraryPicker>(name, kSelectPoint, 1);
}

}  // namespace berth::testing
