// The scheduler and the reconciler without a network, under the default profile.

#include "bench/engine/engine.h"

namespace berth::bench {
namespace {

Shape sized(const benchmark::State& state) {
  return {.clusters = static_cast<size_t>(state.range(0)),
          .placements = static_cast<size_t>(state.range(1))};
}

// One plan for a placement that has no decisions yet, on a fleet that the others have loaded.
void OnePlacement(benchmark::State& state) {
  Scheduler scheduler(builtin_registry());
  for (const Object& object : EdgeFleet(sized(state)).objects) scheduler.apply(object);
  std::vector<Ptr<Placement>> waiting;
  size_t turn = 0;
  for (const auto& [key, placement] : std::map(scheduler.fleet().placements())) {
    const Plan plan = scheduler.schedule(placement, {testing::kNoon});
    turn++ % 3 == 0 ? waiting.push_back(placement) : scheduler.commit(*placement, plan);
  }
  for ([[maybe_unused]] auto _ : state)
    benchmark::DoNotOptimize(
        scheduler.schedule(waiting[turn++ % waiting.size()], {testing::kNoon}));
}
BENCHMARK(OnePlacement)->Args({2'000, 1'000})->Args({10'000, 1'000})->Unit(benchmark::kMicrosecond);

void SpreadOfAThousand(benchmark::State& state) {
  Scheduler scheduler(builtin_registry());
  for (const Object& object : EdgeFleet({.placements = 0}).objects) scheduler.apply(object);
  const Object wide = testing::placement("team-0/wide", R"(
numberOfClusters: 1000
spreadPolicy:
  spreadConstraints:
    - {topologyKey: region, topologyKeyType: Label, whenUnsatisfiable: DoNotSchedule}
    - {topologyKey: zone, topologyKeyType: Label}
    - {topologyKey: site, topologyKeyType: Label})");
  for ([[maybe_unused]] auto _ : state)
    benchmark::DoNotOptimize(scheduler.schedule(std::get<Ptr<Placement>>(wide), {testing::kNoon}));
}
BENCHMARK(SpreadOfAThousand)->Unit(benchmark::kMillisecond);

void Growth(benchmark::State& state) {
  const std::vector<Object> objects = EdgeFleet(sized(state)).objects;
  time_batch(state, objects);
}
BENCHMARK(Growth)
    ->Args({1'000, 1'000})
    ->Args({10'000, 1'000})
    ->Args({10'000, 10'000})
    ->Args({100'000, 1'000})
    ->Args({100'000, 10'000})
    ->Unit(benchmark::kMillisecond);

void ColdStart(benchmark::State& state, const Shape& shape) {
  time_cold_start(state, EdgeFleet(shape).objects);
}
BENCHMARK_CAPTURE(ColdStart, usual, Shape{})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ColdStart, 5000_placements, Shape{.placements = 5'000})
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ColdStart, 5000_expressions, Shape{.placements = 5'000, .distinct_cel = true})
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ColdStart, 5000_namespaces, Shape{.placements = 20'000, .namespaces = 5'000})
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ColdStart, 20_unique_labels, Shape{.unique_labels = 20})
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ColdStart, 20KB_clusters, Shape{.padding = 20'000})
    ->Unit(benchmark::kMillisecond);

// Times each batch of edits on a settled hub, up to the last write that it causes.
void time_edits(benchmark::State& state, const EdgeFleet& fleet,
                const std::function<std::vector<Object>(size_t)>& edits) {
  Rehearsal hub(builtin_registry(), {}, fleet.objects, testing::kNoon);
  hub.settle();
  const size_t writes = hub.writes();
  std::vector<std::vector<Object>> batches(state.max_iterations);
  for (size_t i = 0; i < batches.size(); ++i) batches[i] = edits(i);
  size_t turn = 0;
  for ([[maybe_unused]] auto _ : state) {
    for (const Object& object : batches[turn++]) hub.apply(object);
    hub.settle();
  }
  state.counters["writes"] = {static_cast<double>(hub.writes() - writes),
                              benchmark::Counter::kAvgIterations};
  state.counters["heap_MiB"] = heap_mib();
}

// A prime, to scatter the edits over the fleet.
size_t scattered(const EdgeFleet& fleet, size_t turn) {
  return turn * 7919 % fleet.clusters.size();
}

void Heartbeat(benchmark::State& state) {
  const EdgeFleet fleet(sized(state));
  time_edits(state, fleet, [&](size_t turn) {
    return std::vector{fleet.heartbeat(scattered(fleet, turn), static_cast<int64_t>(turn) + 1)};
  });
}
BENCHMARK(Heartbeat)
    ->Args({2'000, 1'000})
    ->Args({100'000, 10'000})
    ->Iterations(20'000)
    ->Unit(benchmark::kMicrosecond);

void ScoreChanges(benchmark::State& state) {
  const EdgeFleet fleet({});
  time_edits(state, fleet, [&](size_t turn) {
    return std::vector{testing::score(fleet.clusters[scattered(fleet, turn)].name(), "usage",
                                      {{"cpu", static_cast<int>(turn * 31 % 201) - 100}})};
  });
}
BENCHMARK(ScoreChanges)->Iterations(2'000)->Unit(benchmark::kMicrosecond);

void OneClusterTainted(benchmark::State& state) {
  const EdgeFleet fleet({});
  time_edits(state, fleet,
             [&](size_t turn) { return std::vector{fleet.tainted(scattered(fleet, turn))}; });
}
BENCHMARK(OneClusterTainted)->Iterations(100)->Unit(benchmark::kMillisecond);

void AThirdTainted(benchmark::State& state) {
  const EdgeFleet fleet({});
  time_edits(state, fleet, [&](size_t) {
    std::vector<Object> tainted;
    for (size_t i = 0; i < fleet.clusters.size(); i += 3) tainted.push_back(fleet.tainted(i));
    return tainted;
  });
}
BENCHMARK(AThirdTainted)->Iterations(1)->Unit(benchmark::kMillisecond);

void AThousandJoin(benchmark::State& state) {
  time_edits(state, EdgeFleet({}), [](size_t) {
    return EdgeFleet({.clusters = 1'000, .placements = 0, .namespaces = 0, .seed = 2}).objects;
  });
}
BENCHMARK(AThousandJoin)->Iterations(1)->Unit(benchmark::kMillisecond);

// The writes are one page and the placement's status.
void OneJoinsASelectAll(benchmark::State& state) {
  EdgeFleet fleet({.clusters = 10'001, .placements = 0});
  fleet.objects.push_back(testing::placement("team-0/everywhere"));
  time_edits(state, fleet, [](size_t turn) {
    return std::vector<Object>{testing::cluster(fmt::format("aaa-{}", turn))};
  });
}
BENCHMARK(OneJoinsASelectAll)->Iterations(90)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace berth::bench
