#include <gtest/gtest.h>

#include "test/simulation/world/world.h"

namespace berth::simulation {
namespace {

TEST(Simulation, KeepsEveryPromiseUnderFaults) {
  std::map<std::string, size_t> totals;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    const Verdict verdict = simulate({.seed = seed});
    EXPECT_EQ(verdict.failure, "") << "replay it with: berth-simulate " << seed;
    for (const auto& [what, times] : verdict.counts) totals[what] += times;
  }
  EXPECT_EQ(totals.size(), 10) << "every kind of fault has struck";
  EXPECT_GT(totals["moves"], 100);
}

TEST(Simulation, PassesTheSeedsThatOnceFailed) {
  for (const uint64_t seed : {101, 4595, 25467, 33127, 56213, 71753, 76517, 92172})
    EXPECT_EQ(simulate({.seed = seed}).failure, "") << "seed " << seed;
}

TEST(Simulation, IncrementalSchedulingEqualsSchedulingFromScratch) {
  for (uint64_t seed = 0; seed < 150; ++seed)
    EXPECT_EQ(simulate({.seed = seed, .faults = false}).failure, "") << "seed " << seed;
}

TEST(Simulation, ARestartKnowsWhatFlapsAndAGangTriesAgain) {
  for (const uint64_t seed : {1802, 2139})
    EXPECT_EQ(simulate({.seed = seed, .faults = false}).failure, "") << "seed " << seed;
}

TEST(Simulation, ASeedReplaysExactly) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    std::array<std::string, 2> traces;
    for (std::string& trace : traces)
      simulate({.seed = seed, .trace = [&](const std::string& line) { trace += line; }});
    EXPECT_TRUE(!traces[0].empty() && traces[0] == traces[1]) << "seed " << seed;
  }
}

}  // namespace
}  // namespace berth::simulation
