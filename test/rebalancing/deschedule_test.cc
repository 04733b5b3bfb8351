#include "test/rebalancing/rebalancing.h"

namespace berth::testing {
namespace {

using enum TaintEffect;

TEST(DrainTainted, MovesOffTheTaintsThatItIsToldTo) {
  const struct {
    const char* config;
    const char* effect;
    bool moves;
  } cases[] = {
      {"", "NoSelectIfNew", true},
      {"includedTaints: [upgrade]", "NoSelectIfNew", true},
      {"includedTaints: [upgrade=now]", "NoSelectIfNew", true},
      {"includedTaints: [upgrade=later, other]", "NoSelectIfNew", false},
      {"excludedTaints: [upgrade]", "NoSelectIfNew", false},
      {"excludedTaints: [upgrade=later]", "NoSelectIfNew", true},
      {"", "PreferNoSelect", false},
      {"includePreferNoSelect: true", "PreferNoSelect", true},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(fmt::format("{} {}", row.config, row.effect));
    const Object tainted = edited(
        cluster("a"),
        fmt::format("spec: {{taints: [{{key: upgrade, value: now, effect: {}}}]}}", row.effect));
    TestBed bed(Objects{rebalancing(fmt::format("DrainTainted: {{config: {{{}}}}}", row.config)),
                        tainted, cluster("b")} +
                placed("web", {"a"}));
    moves_in(bed, 2);
    EXPECT_THAT(bed.clusters("web"), ElementsAre(row.moves ? "b" : "a"));
  }
}

TEST(DrainTainted, NamesItselfAndTheTaint) {
  TestBed bed(Objects{rebalancing("DrainTainted: {}"), cluster("a"), cluster("b")} +
              placed("web", {"a"}));
  bed.apply(draining("a"));
  bed.advance(1min);
  EXPECT_THAT(bed.changes(),
              Contains(AllOf(HasSubstr("app/web -a"), HasSubstr("DrainTainted"),
                             HasSubstr("taint maintenance:NoSelectIfNew, not tolerated"))));
}

TEST(DrainTainted, WaitsForATolerationToRunOut) {
  TestBed bed(
      Objects{rebalancing("DrainTainted: {}"), draining("a"), cluster("b")} +
      placed("brief", {"a"}, {},
             "tolerations: [{key: maintenance, operator: Exists, tolerationSeconds: 300}]") +
      placed("always", {"a"}, {}, "tolerations: [{key: maintenance, operator: Exists}]"));
  EXPECT_THAT(moves_in(bed, 4), IsEmpty());
  EXPECT_THAT(moves_in(bed, 1), ElementsAre("brief a>b"));
  EXPECT_THAT(moves_in(bed, 30), IsEmpty());
}

TEST(DrainTainted, DoesNotMoveToAClusterThatItWouldDrainToo) {
  TestBed bed(Objects{rebalancing("DrainTainted: {config: {includePreferNoSelect: true}}"),
                      draining("a"), cluster("b").taint("old", kPreferNoSelect)} +
              placed("web", {"a"}));
  EXPECT_THAT(moves_in(bed, 5), IsEmpty());
  bed.apply(cluster("c"));
  EXPECT_THAT(moves_in(bed, 5), ElementsAre("web a>c"));
}

constexpr std::string_view kFailBack = "ClusterAffinity: {}, FailBack: {config: {stableFor: 5m}}";

ClusterBuilder in_tier(std::string name, int tier) {
  return cluster(std::move(name)).label("tier", std::to_string(tier));
}

Strings preferring_tiers() {
  return {{"affinity",
           "preferred: [{labelSelector: {matchLabels: {tier: '1'}}}, {labelSelector: {matchLabels: "
           "{tier: '2'}}}]"}};
}

// The placement is on "b", and the preferred "a" is down.
TestBed failed_over() {
  return TestBed(Objects{rebalancing(kFailBack), in_tier("a", 1).taint("down"), in_tier("b", 2)} +
                 placed("web", {"b"}, preferring_tiers()));
}

TEST(FailBack, ReturnsOnceThePreferredClusterHasBeenFitLongEnough) {
  TestBed bed = failed_over();
  EXPECT_THAT(moves_in(bed, 10), IsEmpty());
  bed.apply(in_tier("a", 1));
  EXPECT_THAT(moves_in(bed, 5), IsEmpty());  // The first pass starts the wait.
  EXPECT_THAT(moves_in(bed, 1), ElementsAre("web b>a"));
  EXPECT_THAT(moves_in(bed, 30), IsEmpty());
}

TEST(FailBack, TheWaitSurvivesARestart) {
  TestBed bed = failed_over();
  bed.apply(in_tier("a", 1));
  EXPECT_THAT(moves_in(bed, 4), IsEmpty());
  bed.restart();
  EXPECT_THAT(moves_in(bed, 2), ElementsAre("web b>a"));
}

TEST(FailBack, TroubleBetweenTwoPassesRestartsTheWait) {
  const Object edited_spec = edited(in_tier("a", 1), "metadata: {generation: 3}");
  const Object lost_contact =
      in_tier("a", 1).condition(std::string(kAvailableCondition), true, kNoon + 4min + 1s);
  for (const Object& recovered : {edited_spec, lost_contact}) {
    TestBed bed = failed_over();
    bed.apply(in_tier("a", 1));
    EXPECT_THAT(moves_in(bed, 4), IsEmpty());
    bed.apply(recovered);
    EXPECT_THAT(moves_in(bed, 5), IsEmpty());
    EXPECT_THAT(moves_in(bed, 1), ElementsAre("web b>a"));
  }
}

TEST(FailBack, MovesTheWorstPlacedDecisionToTheBestTier) {
  TestBed bed(Objects{rebalancing(kFailBack), in_tier("top", 1), in_tier("b", 2), in_tier("c", 2),
                      cluster("z")} +
              placed("web", {"b", "z"}, preferring_tiers()));
  EXPECT_THAT(moves_in(bed, 30), ElementsAre("web z>top"));
}

TEST(FailBack, ADrainMayStillLeaveThePreferredTier) {
  TestBed bed(
      Objects{rebalancing(fmt::format(
                  "{}, DrainTainted: {{config: {{includePreferNoSelect: true}}}}", kFailBack)),
              in_tier("a", 1).taint("old", kPreferNoSelect), cluster("b"), in_tier("c", 2)} +
      placed("web", {"a"}, preferring_tiers()));
  EXPECT_THAT(moves_in(bed, 30), ElementsAre("web a>c"));
}

TEST(FailBack, DoesNotReturnToALastResort) {
  TestBed bed = failed_over();
  bed.apply(in_tier("a", 1).taint("old", kPreferNoSelect));
  EXPECT_THAT(moves_in(bed, 30), IsEmpty());
}

TEST(FailBack, AHardSpreadDoesNotLeaveADrainStuck) {
  TestBed bed(Objects{rebalancing(fmt::format("{}, DrainTainted: {{}}", kFailBack)),
                      in_tier("a", 1), in_tier("b", 1),
                      in_tier("c", 2).taint("maintenance", kNoSelectIfNew), in_tier("d", 2)} +
              placed("web", {"a", "c"}, preferring_tiers(),
                     "spreadPolicy: {spreadConstraints: [{topologyKey: tier, topologyKeyType: "
                     "Label, whenUnsatisfiable: DoNotSchedule}]}"));
  EXPECT_THAT(moves_in(bed, 30), ElementsAre("web c>d"));
}

constexpr std::string_view kAntiAffinity =
    "PlacementAffinity: {}, EnforceAntiAffinity: {}, Preemption: {}, ResourceFit: {}";

Strings apart_from_db(std::string_view topology = "") {
  return {
      {"affinity", fmt::format("apartFrom: {{placementSelector: {{matchLabels: {{app: db}}}}, {}}}",
                               topology)}};
}

TEST(EnforceAntiAffinity, MovesOneOfTwoEquals) {
  TestBed bed(Objects{rebalancing(kAntiAffinity), cluster("a")} +
              placed("db-1", {"a"}, apart_from_db(), "", {{"app", "db"}}) +
              placed("db-2", {"a"}, apart_from_db(), "", {{"app", "db"}}));
  bed.apply({cluster("b"), cluster("c")});
  EXPECT_THAT(moves_in(bed, 30), SizeIs(1));
  EXPECT_NE(bed.clusters("db-1"), bed.clusters("db-2"));
}

TEST(EnforceAntiAffinity, MovesTheLowerPriorityEvenIfTheRuleIsTheOthers) {
  Strings important = apart_from_db();
  important["priority-class"] = "high";
  TestBed bed(Objects{rebalancing(kAntiAffinity), cluster("a")} + placed("api", {"a"}, important) +
              placed("db", {"a"}, {}, "", {{"app", "db"}}));
  bed.apply(cluster("b"));
  EXPECT_THAT(moves_in(bed, 30), ElementsAre("db a>b"));
}

TEST(EnforceAntiAffinity, FollowsAChangeOfTopology) {
  const auto in_zone = [](const char* name, const char* zone) {
    return cluster(name).label("zone", zone);
  };
  TestBed bed(Objects{rebalancing(kAntiAffinity), in_zone("a", "1"), in_zone("b", "2"),
                      in_zone("c", "1"), in_zone("d", "3")} +
              placed("api", {"b"}, apart_from_db("topologyKey: zone")) +
              placed("db", {"a"}, {{"priority-class", "high"}}, "", {{"app", "db"}}));
  EXPECT_THAT(moves_in(bed, 5), IsEmpty());
  bed.apply(in_zone("b", "1"));
  EXPECT_THAT(moves_in(bed, 30), ElementsAre("api b>d"));
}

constexpr std::string_view kRemoveFailed =
    "RemoveFailed: {config: {conditions: [{type: DiskOk, status: 'False'}], addOns: [dns], "
    "score: {resourceName: health, scoreName: overall, below: 50}, minFailureSeconds: 180}}";

Object with_dns(std::string name, const std::string& state) {
  return cluster(std::move(name)).label("feature.open-cluster-management.io/addon-dns", state);
}

Object health_of(std::string_view name, int value, WallTime valid_until = kNever) {
  return score(name, "health", {{"overall", value}}, valid_until);
}

TEST(RemoveFailed, MovesOffAClusterThatStaysBad) {
  const struct {
    const char* name;
    Object news;
    std::optional<int> minutes;
  } cases[] = {
      {"a condition, from its transition", cluster("a").condition("DiskOk", false), 3},
      {"an unhealthy add-on, from the first pass", with_dns("a", "unhealthy"), 4},
      {"an unreachable add-on", with_dns("a", "unreachable"), 4},
      {"a low score", health_of("a", 49), 4},
      {"a good condition", cluster("a").condition("DiskOk", true), std::nullopt},
      {"an available add-on", with_dns("a", "available"), std::nullopt},
      {"a score at the threshold", health_of("a", 50), std::nullopt},
      {"a score that expires", health_of("a", 0, kNoon + 2min), std::nullopt},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.name);
    TestBed bed(Objects{rebalancing(kRemoveFailed), cluster("a"), cluster("b")} +
                placed("web", {"a"}));
    bed.apply(row.news);
    EXPECT_THAT(moves_in(bed, row.minutes.value_or(10) - 1), IsEmpty());
    EXPECT_EQ(moves_in(bed, 1), row.minutes ? Names{"web a>b"} : Names());
  }
}

TEST(RemoveFailed, ARecoveryRestartsTheWait) {
  TestBed bed(Objects{rebalancing(kRemoveFailed), with_dns("a", "unhealthy"), cluster("b")} +
              placed("web", {"a"}));
  EXPECT_THAT(moves_in(bed, 2), IsEmpty());
  bed.apply(with_dns("a", "available"));
  EXPECT_THAT(moves_in(bed, 1), IsEmpty());
  bed.apply(with_dns("a", "unhealthy"));
  EXPECT_THAT(moves_in(bed, 3), IsEmpty());
  EXPECT_THAT(moves_in(bed, 1), ElementsAre("web a>b"));
}

TEST(RemoveFailed, BarsNewPicksAtOnceAndUntilTheClusterRecovers) {
  TestBed bed({rebalancing(kRemoveFailed), cluster("a").condition("DiskOk", false),
               with_dns("b", "unhealthy"), cluster("c"), cluster("d"), health_of("c", 0),
               health_of("d", 0, kNoon + 10s), placement("web", pick(4))});
  EXPECT_THAT(bed.clusters("web"), IsEmpty());
  EXPECT_THAT(bed.condition("web", "PlacementSatisfied").message,
              HasSubstr("4 have failed a health check"));
  bed.apply(cluster("a").condition("DiskOk", true));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
  bed.apply(with_dns("b", "available"));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a", "b"));
  bed.apply(health_of("c", 90));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a", "b", "c"));
  bed.advance(11s);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a", "b", "c", "d"));
}

constexpr std::string_view kRemoveFlapping =
    "RemoveFlapping: {config: {threshold: 4, window: 30m}}";

Object available(std::string name, bool status, WallTime since = kNoon) {
  return cluster(std::move(name)).condition(std::string(kAvailableCondition), status, since);
}

// Two flips, a second apart.
void blink(TestBed& bed, const std::string& name) {
  for (const bool status : {false, true}) {
    bed.advance(1s);
    bed.apply(available(name, status, bed.now()));
  }
}

TEST(RemoveFlapping, CountsFlipsInTheWindowAndAcrossARestart) {
  TestBed bed(Objects{rebalancing(kRemoveFlapping), available("a", true), available("b", true)} +
              placed("web", {"a"}));
  blink(bed, "a");
  EXPECT_THAT(moves_in(bed, 31), IsEmpty());
  blink(bed, "a");
  EXPECT_THAT(moves_in(bed, 5), IsEmpty());
  bed.restart();
  blink(bed, "a");
  EXPECT_THAT(moves_in(bed, 1), ElementsAre("web a>b"));
}

TEST(RemoveFlapping, BarsNewPicksUntilTheOldestFlipLeavesTheWindow) {
  TestBed bed({rebalancing(kRemoveFlapping), available("a", true)});
  blink(bed, "a");
  blink(bed, "a");
  bed.apply(placement("web", pick(1)));
  EXPECT_THAT(bed.condition("web", "PlacementSatisfied").message, HasSubstr("1 is flapping"));
  bed.advance(30min - 4s);
  EXPECT_THAT(bed.clusters("web"), IsEmpty());
  bed.advance(1s);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
}

TEST(DecisionLifetime, RotatesTheOldestFirst) {
  TestBed bed(Objects{rebalancing("DecisionLifetime: {config: {maxLifetime: 10m}}",
                                  "cooldown: 1h, limits: {total: 0}"),
                      cluster("a"), cluster("b"), cluster("c"), cluster("z")} +
              placed("web", {"z"}));
  bed.advance(1min);
  bed.apply(placement("web", pick(2)));
  EXPECT_THAT(moves_in(bed, 20), IsEmpty());
  bed.apply(rebalancing("DecisionLifetime: {config: {maxLifetime: 10m}}", "cooldown: 1h"));
  Names moves = moves_in(bed, 9);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b", "c"));
  EXPECT_EQ(moves.back(), "web a>c");
}

TEST(DecisionLifetime, LeavesADecisionUntilItIsOlder) {
  TestBed bed(Objects{rebalancing("DecisionLifetime: {config: {maxLifetime: 10m}}"), cluster("a"),
                      cluster("b")} +
              placed("web", {"a"}));
  EXPECT_THAT(moves_in(bed, 10), IsEmpty());
  EXPECT_THAT(moves_in(bed, 1), ElementsAre("web a>b"));
  EXPECT_THAT(moves_in(bed, 10), IsEmpty());
  EXPECT_THAT(moves_in(bed, 1), ElementsAre("web b>a"));
}

TEST(DecisionLifetime, RotatesOnlyWhereFailBackWouldLetItStay) {
  TestBed bed(Objects{rebalancing(fmt::format(
                          "{}, DecisionLifetime: {{config: {{maxLifetime: 10m}}}}", kFailBack)),
                      in_tier("a", 1), in_tier("b", 2)} +
              placed("web", {"a"}, preferring_tiers()));
  EXPECT_THAT(moves_in(bed, 30), IsEmpty());
  bed.apply(in_tier("c", 1));
  EXPECT_THAT(moves_in(bed, 5), ElementsAre("web a>c"));
}

}  // namespace
}  // namespace berth::testing
