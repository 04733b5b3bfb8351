#include "test/profiles/profiles.h"

namespace berth::testing {
namespace {

TestBed zoned_bed(std::string_view plugins) {
  return TestBed({cluster("east-1").label("zone", "east"), cluster("east-2").label("zone", "east"),
                  cluster("west-1").label("zone", "west"), cluster("west-2").label("zone", "west"),
                  managed(plugins)});
}

std::string rule(std::string_view kind, std::string_view topology = "topologyKey: zone") {
  return fmt::format("{{{}: {{placementSelector: {{matchLabels: {{app: db}}}}, {}}}}}", kind,
                     topology);
}

TEST(ClusterName, KeepsWhatIsListedOrMatchesAndFollowsNewClusters) {
  TestBed bed = zoned_bed("ClusterName: {}");
  bed.apply(asking("web", "{}", {{"affinity", "{names: [east-1], regex: '^west-[2-9]$'}"}}));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("east-1", "west-2"));
  bed.remove(Kind::kCluster, "west-2");
  bed.apply({cluster("north-1"), cluster("west-3")});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("east-1", "west-3"));
  bed.apply(asking("web", "{}", {{"affinity", "{regex: '('}"}}));
  EXPECT_THAT(hold_cause(bed, "web"), HasSubstr("affinity.regex"));
}

TEST(ClusterAffinity, OutweighsBalance) {
  TestBed bed = zoned_bed("ClusterAffinity: {}");
  bed.apply(placement("crowd", with_labels("zone: west")));
  bed.apply(asking("web", pick(3),
                   {{"affinity", "{preferred: [{labelSelector: {matchLabels: {zone: west}}}]}"}}));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("east-1", "west-1", "west-2"));
}

TEST(PlacementAffinity, WaitsForItsCompanionAndJoinsItsZone) {
  TestBed bed = zoned_bed("PlacementAffinity: {}");
  bed.apply(asking("web", pick(4), {{"affinity", rule("with")}}));
  EXPECT_THAT(cause(bed, "web"),
              HasSubstr("no placement that affinity.with selects has a cluster yet"));
  bed.apply(asking("db", pick(1, with_labels("zone: west")), {}, {{"app", "db"}}));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("west-1", "west-2"));
  bed.remove(Kind::kPlacement, "db");
  EXPECT_THAT(bed.clusters("web"), ElementsAre("west-1", "west-2"));
}

TEST(PlacementAffinity, ApartBindsBothSidesWithinTheNamespaceOnly) {
  TestBed bed = zoned_bed("PlacementAffinity: {}");
  bed.apply(asking("web", pick(1), {{"affinity", rule("apartFrom")}}));
  bed.apply({asking("db", "{}", {}, {{"app", "db"}}), binding("app-2/global"),
             asking("app-2/db", "{}", {}, {{"app", "db"}})});
  EXPECT_THAT(bed.clusters("db"), ElementsAre("west-1", "west-2"));
  EXPECT_EQ(bed.clusters("app-2/db").size(), 4);
  bed.apply(asking("web", pick(1), {{"affinity", rule("apartFrom", "")}}));
  EXPECT_THAT(bed.clusters("db"), ElementsAre("east-2", "west-1", "west-2"));
}

TEST(PlacementAffinity, NeverPreemptsItsOwnCompanion) {
  TestBed bed({sized("a", 4), managed("PlacementAffinity: {}, ResourceFit: {}, Preemption: {}"),
               asking("db", pick(1), {{"requests", "{cpu: 4}"}}, {{"app", "db"}})});
  bed.apply(asking(
      "web", pick(1),
      {{"affinity", rule("with", "")}, {"requests", "{cpu: 4}"}, {"priority-class", "critical"}}));
  EXPECT_THAT(bed.changes(), IsEmpty());
}

TEST(StableRandom, ScattersTiesOverTheWholeAlphabetTheSameWayEachTime) {
  std::vector<Object> objects = numbered_clusters(200);
  objects.push_back(managed("StableRandom: {}, Balance: {enable: false}"));
  for (int i = 0; i < 40; ++i) objects.push_back(placement(fmt::format("p{}", i), pick(1)));
  const TestBed bed(objects);
  std::ranges::reverse(objects);
  const TestBed again(objects);
  size_t in_second_half = 0;
  for (const auto& [key, placement] : bed.fleet().placements()) {
    EXPECT_EQ(bed.clusters(key.name), again.clusters(key.name));
    in_second_half += bed.clusters(key.name).at(0) >= numbered(100) ? 1 : 0;
  }
  EXPECT_THAT(in_second_half, ::testing::AllOf(::testing::Gt(10), ::testing::Lt(30)));
}

}  // namespace
}  // namespace berth::testing
