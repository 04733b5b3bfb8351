#include "test/rebalancing/rebalancing.h"

#include <fmt/format.h>

#include "base/yaml.h"
#include "plugins/framework/terms.h"

namespace berth::testing {

std::string rebalancing_yaml(std::string_view plugins, std::string_view moves) {
  const JsonDocument unhindered = constant_yaml(
      "{minAge: 0s, minClusters: 1, cooldown: 0s, pauseWhenUnavailablePercent: 100, "
      "limits: {total: 100, perCluster: 100, perNamespace: 100, perPlacement: 100}}");
  const JsonDocument policy =
      merge_patch(unhindered.root(), constant_yaml(fmt::format("{{{}}}", moves)).root());
  return fmt::format(
      "namespaces: [{{match: '*', profiles: [managed], priorityClasses: [high]}}]\n"
      "priorityClasses: {{high: {{value: 10}}}}\n"
      "moves: {}\n"
      "profiles: {{managed: {{selection: Sticky, plugins: {{{}}}}}}}\n",
      to_json(policy.root()), plugins);
}

Object rebalancing(std::string_view plugins, std::string_view moves) {
  return config_map("hub/berth-config", {{"config.yaml", rebalancing_yaml(plugins, moves)}});
}

Objects placed(std::string_view name, const Names& clusters, const Strings& annotations,
               std::string_view spec, const Strings& labels) {
  Strings prefixed;
  for (const auto& [key, value] : annotations)
    prefixed[std::string(kAnnotationPrefix) + key] = value;
  return {placement(name, pick(static_cast<int>(clusters.size()), spec), prefixed, labels),
          page(name, 1, clusters)};
}

Objects operator+(Objects a, const Objects& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

ClusterBuilder draining(std::string name) {
  return cluster(std::move(name)).taint("maintenance", TaintEffect::kNoSelectIfNew);
}

ClusterBuilder with_cpus(std::string name, int count) {
  return cluster(std::move(name)).allocatable("cpu", std::to_string(count));
}

Strings asking_cpus(int count) { return {{"requests", fmt::format("{{cpu: {}}}", count)}}; }

Names moves_in(TestBed& bed, int minutes) {
  Names moves;
  for (int minute = 0; minute < minutes; ++minute) {
    std::map<Key, Names> before;
    for (const auto& [key, placement] : bed.fleet().placements())
      before[key] = clusters_of(bed.fleet(), key);
    bed.advance(1min);
    for (const auto& [key, had] : before) {
      const Names has = clusters_of(bed.fleet(), key);
      EXPECT_EQ(has.size(), had.size()) << key.text();
      Names left;
      Names reached;
      std::ranges::set_difference(had, has, std::back_inserter(left));
      std::ranges::set_difference(has, had, std::back_inserter(reached));
      if (had != has)
        moves.push_back(
            fmt::format("{} {}>{}", key.name, fmt::join(left, ","), fmt::join(reached, ",")));
    }
  }
  return moves;
}

}  // namespace berth::testing
