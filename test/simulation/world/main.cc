#include <absl/strings/numbers.h>

#include "test/simulation/world/world.h"

int main(int argc, char** argv) {
  const bool faults = argc < 2 || std::string_view(argv[argc - 1]) != "--no-faults";
  if (!faults) --argc;
  uint64_t first = 0;
  uint64_t count = 1;
  if (argc < 2 || argc > 3 || !absl::SimpleAtoi(argv[1], &first) ||
      (argc == 3 && !absl::SimpleAtoi(argv[2], &count))) {
    fmt::print(stderr,
               "usage: berth-simulate SEED          replay one seed, with a trace\n"
               "       berth-simulate FIRST COUNT   run many, and name those that fail\n"
               "With --no-faults at the end, each edit is compared with a fresh start instead.\n");
    return 2;
  }
  std::map<std::string, size_t> totals;
  size_t failed = 0;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    berth::simulation::Run run{.seed = seed, .faults = faults};
    if (argc == 2) run.trace = [](const std::string& line) { fmt::print("{}\n", line); };
    const berth::simulation::Verdict verdict = simulate(run);
    for (const auto& [what, times] : verdict.counts) totals[what] += times;
    if (verdict.failure.empty()) continue;
    fmt::print("seed {}: {}\n", seed, verdict.failure);
    ++failed;
  }
  for (const auto& [what, times] : totals) fmt::print("{:>10} {}\n", times, what);
  fmt::print("{} passed, {} failed\n", count - failed, failed);
  return failed == 0 ? 0 : 1;
}
