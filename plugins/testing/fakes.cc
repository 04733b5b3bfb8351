#include "plugins/testing/fakes.h"

#include "plugins/framework/admission.h"
#include "plugins/framework/strategy.h"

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

class FakeQueueSort final : public QueueSort {
 public:
  explicit FakeQueueSort(int32_t priority) : priority_(priority) {}

  int32_t priority() const override { return priority_; }

 private:
  int32_t priority_;
};

class EvacuatingStrategy final : public Strategy {
 public:
  explicit EvacuatingStrategy(std::string cluster) : cluster_(std::move(cluster)) {}

  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    const std::optional<ClusterId> id = survey.handle.fleet.ids().find(cluster_);
    if (id && survey.handle.held.contains(*id)) proposals.push_back({*id, "the fake says so"});
  }

  void rule_out(const Prospect& prospect, ClusterBits& destinations) override {
    if (const std::optional<ClusterId> id = prospect.handle.fleet.ids().find(cluster_))
      destinations.erase(*id);
  }

 private:
  std::string cluster_;
};

class ScriptedPlugin final : public Filter,
                             public Prioritizer,
                             public PostFilter,
                             public Reserver,
                             public Permit,
                             public Binder {
 public:
  ScriptedPlugin(std::string_view name, unsigned points, std::shared_ptr<Script> script)
      : name_(name), points_(points), script_(std::move(script)) {}

  // A pre-step or a normalizer brings its main step with it.
  bool serves(Point point) const override {
    const unsigned with = point == kFilterPoint  ? kPreFilterPoint
                          : point == kScorePoint ? kScoringPoints
                                                 : 0;
    return (points_ & (point | with)) != 0;
  }

  Status pre_filter(const Handle& handle) override {
    return play(kPreFilterPoint, "pre_filter", handle);
  }
  Status filter(const Handle& handle, ClusterBits& /*clusters*/) override {
    return play(kFilterPoint, "filter", handle);
  }
  std::string why_not(const Handle& /*handle*/, ClusterId /*id*/) const override {
    return "the script says no";
  }

  Status nominate(const Handle& handle, const ClusterBits& /*full*/, const Spared& /*spared*/,
                  std::vector<Nomination>& /*nominations*/) override {
    return play(kPostFilterPoint, "nominate", handle);
  }
  Status review(const Handle& handle, std::span<const Nomination> /*chosen*/,
                Spared& /*spared*/) override {
    return play(kPostFilterPoint, "review", handle);
  }

  Status pre_score(const Handle& handle) override {
    return play(kPreScorePoint, "pre_score", handle);
  }
  Status score(const Handle& handle, std::span<const ClusterId> /*clusters*/,
               std::span<int32_t> /*scores*/) override {
    return play(kScorePoint, "score", handle);
  }
  void normalize(std::span<int32_t> /*scores*/) const override {
    if ((points_ & kNormalizePoint) != 0)
      script_->calls.push_back(fmt::format("{}.normalize", name_));
  }

  Status reserve(const Handle& handle, Draft& /*draft*/) override {
    return play(kReservePoint, "reserve", handle);
  }
  void unreserve(const Handle& handle, const Draft& /*draft*/) override {
    play(kReservePoint, "unreserve", handle);
  }
  Status permit(const Handle& handle, const Draft& /*draft*/,
                const PlaceAlso& /*place_also*/) override {
    return play(kPermitPoint, "permit", handle);
  }
  Status pre_bind(const Handle& handle, std::span<const Booking> /*fresh*/) override {
    return play(kPreBindPoint, "pre_bind", handle);
  }

 private:
  Status play(Point point, std::string_view method, const Handle& handle) {
    if ((points_ & point) == 0) return {};
    const std::string call = fmt::format("{}.{}", name_, method);
    script_->calls.push_back(fmt::format("{} {}", call, handle.placement.meta.key.text()));
    const Status* answer = find_value(script_->answers, call);
    return answer == nullptr ? Status() : *answer;
  }

  std::string_view name_;
  unsigned points_;
  std::shared_ptr<Script> script_;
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

Descriptor fixed_queue_sort(std::string_view name, std::map<std::string, int32_t> priorities) {
  Descriptor descriptor = fake<FakeQueueSort>(name, kQueueSortPoint, 0, 0);
  descriptor.build = [priorities = std::move(priorities)](const Setup& setup) {
    const int32_t* priority = find_value(priorities, setup.placement.meta.key.text());
    return std::make_unique<FakeQueueSort>(priority == nullptr ? 0 : *priority);
  };
  return descriptor;
}

Descriptor evacuating_strategy(std::string_view name, std::string cluster) {
  return fake<EvacuatingStrategy>(name, kDeschedulePoint, 0, std::move(cluster));
}

Descriptor scripted(std::string_view name, unsigned points, std::shared_ptr<Script> script) {
  return fake<ScriptedPlugin>(name, points, (points & kScoringPoints) != 0 ? 1 : 0, name, points,
                              std::move(script));
}

}  // namespace berth::testing
