#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "controller/scheduler/grouping.h"
#include "plugins/framework/profile.h"

namespace berth {

template <typename Interface>
struct Stage {
  std::string name;
  Interface* plugin = nullptr;
  int weight = 0;
};

// One version of a placement, compiled. Of a misconfigured one, it has the parts that are sound.
struct Pipeline {
  static constexpr size_t kMaxListLength = 1000;  // Of predicates, tolerations and named groups.
  static constexpr size_t kMaxPrioritizers = 100;

  static Pipeline compile(const Placement& placement, const Profile& profile, SharedStates& shared);

  Status problem;  // The first misconfiguration, if there is one.
  std::vector<Stage<Plugin>> all;
  std::vector<Stage<Filter>> filters;
  std::vector<Stage<Prioritizer>> prioritizers;
  std::optional<Stage<Picker>> picker;
  std::vector<std::unique_ptr<Plugin>> owned;

  std::optional<size_t> count;  // spec.numberOfClusters
  std::vector<std::string> cluster_sets;
  GroupStrategy grouping;
  bool sorts_by_score = false;
  Duration score_rate_limit{};
  // Whether held clusters are safe from the prioritizers that steer, and from the picker.
  bool protects_held = false;

  bool has_prioritizer(Prioritizer::Role role) const;
};

}  // namespace berth
