#include "test/scheduler/specs.h"

namespace berth::testing {
namespace {

using enum TaintEffect;

TEST(Predicates, AreOredAndTheirSelectorsAnded) {
  TestBed bed({cluster("a").label("env", "prod").claim("zone", "1"),
               cluster("b").label("env", "dev").claim("zone", "1"), cluster("c")});
  const std::pair<std::string, Names> cases[] = {
      {"{}", {"a", "b", "c"}},
      {with_labels("env: prod"), {"a"}},
      {requiring(
           "labelSelector: {matchExpressions: [{key: env, operator: NotIn, values: [prod]}]}"),
       {"b", "c"}},
      {requiring("claimSelector: {matchExpressions: [{key: zone, operator: DoesNotExist}]}"),
       {"c"}},
      {requiring("labelSelector: {matchLabels: {env: dev}}, claimSelector: {matchExpressions: "
                 "[{key: zone, operator: Exists}]}"),
       {"b"}},
      {"predicates: [{requiredClusterSelector: {labelSelector: {matchLabels: {env: dev}}}}, "
       "{requiredClusterSelector: {celSelector: {celExpressions: [\"managedCluster.metadata.name "
       "== 'c'\"]}}}]",
       {"b", "c"}},
      {with_cel("managedCluster.metadata.labels.env != 'dev'"), {"a"}},
  };
  for (const auto& [spec, want] : cases) {
    bed.apply(placement("web", spec));
    EXPECT_EQ(bed.clusters("web"), want) << spec;
  }
}

TEST(Sets, LimitWhatANamespaceMayUse) {
  TestBed bed({cluster("a").label(std::string(kClusterSetLabel), "own"),
               cluster("b").label("tier", "x"),
               edited(cluster_set("own"), "spec: {clusterSelector: null}"),
               cluster_set("tier", "{matchLabels: {tier: x}}"),
               edited(cluster_set("none"), "spec: {clusterSelector: {labelSelector: null}}"),
               placement("t/web")});
  EXPECT_EQ(bed.condition("t/web", kSatisfiedCondition).reason, "NoManagedClusterSetBindings");
  EXPECT_THAT(bed.pages("t/web"), ElementsAre("0 :"));
  bed.apply(binding("t/none"));
  EXPECT_EQ(bed.condition("t/web", kSatisfiedCondition).reason, "AllManagedClusterSetsEmpty");
  bed.apply({binding("t/own"), binding("t/tier")});
  EXPECT_THAT(bed.clusters("t/web"), ElementsAre("a", "b"));
  bed.apply(edited(cluster("a").label(std::string(kClusterSetLabel), "own"),
                   "metadata: {deletionTimestamp: '2027-01-01T00:00:00Z'}"));
  EXPECT_THAT(bed.changes(), ElementsAre("t/web -a (the cluster is being deleted)"));
  bed.apply(placement("t/web", "clusterSets: [global]"));
  EXPECT_EQ(bed.condition("t/web", kSatisfiedCondition).reason, "NoIntersection");
}

TEST(Taints, AreToleratedUntilTheLastMatchingTolerationRunsOut) {
  TestBed bed({cluster("a").taint("k"),
               placement("web",
                         "tolerations: [{key: k, tolerationSeconds: 10}, {operator: Exists, "
                         "tolerationSeconds: 60}, {key: other, operator: Exists}]")});
  bed.advance(60s - 1us);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
  bed.advance(1us);
  EXPECT_THAT(
      bed.changes(),
      ElementsAre("app/web -a (taint k:NoSelect, toleration ran out at 2027-01-01T12:01:00Z)"));
}

TEST(Taints, NoSelectIfNewSparesOnlyHeldClusters) {
  TestBed bed({cluster("a"), placement("old")});
  bed.apply({cluster("a").taint("k", kNoSelectIfNew), placement("new")});
  EXPECT_THAT(bed.clusters("old"), ElementsAre("a"));
  EXPECT_THAT(bed.clusters("new"), IsEmpty());
}

TEST(Taints, PreferNoSelectIsALastResortThatEvictsNothing) {
  const std::string by_cpu = ranked_by(cpu_score());
  TestBed bed({cluster("a").taint("k", kPreferNoSelect), cluster("b"),
               score("a", "usage", {{"cpu", 90}}), placement("web", pick(1, by_cpu)),
               placement("tolerant", pick(1, by_cpu + "\ntolerations: [{key: k}]"))});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
  EXPECT_THAT(bed.clusters("tolerant"), ElementsAre("a"));
  bed.apply({cluster("b").taint("k", kPreferNoSelect), cluster("c")});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
  bed.apply(placement("web", pick(3, by_cpu)));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a", "b", "c"));
}

TEST(Conditions, NameTheCauseAtMostOnceAMinute) {
  TestBed bed({cluster("a").label("env", "prod").taint("k"), cluster("b"), cluster("c"),
               placement("web", with_labels("env: prod"))});
  const auto message = [&] { return bed.condition("web", kSatisfiedCondition).message; };
  EXPECT_EQ(message(), "0 of 3 clusters fit: 2 fail predicates[0], 1 has the taint k");
  bed.apply(cluster("d"));
  EXPECT_EQ(bed.writes(), 0);
  bed.advance(1min);
  EXPECT_EQ(message(), "0 of 4 clusters fit: 3 fail predicates[0], 1 has the taint k");
  bed.apply(cluster("e").label("env", "prod"));
  EXPECT_EQ(bed.condition("web", kSatisfiedCondition).reason, "AllDecisionsScheduled");
}

}  // namespace
}  // namespace berth::testing
