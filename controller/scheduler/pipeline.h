#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "controller/scheduler/grouping.h"
#include "plugins/framework/admission.h"
#include "plugins/framework/strategy.h"
#include "plugins/framework/terms.h"

namespace berth {

template <typename Interface>
struct Stage {
  std::string name;
  Interface* plugin = nullptr;
  int weight = 0;
};

// Stops at the first that does not succeed, and names it.
template <typename Interface>
Status call_each(const std::vector<Stage<Interface>>& stages, const auto& call) {
  for (const Stage<Interface>& stage : stages) {
    Status status = call(*stage.plugin);
    if (status.ok()) continue;
    status.plugin = stage.name;
    return status;
  }
  return {};
}

// One version of a placement, compiled. Of a misconfigured one, it has the parts that are sound.
struct Pipeline {
  static constexpr size_t kMaxListLength = 1000;  // Of predicates, tolerations and named groups.
  static constexpr size_t kMaxPrioritizers = 100;

  static std::shared_ptr<const Pipeline> compile(const Placement& placement, Terms terms,
                                                 const Books& books, SharedStates& shared);

  Terms terms;

  Status problem;  // The first misconfiguration, if there is one.
  std::vector<Stage<Plugin>> all;
  std::vector<Stage<Filter>> filters;  // In order of scope.
  std::vector<Stage<PostFilter>> post_filters;
  std::vector<Stage<Prioritizer>> prioritizers;
  std::optional<Stage<Picker>> picker;
  std::vector<Stage<Reserver>> reservers;
  std::vector<Stage<Permit>> permits;
  std::vector<Stage<Binder>> binders;
  struct StrategyStage : Stage<Strategy> {
    Point point;
  };
  std::vector<StrategyStage> strategies;
  std::vector<std::unique_ptr<Plugin>> owned;
  int32_t queue_priority = 0;

  std::optional<size_t> count;  // spec.numberOfClusters
  std::vector<std::string> cluster_sets;
  GroupStrategy grouping;
  bool sorts_by_score = false;
  Duration score_rate_limit{};
  // Whether held clusters are safe from the prioritizers that steer, and from the picker.
  bool protects_held = false;

  bool has_prioritizer(Prioritizer::Role role) const;
  // Those that remove held clusters too, and the rest.
  std::span<const Stage<Filter>> hard_filters() const;
  std::span<const Stage<Filter>> new_pick_filters() const {
    return std::span(filters).subspan(hard_filters().size());
  }
};

}  // namespace berth
