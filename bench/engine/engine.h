#pragma once

#include <benchmark/benchmark.h>
#include <malloc.h>

#include "bench/support/edge_fleet.h"
#include "controller/hub/rehearsal.h"
#include "controller/scheduler/batch.h"
#include "plugins/builtin/builtin.h"

namespace berth::bench {

inline double heap_mib() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

inline size_t decisions_in(const Fleet& fleet) {
  size_t count = 0;
  for (const uint32_t load : fleet.decisions().loads()) count += load;
  return count;
}

// What `berthctl schedule` does between reading and printing.
inline void time_batch(benchmark::State& state, const std::vector<Object>& objects) {
  for ([[maybe_unused]] auto _ : state) {
    Scheduler scheduler(builtin_registry());
    for (const Object& object : objects) scheduler.apply(object);
    schedule_all(scheduler, testing::kNoon);
    state.PauseTiming();
    if (!scheduler.configurator().problem().empty())
      state.SkipWithError(scheduler.configurator().problem().c_str());
    state.counters["decisions"] = static_cast<double>(decisions_in(scheduler.fleet()));
    state.counters["heap_MiB"] = heap_mib();
    state.ResumeTiming();
  }
}

// What the controller does from its lists to its last write, on a hub in memory.
inline void time_cold_start(benchmark::State& state, const std::vector<Object>& objects) {
  for ([[maybe_unused]] auto _ : state) {
    Rehearsal hub(builtin_registry(), {}, objects, testing::kNoon);
    hub.settle();
    state.counters["decisions"] = static_cast<double>(decisions_in(hub.fleet()));
    state.counters["writes"] = static_cast<double>(hub.writes());
  }
}

}  // namespace berth::bench
