#include <benchmark/benchmark.h>

#include "test/cel/sample_cluster.h"

namespace berth::cel {
namespace {

constexpr Limits kLimits{.work = 100'000'000, .memory_bytes = 64 << 20};

struct Case {
  const char* name;
  const char* expression;
};

constexpr Case kCases[] = {
    {"label", "managedCluster.metadata.labels['env'] == 'prod'"},
    {"absent_label", "managedCluster.metadata.labels['tier'] == 'gold'"},
    {"label_in_list",
     "managedCluster.metadata.labels.region in ['us-east-1', 'us-west-2', 'eu-west-1']"},
    {"claim",
     "managedCluster.status.clusterClaims.exists(c, c.name == 'platform' && c.value == 'AWS')"},
    {"semver", "semver(managedCluster.metadata.labels.version).isGreaterThan(semver('1.30.0'))"},
    {"regex", R"(managedCluster.metadata.labels.version.matches('^1\\.(30|31)\\.\\d+$'))"},
    {"quantity",
     "quantity(managedCluster.status.allocatable.memory).isGreaterThan(quantity('16Gi'))"},
    {"score", "managedCluster.scores('usage').filter(s, s.name == 'cpu').all(s, s.value > 50)"},
    {"json",
     "managedCluster.status.clusterClaims.exists(c, c.name == 'gpus' && "
     "c.value.parseJSON().H100.exists(g, g.count == 2))"},
};

void evaluating(benchmark::State& state, const char* expression) {
  const SampleCluster cluster;
  const Compilation compiled = compile(expression, kLimits);
  if (!compiled.program) return state.SkipWithError(compiled.error.c_str());
  for ([[maybe_unused]] auto turn : state) {
    benchmark::DoNotOptimize(compiled.program->evaluate(cluster, kLimits));
  }
  state.counters["work"] = static_cast<double>(compiled.program->evaluate(cluster, kLimits).work);
}

void compiling(benchmark::State& state, const char* expression) {
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(compile(expression, kLimits));
  state.counters["work"] = static_cast<double>(compile(expression, kLimits).work);
}

[[maybe_unused]] const bool kRegistered = [] {
  for (const auto& [name, expression] : kCases) {
    benchmark::RegisterBenchmark(fmt::format("evaluate/{}", name).c_str(), evaluating, expression);
    benchmark::RegisterBenchmark(fmt::format("compile/{}", name).c_str(), compiling, expression);
  }
  return true;
}();

}  // namespace
}  // namespace berth::cel
