#include "test/rebalancing/rebalancing.h"

namespace berth::testing {
namespace {

Object drain_with(std::string_view moves) { return rebalancing("DrainTainted: {}", moves); }

// Two namespaces of three placements, each on "a" and "b": twelve decisions to drain.
TestBed draining_twelve(std::string_view moves) {
  Objects objects{drain_with(moves), cluster("a"), cluster("b"),
                  cluster("c"),      cluster("d"), binding("shop/global")};
  for (const char* name : {"app/p", "app/q", "app/r", "shop/s", "shop/t", "shop/u"})
    objects = objects + placed(name, {"a", "b"});
  TestBed bed(objects);
  bed.apply({draining("a"), draining("b")});
  return bed;
}

size_t still_to_drain(const TestBed& bed) {
  size_t count = 0;
  for (const auto& [key, placement] : bed.fleet().placements())
    count += std::ranges::count_if(clusters_of(bed.fleet(), key),
                                   [](const std::string& name) { return name < "c"; });
  return count;
}

TEST(Mover, KeepsToEachBudgetInEachWindowAcrossRestarts) {
  const std::pair<const char*, size_t> cases[] = {{"total: 0", 0},
                                                  {"total: 5", 5},
                                                  {"perCluster: 2", 4},
                                                  {"perNamespace: 1", 2},
                                                  {"perPlacement: 1", 6}};
  for (const auto& [limit, per_window] : cases) {
    SCOPED_TRACE(limit);
    TestBed bed = draining_twelve(fmt::format("window: 10m, limits: {{{}}}", limit));
    moves_in(bed, 5);
    EXPECT_EQ(still_to_drain(bed), 12 - per_window);
    bed.restart();
    moves_in(bed, 5);
    EXPECT_EQ(still_to_drain(bed), 12 - per_window);
    moves_in(bed, 5);
    EXPECT_EQ(still_to_drain(bed), 12 - 2 * per_window);
  }
}

TEST(Mover, MovesOneDecisionOfAPlacementAtATime) {
  TestBed bed = draining_twelve("");
  moves_in(bed, 1);
  EXPECT_EQ(still_to_drain(bed), 6);
  moves_in(bed, 1);
  EXPECT_EQ(still_to_drain(bed), 0);
}

TEST(Mover, WaitsForItsInterval) {
  TestBed bed = draining_twelve("interval: 5m");
  EXPECT_THAT(moves_in(bed, 4), IsEmpty());
  EXPECT_THAT(moves_in(bed, 1), SizeIs(6));
}

TEST(Mover, ADryRunMovesNothingAndSpendsNoBudget) {
  TestBed bed = draining_twelve("dryRun: true, limits: {total: 2}");
  EXPECT_THAT(moves_in(bed, 5), IsEmpty());
  bed.apply(drain_with("limits: {total: 2}"));
  moves_in(bed, 1);
  EXPECT_EQ(still_to_drain(bed), 10);
}

TEST(Mover, MovesNothingWithoutADestination) {
  TestBed bed(Objects{drain_with(""), draining("a"), cluster("b"), cluster("c").taint("down")} +
              placed("web", {"a", "b"}));
  EXPECT_THAT(moves_in(bed, 30), IsEmpty());
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a", "b"));
}

TEST(Mover, PicksTheDestinationWithThePlacementsOwnPipeline) {
  TestBed bed(Objects{drain_with(""), cluster("a").label("env", "prod"), cluster("b"),
                      cluster("c").label("env", "prod"), cluster("d").label("env", "prod"),
                      score("b", "usage", {{"cpu", 90}}), score("d", "usage", {{"cpu", 50}})} +
              placed("web", {"a"}, {}, with_labels("env: prod") + "\n" + ranked_by(cpu_score())));
  bed.apply(draining("a").label("env", "prod"));
  EXPECT_THAT(moves_in(bed, 5), ElementsAre("web a>d"));
}

// The placement has just been drained from "a" to "b", and "a" is open again.
TestBed cooling_down() {
  TestBed bed(Objects{drain_with("cooldown: 30m"), cluster("a"), cluster("b")} +
              placed("web", {"a"}));
  bed.apply(draining("a"));
  EXPECT_THAT(moves_in(bed, 1), ElementsAre("web a>b"));
  bed.apply(cluster("a"));
  return bed;
}

TEST(Mover, TheCooldownBarsAReturnAcrossARestart) {
  TestBed bed = cooling_down();
  bed.apply(draining("b"));
  EXPECT_THAT(moves_in(bed, 15), IsEmpty());
  bed.restart();
  EXPECT_THAT(moves_in(bed, 14), IsEmpty());
  EXPECT_THAT(moves_in(bed, 2), ElementsAre("web b>a"));
}

TEST(Mover, TheCooldownNeverBarsARefill) {
  TestBed bed = cooling_down();
  bed.apply(cluster("b").taint("down"));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
}

TEST(Mover, LeavesYoungDecisionsUntilTheyAreOfAge) {
  TestBed bed(Objects{drain_with("minAge: 10m"), draining("a"), cluster("b")} +
              placed("web", {"a"}));
  EXPECT_THAT(moves_in(bed, 9), IsEmpty());
  EXPECT_THAT(moves_in(bed, 1), ElementsAre("web a>b"));
}

TEST(Mover, LeavesProtectedPlacementsAlone) {
  const Objects fleet{drain_with("minClusters: 2"), cluster("a"), cluster("b"), cluster("c")};
  const Objects pair = placed("web", {"a", "b"});
  const std::pair<const char*, Object> cases[] = {
      {"it selects all", placement("web")},
      {"it has too few clusters", placement("web", pick(1))},
      {"it holds",
       edited(pair[0], "metadata: {annotations: {placement.berth/requests: nonsense}}")},
      {"another scheduler has it",
       edited(pair[0],
              fmt::format("metadata: {{annotations: {{{}: 'true'}}}}", kDisableAnnotation))},
  };
  for (const auto& [name, edit] : cases) {
    SCOPED_TRACE(name);
    TestBed bed(fleet + pair + placed("movable", {"a", "b"}));
    bed.apply(edit);
    bed.apply({draining("a"), draining("b")});
    EXPECT_THAT(moves_in(bed, 5), ElementsAre("movable a>c"));
  }
}

TEST(Mover, AStrategyServesOnlyThePlacementsInItsScope) {
  const std::pair<const char*, Names> cases[] = {
      {"namespaces: {include: [shop]}", {"till a>b"}},
      {"namespaces: {exclude: [shop]}", {"api a>b", "web a>b"}},
      {"labelSelector: {matchLabels: {tier: front}}", {"web a>b"}},
  };
  for (const auto& [scope, moves] : cases) {
    SCOPED_TRACE(scope);
    TestBed bed(Objects{rebalancing(fmt::format("DrainTainted: {{config: {{{}}}}}", scope)),
                        cluster("a"), cluster("b"), binding("shop/global")} +
                placed("api", {"a"}) + placed("web", {"a"}, {}, "", {{"tier", "front"}}) +
                placed("shop/till", {"a"}));
    bed.apply(draining("a"));
    EXPECT_EQ(moves_in(bed, 5), moves);
  }
}

TEST(Mover, PausesWhileMuchOfTheFleetIsUnavailable) {
  TestBed bed(Objects{drain_with("pauseWhenUnavailablePercent: 20"), cluster("a"), cluster("b")} +
              numbered_clusters(8) + placed("web", {"a"}));
  bed.apply({draining("a"), cluster(numbered(0)).taint(std::string(kUnreachableTaint)),
             cluster(numbered(1)).taint(std::string(kUnreachableTaint)),
             cluster(numbered(2)).taint(std::string(kUnavailableTaint))});
  EXPECT_THAT(moves_in(bed, 5), IsEmpty());
  bed.apply({cluster(numbered(0)), cluster(numbered(1))});
  EXPECT_THAT(moves_in(bed, 1), ElementsAre("web a>b"));
}

TEST(Mover, DescheduleStrategiesGetTheBudgetFirst) {
  TestBed bed(Objects{rebalancing("DrainTainted: {}, ResourceFit: {}, RelieveOverloaded: {config: "
                                  "{thresholds: {cpu: 50}, targetThresholds: {cpu: 60}}}",
                                  "limits: {total: 1}"),
                      with_cpus("a"), with_cpus("b")} +
              placed("early", {"a"}, asking_cpus(4)) + placed("earlier", {"a"}, asking_cpus(4)) +
              placed("late", {"b"}, asking_cpus(5)));
  bed.apply(
      {with_cpus("b").taint("maintenance", TaintEffect::kNoSelectIfNew), with_cpus("c", 100)});
  EXPECT_THAT(moves_in(bed, 5), ElementsAre("late b>c"));
}

}  // namespace
}  // namespace berth::testing
