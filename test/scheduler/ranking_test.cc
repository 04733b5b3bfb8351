#include "plugins/testing/fakes.h"
#include "test/scheduler/specs.h"

namespace berth::testing {
namespace {

TEST(Prioritizers, ScoreAsOcmDoes) {
  TestBed bed({cluster("a").allocatable("cpu", "8"), cluster("b").allocatable("cpu", "7500m"),
               cluster("c").allocatable("cpu", "1"), cluster("d"), page("x", 1, {"a", "b"}),
               page("y", 1, {"a"}), page("z", 1, {"a"}), score("a", "usage", {{"cpu", -7}}),
               score("b", "usage", {{"cpu", 50}}, kNoon - 1s),
               score("c", "usage", {{"cpu", 50}}, kNoon)});
  const std::pair<std::string, std::array<int64_t, 4>> cases[] = {
      {ranked_by(built_in("Balance")), {-100, 32, 100, 100}},
      {ranked_by(built_in("ResourceAllocatableCPU", -2)), {-200, -170, 200, 0}},
      {ranked_by(cpu_score() + "," + cpu_score(2)), {-21, 0, 150, 0}},
      {ranked_by(built_in("Steady", 5) + "," + built_in("Steady", 2) + "," +
                 built_in("Nonsense", 0)),
       {200, 200, 200, 200}},
      {ranked_by(built_in("Steady", 0), "Additive"), {-100, 32, 100, 100}},
  };
  for (const auto& [spec, want] : cases) {
    bed.apply(placement("web", spec));
    EXPECT_THAT(bed.totals("web"), ElementsAre(Pair("a", want[0]), Pair("b", want[1]),
                                               Pair("c", want[2]), Pair("d", want[3])))
        << spec;
  }
}

TEST(Framework, ClampsScoresBeforeItWeighsThem) {
  const TestBed bed(
      {cluster("a"), cluster("b"), cluster("c"), placement("web", pick(1))},
      {fixed_prioritizer("Wild", {{"a", INT32_MAX}, {"b", -101}, {"c", kNoScore}}, 10),
       true_filter()});
  EXPECT_THAT(bed.totals("web"), ElementsAre(Pair("a", 1000), Pair("b", -1000), Pair("c", 0)));
}

TEST(Framework, RefusesANameThatIsTaken) {
  EXPECT_EQ(Registry::of({true_filter("X"), false_filter("X")}).error().message,
            "the plugin \"X\" is registered twice");
}

TEST(Framework, LetsAPickerFillVacancies) {
  const TestBed bed(
      {cluster("a"), cluster("b"), cluster("c"), placement("web", pick(1))},
      {contrary_picker(), match_filter("NotC", [](const Cluster& c) { return c.name() != "c"; })});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
}

TEST(Balance, SteersNewPicksAndEvictsNothing) {
  TestBed bed({cluster("a").label("gpu", "x"), cluster("b"), placement("one", pick(1)),
               placement("two", pick(1))});
  EXPECT_THAT(bed.clusters("one"), ElementsAre("a"));
  EXPECT_THAT(bed.clusters("two"), ElementsAre("b"));
  bed.apply({placement("training", with_labels("gpu: x")), cluster("c")});
  bed.restart();
  EXPECT_THAT(bed.clusters("one"), ElementsAre("a"));
}

TEST(AddOn, FollowsValuesAndLifetimes) {
  TestBed bed({cluster("a"), cluster("b"), score("a", "usage", {{"cpu", 10}}),
               score("b", "usage", {{"cpu", 90}}),
               placement("web", pick(1, ranked_by(cpu_score())))});
  bed.apply(score("b", "usage", {{"cpu", 90}}, kNoon + 5s));
  EXPECT_EQ(bed.steps(), 0);
  bed.advance(5s);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
  bed.advance(1us);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
  bed.apply(score("b", "usage", {{"cpu", 90}}, kNoon + 1h));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
}

TEST(SortBy, OrdersBeforeGroupsAreCutAndLimitsTheRateOfScores) {
  TestBed bed({cluster("a"), cluster("b"), cluster("c"), score("b", "usage", {{"cpu", 50}}),
               score("c", "usage", {{"cpu", 90}}),
               placement("web", "sortBy: Score\nscoreRateLimit: 30s\n" + ranked_by(cpu_score()) +
                                    "\n" + grouped("clustersPerDecisionGroup: 2"))});
  EXPECT_THAT(bed.pages("web"), ElementsAre("0 : c=90 b=50", "1 : a=0"));
  bed.advance(10s);
  bed.apply(score("a", "usage", {{"cpu", 99}}));
  EXPECT_EQ(bed.writes(), 0);
  bed.restart();
  EXPECT_EQ(bed.writes(), 0);
  bed.advance(20s);
  EXPECT_THAT(bed.pages("web"), ElementsAre("0 : a=99 c=90", "1 : b=50"));
  EXPECT_EQ(bed.status("web").last_score_update, kNoon + 30s);
  bed.apply({score("b", "usage", {{"cpu", 100}}), cluster("c").taint("k")});
  EXPECT_THAT(bed.pages("web"), ElementsAre("0 : b=100 a=99"))
      << "a change of membership does not wait";
}

TEST(Groups, AreNamedFirstAndCutBySize) {
  TestBed bed(
      {cluster("a"), cluster("b").label("ring", "x"), cluster("c"), cluster("d"), cluster("e")});
  const std::string named =
      "decisionGroups: [{groupName: none, groupClusterSelector: {labelSelector: {matchLabels: {a: "
      "b}}}}, "
      "{groupName: canary, groupClusterSelector: {labelSelector: {matchLabels: {ring: x}}}}]";
  bed.apply(placement("web", grouped("clustersPerDecisionGroup: 50%, " + named)));
  EXPECT_THAT(bed.pages("web"), ElementsAre("0 canary: b", "1 : a c d", "2 : e"));
  EXPECT_EQ(bed.status("web").groups[1], (GroupStatus{1, "", {"web-decision-2"}, 3}));
  bed.apply(placement("web"));
  EXPECT_THAT(bed.pages("web"), ElementsAre("0 : a b c d e"));
  EXPECT_THAT(bed.changes(), IsEmpty());
}

TEST(Pages, AJoinWritesOnePageUnlessTheyMustBeCanonical) {
  for (const bool canonical : {false, true}) {
    TestBed bed(numbered_clusters(250), builtin_registry(), {.canonical_pages = canonical});
    bed.apply(placement("web"));
    bed.apply(cluster("a"));
    EXPECT_THAT(bed.pages("web")[canonical ? 0 : 2], ::testing::StartsWith("0 : a m-"));
    if (!canonical) {
      EXPECT_EQ(bed.writes(), 2) << "the page and the status";
    }
  }
}

}  // namespace
}  // namespace berth::testing
