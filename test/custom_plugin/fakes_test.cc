#include "plugins/testing/fakes.h"

#include <gmock/gmock.h>

#include "controller/testing/test_bed.h"

namespace berth::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

Object sticky_by_default() {
  return config_map(
      "hub/berth-config",
      {{"config.yaml", "{profiles: {default: {selection: Sticky}}, moves: {minClusters: 1}}"}});
}

TEST(ScriptedFake, IsCalledPointByPointAndUndoneInReverse) {
  const auto script = std::make_shared<Script>();
  script->answers["Gate.permit"] = Status::error("shut");
  script->answers["Gate.permit"].retry_at = kNoon + 1min;
  TestBed bed(
      {sticky_by_default(), cluster("a"), cluster("b"), placement("web", "{numberOfClusters: 1}")},
      {scripted("One", kPreFilterPoint | kFilterPoint | kScoringPoints | kReservePoint, script),
       scripted("Two", kReservePoint, script), scripted("Gate", kPermitPoint, script)});
  // A placement that holds is then filtered once more.
  script->calls.resize(10);
  EXPECT_THAT(script->calls,
              ElementsAre("One.pre_filter app/web", "One.filter app/web", "One.pre_score app/web",
                          "One.score app/web", "One.normalize", "One.reserve app/web",
                          "Two.reserve app/web", "Gate.permit app/web", "Two.unreserve app/web",
                          "One.unreserve app/web"));
  EXPECT_THAT(bed.clusters("web"), IsEmpty());

  script->answers.clear();
  bed.advance(1min);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
}

TEST(ScriptedFake, IsAskedForVictimsWhenAClusterIsFull) {
  const auto script = std::make_shared<Script>();
  const TestBed bed(
      {config_map("hub/berth-config",
                  {{"config.yaml",
                    "profiles: {default: {selection: Sticky, plugins: {ResourceFit: {}}}}"}}),
       cluster("a").allocatable("cpu", "1"),
       placement("web", "{numberOfClusters: 1}", {{"placement.berth/requests", "{cpu: 2}"}})},
      {*builtin_registry().find("ResourceFit"), scripted("Evictor", kPostFilterPoint, script)});
  EXPECT_THAT(script->calls, ::testing::Contains("Evictor.nominate app/web"));
}

TEST(FixedQueueSort, PutsAPlacementFirst) {
  const auto script = std::make_shared<Script>();
  TestBed bed({sticky_by_default(), cluster("a")}, {fixed_queue_sort("Order", {{"app/two", 5}}),
                                                    scripted("Gate", kPermitPoint, script)});
  bed.apply({placement("one"), placement("two")});
  EXPECT_THAT(script->calls, ElementsAre("Gate.permit app/two", "Gate.permit app/one"));
}

TEST(EvacuatingStrategy, MovesADecisionOnceItIsOldEnough) {
  TestBed bed(
      {sticky_by_default(), cluster("a"), cluster("b"), placement("web", "{numberOfClusters: 1}")},
      {evacuating_strategy("Leave", "a")});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
  bed.advance(11min);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
}

}  // namespace
}  // namespace berth::testing
