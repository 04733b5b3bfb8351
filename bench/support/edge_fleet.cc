#include "bench/support/edge_fleet.h"

#include <random>

namespace berth::bench {
namespace {

constexpr size_t kRegions = 12;

testing::ClusterBuilder edge_cluster(const Shape& shape, size_t number, std::mt19937& dice) {
  const size_t region = dice() % kRegions;
  testing::ClusterBuilder member(fmt::format("edge-{:06x}-{}", dice() % 0x1000000, number));
  member.label("region", fmt::format("r{}", region))
      .label("zone", fmt::format("r{}-{}", region, dice() % 3));
  member.label("env", dice() % 5 < 3 ? "prod" : "dev")
      .label("site", fmt::format("site-{}", dice() % 200));
  for (size_t i = 0; i < shape.unique_labels; ++i)
    member.label(fmt::format("serial-{}", i), fmt::format("{}-{}", number, i));
  member.claim("id.k8s.io", fmt::format("{:08x}{:08x}", dice(), dice()))
      .claim("version", fmt::format("1.{}.0", 29 + dice() % 6));
  member.allocatable("cpu", std::to_string(8U << dice() % 5))
      .allocatable("memory", fmt::format("{}Gi", 16 + dice() % 497));
  for (const char* type :
       {"HubAcceptedManagedCluster", "ManagedClusterJoined", "ManagedClusterConditionAvailable"})
    member.condition(type, true);
  return member;
}

std::string edge_spec(const Shape& shape, size_t number, std::mt19937& dice) {
  const bool takes_all = number % 10 == 0;
  std::string regions = fmt::format("r{}", dice() % kRegions);
  for (int more = takes_all ? 0 : 3; more > 0; --more)
    regions += fmt::format(", r{}", dice() % kRegions);
  std::string cel;
  if (shape.distinct_cel || number % 10 == 1) {
    cel = fmt::format(
        R"yaml(, celSelector: {{celExpressions: ["managedCluster.status.clusterClaims.exists(c, c.name == 'version' && semver(c.value).isGreaterThan(semver('1.30.{}')))"]}})yaml",
        shape.distinct_cel ? number : dice() % 10);
  }
  std::string spec = fmt::format(
      "predicates: [{{requiredClusterSelector: {{labelSelector: {{matchLabels: {{env: prod}}, "
      "matchExpressions: [{{key: region, operator: In, values: [{}]}}]}}{}}}}}]\n",
      regions, cel);
  if (takes_all) return spec;
  spec += fmt::format("numberOfClusters: {}\n{}\n", 1 + dice() % 10, shape.more_spec);
  if (number % 10 < 6) return spec;
  return spec + fmt::format(
                    "prioritizerPolicy: {{configurations: [{{scoreCoordinate: {}}}, "
                    "{{scoreCoordinate: {{builtIn: Steady}}, weight: 3}}]}}",
                    number % 10 < 8 ? "{type: AddOn, addOn: {resourceName: usage, scoreName: cpu}}"
                                    : "{builtIn: ResourceAllocatableMemory}");
}

}  // namespace

EdgeFleet::EdgeFleet(const Shape& shape) {
  std::mt19937 dice(shape.seed);
  objects.push_back(testing::cluster_set("global"));
  for (size_t i = 0; i < shape.namespaces; ++i)
    objects.push_back(testing::binding(fmt::format("team-{}/global", i)));
  const std::string padding =
      fmt::format("metadata: {{annotations: {{notes: {}}}}}", std::string(shape.padding, 'x'));
  for (size_t i = 0; i < shape.clusters; ++i) {
    const testing::ClusterBuilder& member = clusters.emplace_back(edge_cluster(shape, i, dice));
    objects.push_back(shape.padding == 0 ? member.build() : testing::edited(member, padding));
    objects.push_back(
        testing::score(member.name(), "usage", {{"cpu", static_cast<int>(dice() % 201) - 100}}));
  }
  for (size_t i = 0; i < shape.placements; ++i) {
    Shape::Strings annotations;
    for (const auto& [key, value] :
         shape.annotations&& i % 10 != 0 ? shape.annotations(i) : Shape::Strings())
      annotations["placement.berth/" + key] = value;
    // Four in a row share a namespace and a label, so that they can be a gang, or rivals.
    objects.push_back(testing::placement(fmt::format("team-{}/app-{}", i / 4 % shape.namespaces, i),
                                         edge_spec(shape, i, dice), annotations,
                                         {{"group", std::to_string(i / 4)}}));
  }
}

Object EdgeFleet::heartbeat(size_t number, int64_t tick) const {
  return testing::ClusterBuilder(clusters[number])
      .condition("ManagedClusterJoined", true, add_seconds(testing::kNoon, tick));
}

Object EdgeFleet::tainted(size_t number) const {
  return testing::ClusterBuilder(clusters[number]).taint("example.com/outage");
}

}  // namespace berth::bench
