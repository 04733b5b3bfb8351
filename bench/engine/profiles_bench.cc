// Each plugin of a configured profile, at 10,000 clusters and 1,000 placements: along berthctl's
// path (Batch), and along the controller's (Reconciled).

#include "bench/engine/engine.h"
#include "plugins/testing/extender/fake_extender.h"

namespace berth::bench {
namespace {

using Asks = Shape::Strings;

struct Case {
  const char* name;
  const char* plugins;  // Null for no configuration.
  std::function<Asks(size_t)> annotations = {};
  const char* more_spec = "";
};

std::function<Asks(size_t)> all_ask(const char* name, const char* value) {
  return [=](size_t) { return Asks{{name, value}}; };
}

std::vector<Case> plugin_cases() {
  const auto requests = all_ask("requests", "{cpu: 2, memory: 4Gi}");
  return {
      {"default", nullptr},
      {"Sticky", ""},
      {"PrioritySort", "PrioritySort: {}", all_ask("priority-class", "high")},
      {"ClusterName", "ClusterName: {}",
       [](size_t i) {
         return Asks{{"affinity", fmt::format("{{regex: '^edge-[0-9a].*[^{}]$'}}", i % 10)}};
       }},
      {"ResourceFit", "ResourceFit: {}", requests},
      {"LeastAllocated", "ResourceFit: {}, LeastAllocated: {}", requests},
      {"MostAllocated", "ResourceFit: {}, MostAllocated: {}", requests},
      {"PlacementAffinity", "PlacementAffinity: {}",
       [](size_t i) {
         return Asks{{"affinity", fmt::format("{{apartFrom: {{placementSelector: {{matchLabels: "
                                              "{{group: '{}'}}}}, topologyKey: site}}}}",
                                              i / 4)}};
       }},
      {"ClusterAffinity", "ClusterAffinity: {}",
       all_ask("affinity",
               "{preferred: [{labelSelector: {matchLabels: {region: r1}}}, {labelSelector: "
               "{matchLabels: {region: r2}}}]}")},
      {"StableRandom", "StableRandom: {}"},
      {"IdRange", "IdRange: {}", all_ask("ids", "{range: 0-15}")},
      {"IdRange_pool", "IdRange: {}", all_ask("ids", "{pool: asn}")},
      {"IdRegex", "IdRange: {}, IdRegex: {}", all_ask("ids", "{range: 100-999, regex: '0$'}")},
      {"Gang", "Gang: {}",
       [](size_t i) { return Asks{{"gang", fmt::format("{{name: g{}, size: 3}}", i / 4)}}; }},
      {"Spread",
       nullptr,
       {},
       "spreadPolicy: {spreadConstraints: [{topologyKey: zone, topologyKeyType: Label}]}"},
  };
}

std::vector<Object> objects_of(const Case& one, std::string_view extenders = "") {
  std::vector<Object> objects =
      EdgeFleet({.more_spec = one.more_spec, .annotations = one.annotations}).objects;
  if (one.plugins == nullptr) return objects;
  objects.push_back(testing::config_map("hub/berth-config",
                                        {{"config.yaml", fmt::format(R"(
namespaces: [{{match: '*', profiles: [managed], priorityClasses: [high], idPools: [asn]}}]
priorityClasses: {{high: {{value: 10, preempts: true}}}}
idPools: {{asn: {{range: 1-1000000}}}}
profiles: {{managed: {{selection: Sticky, plugins: {{{}}}, extenders: [{}]}}}})",
                                                                     one.plugins, extenders)}}));
  return objects;
}

// One more placement, which needs five clusters, on a fleet where every large cluster is taken.
void Preemption(benchmark::State& state) {
  std::vector<Object> objects =
      objects_of({"", "ResourceFit: {}, Preemption: {}", all_ask("requests", "{cpu: 2}")});
  objects.push_back(
      testing::placement("team-0/filler", "{}", {{"placement.berth/requests", "{cpu: 70}"}}));
  Rehearsal hub(builtin_registry(), {}, objects, testing::kNoon);
  hub.settle();
  size_t turn = 0;
  size_t victims = 0;
  for ([[maybe_unused]] auto _ : state) {
    hub.apply(testing::placement(
        fmt::format("team-1/vital-{}", turn++), "numberOfClusters: 5",
        {{"placement.berth/requests", "{cpu: 100}"}, {"placement.berth/priority-class", "high"}}));
    for (const DecisionChange& change : hub.settle()) victims += change.removed.size();
  }
  state.counters["victims"] = {static_cast<double>(victims), benchmark::Counter::kAvgIterations};
}
BENCHMARK(Preemption)->Iterations(20)->Unit(benchmark::kMillisecond);

// Every call is answered at once, in this process, and is waited for: the controller would overlap
// them.
void Extender(benchmark::State& state) {
  testing::FakeExtender extender;
  const std::string entry = fmt::format(
      "{{name: cost, address: '{}', plaintext: true, prioritize: true}}", extender.address());
  time_batch(state, objects_of({"", ""}, entry));
}
BENCHMARK(Extender)->Iterations(1)->Unit(benchmark::kMillisecond)->UseRealTime();

[[maybe_unused]] const bool kRegistered = [] {
  for (const auto& [path, time] :
       {std::pair("Batch", &time_batch), std::pair("Reconciled", &time_cold_start)}) {
    for (const Case& one : plugin_cases()) {
      benchmark::RegisterBenchmark(
          fmt::format("{}/{}", path, one.name).c_str(),
          [one, time = time](benchmark::State& state) { time(state, objects_of(one)); })
          ->Iterations(2)
          ->Unit(benchmark::kMillisecond);
    }
  }
  return true;
}();

}  // namespace
}  // namespace berth::bench
