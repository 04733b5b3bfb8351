#include "test/rebalancing/rebalancing.h"

namespace berth::testing {
namespace {

using ::testing::EndsWith;

// So many placements of one CPU each, named after the cluster.
Objects filled(const std::string& name, int count) {
  Objects objects;
  for (int i = 0; i < count; ++i)
    objects = objects + placed(fmt::format("{}{}", name, i), {name}, asking_cpus(1));
  return objects;
}

// How many decisions each cluster has.
std::map<std::string, int> census(const TestBed& bed) {
  std::map<std::string, int> counts;
  for (const auto& [key, placement] : bed.fleet().placements()) {
    for (const std::string& name : clusters_of(bed.fleet(), key)) ++counts[name];
  }
  return counts;
}

constexpr std::string_view kRelieve =
    "ResourceFit: {}, RelieveOverloaded: {config: {thresholds: {cpu: 30}, targetThresholds: {cpu: "
    "60}}}";

TEST(RelieveOverloaded, StopsAtTheTargetAndNothingComesBack) {
  TestBed bed(Objects{rebalancing(kRelieve), with_cpus("a"), with_cpus("b"), with_cpus("c")} +
              filled("a", 9) + placed("light", {"a"}));
  moves_in(bed, 1);
  EXPECT_EQ(census(bed)["a"], 7);
  EXPECT_THAT(bed.clusters("light"), ElementsAre("a"));
  EXPECT_THAT(moves_in(bed, 60), IsEmpty());
}

TEST(RelieveOverloaded, FillsADestinationOnlyWhileItIsUnderTheThresholds) {
  TestBed bed(Objects{rebalancing(kRelieve), with_cpus("a"), with_cpus("b"), with_cpus("c"),
                      cluster("unknown")} +
              filled("a", 10) + filled("b", 1) + filled("c", 3));
  moves_in(bed, 30);
  EXPECT_THAT(census(bed), ElementsAre(Pair("a", 8), Pair("b", 3), Pair("c", 3)));
}

TEST(RelieveOverloaded, NoStrategyPushesAClusterOverTheTarget) {
  TestBed bed(Objects{rebalancing(fmt::format("{}, DrainTainted: {{}}", kRelieve)),
                      with_cpus("a").taint("maintenance", TaintEffect::kNoSelectIfNew),
                      with_cpus("b")} +
              filled("b", 4) + placed("large", {"a"}, asking_cpus(3)) +
              placed("small", {"a"}, asking_cpus(2)));
  moves_in(bed, 30);
  EXPECT_THAT(bed.clusters("large"), ElementsAre("a"));
  EXPECT_THAT(bed.clusters("small"), ElementsAre("b"));
}

TEST(RelieveOverloaded, MeasuresAgainstTheOvercommittedLimit) {
  TestBed bed(
      Objects{
          rebalancing("ResourceFit: {config: {overcommit: {cpu: 2}}}, RelieveOverloaded: {config: "
                      "{thresholds: {cpu: 30}, targetThresholds: {cpu: 50}}}"),
          with_cpus("a"), with_cpus("b")} +
      filled("a", 12));
  moves_in(bed, 30);
  EXPECT_THAT(census(bed), ElementsAre(Pair("a", 10), Pair("b", 2)));
}

TEST(RelieveOverloaded, GoesByScoresThatAreCurrent) {
  const Object config = rebalancing(
      "RelieveOverloaded: {config: {score: {resourceName: usage}, thresholds: {cpu: 30}, "
      "targetThresholds: {cpu: 60}}}");
  const auto usage = [](const char* name, int percent, WallTime until = kNever) {
    return score(name, "usage", {{"cpu", percent}}, until);
  };
  TestBed bed(Objects{config, cluster("a"), cluster("b"), cluster("c"), cluster("d"),
                      usage("a", 90), usage("c", 10, kNoon - 1s), usage("d", 30)} +
              placed("web", {"a"}));
  EXPECT_THAT(moves_in(bed, 3), IsEmpty());
  bed.apply({usage("a", 90, kNoon), usage("d", 29)});
  EXPECT_THAT(moves_in(bed, 3), IsEmpty());
  bed.apply(usage("a", 61));
  EXPECT_THAT(moves_in(bed, 3), ElementsAre("web a>d"));
}

constexpr std::string_view kConsolidate =
    "Balance: {enable: false}, ResourceFit: {}, Consolidate: {config: {thresholds: {cpu: 40}}}";

TEST(Consolidate, EmptiesUnderusedClustersIntoFullerOnes) {
  TestBed bed(Objects{rebalancing(kConsolidate), with_cpus("a"), with_cpus("b"), with_cpus("c"),
                      with_cpus("d"), with_cpus("e")} +
              filled("b", 1) + filled("c", 2) + filled("d", 5) + placed("light", {"a"}));
  moves_in(bed, 10);
  EXPECT_THAT(census(bed), ElementsAre(Pair("d", 9)));
  EXPECT_THAT(moves_in(bed, 30), IsEmpty());
}

TEST(Consolidate, TwoEqualClustersMergeAndNeverSwap) {
  TestBed bed(Objects{rebalancing(kConsolidate), with_cpus("a"), with_cpus("b")} + filled("a", 1) +
              filled("b", 1));
  moves_in(bed, 1);
  EXPECT_THAT(census(bed), ElementsAre(Pair("a", 2)));
  EXPECT_THAT(moves_in(bed, 30), IsEmpty());
}

TEST(Consolidate, MovesNothingUnlessEverythingCanLeave) {
  const Objects fleet =
      Objects{rebalancing(kConsolidate), with_cpus("a").label("name", "a"), with_cpus("b")} +
      filled("a", 2);
  for (const Objects& obstacle :
       {filled("b", 9), filled("b", 5) + placed("pinned", {"a"}, {}, with_labels("name: a"))}) {
    TestBed bed(fleet + obstacle);
    moves_in(bed, 10);
    EXPECT_THAT(bed.clusters("a0"), ElementsAre("a"));
    EXPECT_THAT(bed.clusters("a1"), ElementsAre("a"));
  }
}

TEST(Consolidate, SendsADrainStraightToTheFullerCluster) {
  TestBed bed(Objects{rebalancing(fmt::format("{}, DrainTainted: {{}}", kConsolidate)),
                      with_cpus("a"), with_cpus("b"), with_cpus("c")} +
              filled("a", 5) + filled("c", 4));
  bed.apply(with_cpus("a").taint("maintenance", TaintEffect::kNoSelectIfNew));
  EXPECT_THAT(moves_in(bed, 30), AllOf(SizeIs(5), ::testing::Each(EndsWith("a>c"))));
}

TEST(Consolidate, GivesWayToFailBack) {
  TestBed bed(
      Objects{rebalancing(fmt::format("{}, ClusterAffinity: {{}}, FailBack: {{}}", kConsolidate)),
              with_cpus("a").label("site", "main"), with_cpus("b")} +
      filled("b", 5) +
      placed("web", {"b"},
             {{"requests", "{cpu: 1}"},
              {"affinity", "preferred: [{labelSelector: {matchLabels: {site: main}}}]"}}));
  EXPECT_THAT(moves_in(bed, 60), ElementsAre("web b>a"));
}

Objects owned_by(std::string_view owner, Objects objects) {
  objects[0] = edited(objects[0], fmt::format("metadata: {{ownerReferences: [{{apiVersion: v1, "
                                              "kind: Shop, name: {}, controller: true}}]}}",
                                              owner));
  return objects;
}

TEST(SeparateSiblings, GivesEachClusterAnEvenShareOfAnOwnersPlacements) {
  Objects objects{rebalancing("SeparateSiblings: {}"), cluster("a")};
  for (int i = 0; i < 5; ++i)
    objects = objects + owned_by("one", placed(fmt::format("shard-{}", i), {"a"}));
  TestBed bed(objects);
  bed.apply(
      {cluster("b"), cluster("c"), cluster("down").taint("down"), cluster("gone").taint("down")});
  EXPECT_THAT(moves_in(bed, 30), SizeIs(3));
  EXPECT_THAT(census(bed), ElementsAre(Pair("a", 2), Pair("b", 2), Pair("c", 1)));
}

TEST(SeparateSiblings, PartsAGangAndLeavesStrangersTogether) {
  const Strings gang{{"gang", "{name: shop, size: 2}"}};
  TestBed bed(Objects{rebalancing("Gang: {}, SeparateSiblings: {}"), cluster("a"),
                      binding("other/global")} +
              placed("cart", {"a"}, gang) + placed("till", {"a"}, gang) +
              placed("other/cart", {"a"}, gang) + owned_by("one", placed("x", {"a"})) +
              owned_by("two", placed("y", {"a"})) + placed("z", {"a"}));
  bed.apply(cluster("b"));
  EXPECT_THAT(moves_in(bed, 30), SizeIs(1));
  EXPECT_NE(bed.clusters("cart"), bed.clusters("till"));
}

TEST(SeparateSiblings, LetsADrainStackThemIfNothingElseIsLeft) {
  TestBed bed(Objects{rebalancing("DrainTainted: {}, SeparateSiblings: {}"), cluster("a"),
                      cluster("b"), cluster("c")} +
              owned_by("one", placed("x", {"a", "c"})) + owned_by("one", placed("y", {"b"})));
  bed.apply(draining("a"));
  EXPECT_THAT(moves_in(bed, 30), ElementsAre("x a>b"));
}

// "e1a" is in the region "e" and the zone "1".
ClusterBuilder sited(const std::string& name) {
  return cluster(name).label("region", name.substr(0, 1)).label("zone", name.substr(1, 1));
}

Objects all_sited(const Names& names) {
  Objects objects;
  for (const std::string& name : names) objects.push_back(sited(name));
  return objects;
}

std::string over(std::string_view key, std::string_view when = "ScheduleAnyway", int max_skew = 1) {
  return fmt::format(
      "{{topologyKey: {}, topologyKeyType: Label, whenUnsatisfiable: {}, maxSkew: {}}},", key, when,
      max_skew);
}

std::string spread_by(std::string_view constraints) {
  return fmt::format("spreadPolicy: {{spreadConstraints: [{}]}}", constraints);
}

// The placement is settled on its clusters before the others come.
TestBed skewed(std::string_view plugins, const Names& held, std::string_view constraints,
               const Names& others, const Strings& annotations = {}) {
  TestBed bed(Objects{rebalancing(plugins)} + all_sited(held) +
              placed("web", held, annotations, spread_by(constraints)));
  bed.apply(all_sited(others));
  return bed;
}

TEST(RestoreSpread, MakesTheFewestMovesThatEndTheSkew) {
  const struct {
    const char* name;
    std::string constraints;
    Names held;
    Names others;
    Names moves;
  } cases[] = {
      {"a region returns",
       over("region"),
       {"e1a", "e1b", "e1c", "e1d"},
       {"w1a", "w1b", "w1c"},
       {"web e1a>w1a", "web e1b>w1b"}},
      {"a hard constraint",
       over("region", "DoNotSchedule"),
       {"e1a", "e1b"},
       {"w1a"},
       {"web e1a>w1a"}},
      {"within maxSkew", over("region", "ScheduleAnyway", 2), {"e1a", "e1b"}, {"w1a"}, {}},
      {"only as far as maxSkew",
       over("region", "ScheduleAnyway", 2),
       {"e1a", "e1b", "e1c", "e1d"},
       {"w1a", "w1b"},
       {"web e1a>w1a"}},
      {"two tie for fullest",
       over("region"),
       {"e1a", "e1b", "w1a", "w1b"},
       {"n1a", "s1a"},
       {"web e1a>n1a", "web w1a>s1a"}},
      {"the emptiest is used up", over("region"), {"e1a", "e1b", "e1c", "w1a"}, {"e1d"}, {}},
      {"zones compare within a region",
       over("region") + over("zone"),
       {"e1a", "e1b", "w2a", "w2b"},
       {"e3a"},
       {"web e1a>e3a"}},
      {"the fullest zone gives",
       over("region") + over("zone"),
       {"e1a", "e2a", "e2b"},
       {"w1a"},
       {"web e2a>w1a"}},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.name);
    TestBed bed = skewed("RestoreSpread: {}", row.held, row.constraints, row.others);
    EXPECT_EQ(moves_in(bed, 15), row.moves);
  }
}

TEST(RestoreSpread, LeavesSoftConstraintsAloneOnRequest) {
  TestBed bed = skewed("RestoreSpread: {config: {includeSoft: false}}", {"e1a", "e1b"},
                       over("region") + over("zone", "DoNotSchedule"), {"w1a"});
  EXPECT_THAT(moves_in(bed, 10), IsEmpty());
  bed.apply(sited("e2a"));
  EXPECT_THAT(moves_in(bed, 10), SizeIs(1));
}

TEST(RestoreSpread, ADomainWithNoFeasibleClusterDoesNotCount) {
  TestBed bed = skewed("RestoreSpread: {}", {"e1a", "e1b", "n1a"}, over("region"), {"n1b"});
  bed.apply(sited("w1a").taint("down"));
  EXPECT_THAT(moves_in(bed, 10), IsEmpty());
}

TEST(RestoreSpread, MovesOffAClusterThatLacksTheKeyOfAHardConstraint) {
  for (const std::string when : {"DoNotSchedule", "ScheduleAnyway"}) {
    TestBed bed = skewed("RestoreSpread: {}", {"e1a"}, over("region", when), {"w1a"});
    bed.apply(cluster("e1a"));
    EXPECT_EQ(moves_in(bed, 10), when == "DoNotSchedule" ? Names{"web e1a>w1a"} : Names());
  }
}

TEST(RestoreSpread, FailBackGoesOnlyAsFarAsTheSpreadAllows) {
  const Strings east_then_north{{"affinity",
                                 "preferred: [{labelSelector: {matchLabels: {region: e}}}, "
                                 "{labelSelector: {matchLabels: {region: n}}}]"}};
  // Taking the last one from the west would skew the east, though it went to the north.
  TestBed bed = skewed("ClusterAffinity: {}, FailBack: {}, RestoreSpread: {}",
                       {"e1a", "e1b", "e1c", "n1a", "w1a"}, over("region", "ScheduleAnyway", 2),
                       {"e1d", "n1b", "w1b"}, east_then_north);
  EXPECT_THAT(moves_in(bed, 60), IsEmpty());
}

TEST(RestoreSpread, LetsADrainBreakASoftSpreadIfNothingElseIsLeft) {
  for (const TaintEffect effect : {TaintEffect::kNoSelectIfNew, TaintEffect::kPreferNoSelect}) {
    TestBed bed = skewed("DrainTainted: {config: {includePreferNoSelect: true}}, RestoreSpread: {}",
                         {"e1a", "w1a"}, over("region"), {"e1b"});
    bed.apply(sited("w1a").taint("maintenance", effect));
    EXPECT_THAT(moves_in(bed, 30), ElementsAre("web w1a>e1b"));
  }
}

}  // namespace
}  // namespace berth::testing
