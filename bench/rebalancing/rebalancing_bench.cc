#include <benchmark/benchmark.h>

#include <ctime>

#include "controller/mover/pass.h"
#include "plugins/builtin/builtin.h"
#include "plugins/testing/builders.h"

// One pass of the mover over 10,000 clusters and 10,000 placements.
namespace berth::testing {
namespace {

using namespace std::chrono_literals;

constexpr int kClusters = 10'000;
constexpr int kPlacements = 10'000;
constexpr int kRegions = 4;

// Consolidate may not be configured beside RelieveOverloaded or SeparateSiblings, so it takes two
// profiles to run all ten strategies.
std::string spreading(int threshold, int target) {
  return fmt::format(R"(
      LeastAllocated: {{}}
      SeparateSiblings: {{}}
      RelieveOverloaded:
        config: {{thresholds: {{cpu: {0}, memory: {0}}}, targetThresholds: {{cpu: {1}, memory: {1}}}}}
)",
                     threshold, target);
}

std::string packing(int threshold) {
  return fmt::format(R"(
      Balance: {{enable: false}}
      Consolidate: {{config: {{thresholds: {{cpu: {0}, memory: {0}}}}}}}
)",
                     threshold);
}

constexpr std::string_view kCommon = R"(
namespaces: [{match: "*", profiles: [managed]}]
profiles:
  managed:
    selection: Sticky
    plugins:
      ResourceFit: {}
      ClusterAffinity: {}
      PlacementAffinity: {}
      DrainTainted: {}
      FailBack: {config: {stableFor: 0s}}
      EnforceAntiAffinity: {}
      RemoveFailed:
        config:
          conditions: [{type: DiskOk, status: "False"}]
          addOns: [dns]
          score: {resourceName: health, scoreName: overall, below: 0}
      RemoveFlapping: {}
      DecisionLifetime: {config: {maxLifetime: 720h}}
      RestoreSpread: {})";

enum class Weather {
  kCalm,      // As the scheduler left it: a quarter of the CPUs are booked.
  kTroubled,  // A region returns, and 3% of the clusters are drained, fail or shrink.
  kGrown,     // Every cluster is ten times as large, and so nearly empty.
  kNoRoom,    // A region is drained and the rest is full, so no budget ever ends the search.
};

std::string cluster_name(int i) { return fmt::format("cluster-{:05}", i); }

ClusterBuilder healthy_cluster(int i) {
  return cluster(cluster_name(i))
      .label("region", fmt::format("r{}", i % kRegions))
      .label("zone", fmt::format("z{}", i / kRegions % 3))
      .label("tier", i % 5 == 0 ? "silver" : "gold")
      .label("feature.open-cluster-management.io/addon-dns", "available")
      .condition(std::string(kAvailableCondition), true)
      .allocatable("cpu", "64")
      .allocatable("memory", "256Gi");
}

// All have requests and four siblings. A quarter each spread, prefer a tier, avoid another
// placement, or keep to one region.
Object sample_placement(int i) {
  std::map<std::string, std::string> annotations{
      {"placement.berth/requests", "{cpu: 4, memory: 8Gi}"}};
  std::string spec = "numberOfClusters: 3";
  if (i % 4 == 0) {
    spec =
        "{numberOfClusters: 6, spreadPolicy: {spreadConstraints: [{topologyKey: region, "
        "topologyKeyType: Label}, "
        "{topologyKey: zone, topologyKeyType: Label}]}}";
  } else if (i % 4 == 1) {
    annotations["placement.berth/affinity"] =
        "preferred: [{labelSelector: {matchLabels: {tier: gold}}}]";
  } else if (i % 4 == 2) {
    annotations["placement.berth/affinity"] =
        fmt::format("apartFrom: {{placementSelector: {{matchLabels: {{app: a{}}}}}}}", i - 1);
  } else {
    spec += fmt::format(
        "\npredicates: [{{requiredClusterSelector: {{labelSelector: {{matchLabels: {{region: "
        "r{}}}}}}}}}]",
        i / 4 % kRegions);
  }
  return edited(placement(fmt::format("team-{}/p{:05}", i / 100, i), spec, annotations,
                          {{"app", fmt::format("a{}", i)}}),
                fmt::format("metadata: {{ownerReferences: [{{apiVersion: v1, kind: Shop, name: "
                            "s{}, controller: true}}]}}",
                            i / 5));
}

void populate(Scheduler& scheduler, std::string_view profile, Weather weather) {
  scheduler.apply(
      config_map("hub/berth-config", {{"config.yaml", fmt::format("{}{}", kCommon, profile)}}));
  scheduler.apply(cluster_set("global"));
  for (int team = 0; team < kPlacements / 100; ++team)
    scheduler.apply(binding(fmt::format("team-{}/global", team)));
  for (int i = 0; i < kClusters; ++i) {
    const bool down = weather == Weather::kTroubled && i % kRegions == 0;
    scheduler.apply(down ? healthy_cluster(i).taint("down") : healthy_cluster(i));
    scheduler.apply(score(cluster_name(i), "health", {{"overall", 90}}));
  }
  for (int i = 0; i < kPlacements; ++i) scheduler.apply(sample_placement(i));
  for (const auto& [key, placement] : std::map(scheduler.fleet().placements()))
    scheduler.commit(*placement, scheduler.schedule(placement, {kNoon}));
}

void change_weather(Scheduler& scheduler, Weather weather) {
  for (int i = 0; i < kClusters; ++i) {
    ClusterBuilder next = healthy_cluster(i);
    const bool troubled = weather == Weather::kTroubled;
    if (troubled ? i % 100 == 1 : weather == Weather::kNoRoom && i % kRegions == 0)
      next.taint("maintenance", TaintEffect::kNoSelectIfNew);
    if (troubled && i % 100 == 2) next.condition("DiskOk", false);
    if (troubled ? i % 100 == 3 : weather == Weather::kNoRoom) next.allocatable("cpu", "3");
    if (weather == Weather::kGrown) next.allocatable("cpu", "640").allocatable("memory", "2560Gi");
    scheduler.apply(next);
  }
}

// A dry run does all the work of a pass and leaves the fleet as it was, so that it can be repeated.
void one_pass(benchmark::State& state, std::string_view profile, Weather weather) {
  Scheduler scheduler(builtin_registry());
  populate(scheduler, profile, weather);
  change_weather(scheduler, weather);
  WallTime now = kNoon + 1h;
  std::vector<double> steps;
  for ([[maybe_unused]] auto turn : state) {
    Pass pass(scheduler, {.dry_run = true}, now);
    for (bool done = false; !done;) {
      const std::clock_t start = std::clock();
      now += 1us;  // As in the controller, no two steps see the same time.
      done = pass.step({now}) == Pass::State::kDone;
      steps.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    const auto count = [&](Obstacle obstacle) {
      return static_cast<double>(pass.counts()[static_cast<size_t>(obstacle)]);
    };
    state.counters["moves"] = count(Obstacle::kNone);
    state.counters["over_budget"] = count(Obstacle::kBudget);
    state.counters["no_room"] = count(Obstacle::kNoRoom);
  }
  // A failover waits for at most one step. These are CPU times.
  std::ranges::sort(steps);
  state.counters["p99_step_ms"] = steps[steps.size() * 99 / 100];
  state.counters["max_step_ms"] = steps.back();
}

#define BERTH_PASS(name, profile, weather) \
  BENCHMARK_CAPTURE(one_pass, name, profile, weather)->Unit(benchmark::kMillisecond)->Iterations(5)

BERTH_PASS(spreading_calm, spreading(30, 80), Weather::kCalm);
BERTH_PASS(spreading_troubled, spreading(30, 80), Weather::kTroubled);
BERTH_PASS(spreading_no_room, spreading(30, 80), Weather::kNoRoom);
BERTH_PASS(spreading_all_hot, spreading(1, 5), Weather::kCalm);
BERTH_PASS(packing_calm, packing(4), Weather::kCalm);
BERTH_PASS(packing_troubled, packing(4), Weather::kTroubled);
BERTH_PASS(packing_sparse, packing(20), Weather::kGrown);

}  // namespace
}  // namespace berth::testing
