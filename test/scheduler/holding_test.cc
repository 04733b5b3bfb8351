#include "plugins/testing/fakes.h"
#include "test/scheduler/specs.h"

namespace berth::testing {
namespace {

TEST(Hold, AMisconfigurationKeepsClustersAndGroupsAndNamesTheField) {
  std::string many = built_in("Steady");
  for (size_t i = 0; i < Pipeline::kMaxPrioritizers; ++i) many += "," + built_in("Steady");
  const std::pair<std::string, const char*> cases[] = {
      {pick(-1), "spec.numberOfClusters: -1 is negative"},
      {with_cel("managedCluster.metadata.name.startswith('a')"), "celExpressions[0]: "},
      {requiring("labelSelector: {matchExpressions: [{key: a, operator: in, values: [b]}]}"),
       "labelSelector.matchExpressions[0]: the operator \"in\""},
      {"tolerations: [{key: k, operator: Exists, value: v}]",
       "spec.tolerations[0]: the operator Exists takes no value"},
      {ranked_by(built_in("Stedy")), "did you mean \"Steady\"?"},
      {ranked_by("", "Sometimes"), "spec.prioritizerPolicy.mode"},
      {ranked_by("{scoreCoordinate: {type: AddOn}}"), "configurations[0].scoreCoordinate.addOn"},
      {ranked_by(many), "over 100 entries"},
      {grouped("clustersPerDecisionGroup: '2'"), "a number without quotes"},
  };
  for (const auto& [spec, message] : cases) {
    SCOPED_TRACE(spec);
    TestBed bed(
        {cluster("a"), cluster("b"), placement("web", grouped("clustersPerDecisionGroup: 1"))});
    bed.apply({placement("web", spec), cluster("c"), placement("other")});
    EXPECT_THAT(bed.pages("web"), ElementsAre("0 : a", "1 : b"));
    EXPECT_EQ(bed.condition("web", kMisconfiguredCondition).status, "True");
    EXPECT_THAT(bed.condition("web", kMisconfiguredCondition).message, HasSubstr(message));
    EXPECT_THAT(bed.clusters("other"), ElementsAre("a", "b", "c"));
  }
}

TEST(Hold, StillLosesWhatItMayNotUse) {
  TestBed bed({cluster("a"), cluster("b"), cluster("c"), cluster("d"),
               placement("web", grouped("clustersPerDecisionGroup: 1"))});
  bed.apply(placement("web", pick(-1, "clusterSets: [typo]")));
  bed.remove(Kind::kCluster, "a");
  bed.apply(cluster("c").taint("k"));
  EXPECT_THAT(bed.pages("web"), ElementsAre("0 : b", "1 : d"));
  bed.apply({placement("web", "tolerations: [{value: no-key}]"), cluster("d").taint("k")});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b", "d"))
      << "nobody knows what it meant to tolerate";
  bed.remove(Kind::kBinding, "global");
  EXPECT_THAT(bed.pages("web"), ElementsAre("0 :"));
}

TEST(Hold, ABrokenSetHoldsOnlyThoseWhoUseIt) {
  TestBed bed(
      {cluster("a"), cluster_set("edge"), binding("t/edge"), placement("t/web"), placement("web")});
  bed.apply({cluster_set("edge", "{matchExpressions: [{key: env, operator: In}]}"), cluster("b")});
  EXPECT_THAT(bed.clusters("t/web"), ElementsAre("a"));
  EXPECT_THAT(bed.condition("t/web", kHeldCondition).message,
              HasSubstr("the ManagedClusterSet edge is broken"));
  EXPECT_EQ(bed.condition("t/web", kSatisfiedCondition).reason, "NotAllDecisionsScheduled");
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a", "b"));
  bed.apply(cluster_set("edge"));
  EXPECT_THAT(bed.clusters("t/web"), ElementsAre("a", "b"));
  EXPECT_EQ(bed.condition("t/web", kHeldCondition), Condition());
}

TEST(Hold, APluginsErrorHolds) {
  const auto status = std::make_shared<Status>();
  TestBed bed({cluster("a"), placement("web")}, {failing_filter("Flaky", status)});
  *status = Status::error("it broke");
  bed.apply(cluster("b"));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
  EXPECT_EQ(bed.condition("web", kSatisfiedCondition).message, "Flaky: it broke");
}

TEST(Hold, ANameThatNoLabelCanHoldGetsNoPage) {
  const std::string name(64, 'x');
  const TestBed bed({cluster("a"), placement(name)});
  EXPECT_THAT(bed.pages(name), IsEmpty());
  EXPECT_THAT(bed.condition(name, kMisconfiguredCondition).message,
              HasSubstr("over 63 characters"));
}

void make_unreachable(TestBed& bed, size_t first, size_t end) {
  std::vector<Object> tainted;
  for (size_t i = first; i < end; ++i)
    tainted.push_back(
        cluster(numbered(i))
            .taint(std::string(kUnreachableTaint), TaintEffect::kNoSelect, bed.now()));
  bed.apply(tainted);
}

TEST(Outage, WithholdsRemovalsButNotFailovers) {
  TestBed bed(numbered_clusters(22));
  bed.apply({placement("all"), placement("five", pick(5))});
  make_unreachable(bed, 0, 20);
  EXPECT_EQ(bed.clusters("all").size(), 22);
  EXPECT_THAT(bed.condition("all", kWithheldCondition).message,
              HasSubstr("20 unreachable clusters"));
  EXPECT_THAT(bed.clusters("five"), ElementsAre("m-000", "m-001", "m-002", "m-020", "m-021"));

  bed.apply(cluster("m-000").taint(std::string(kUnreachableTaint)).taint("drained"));
  EXPECT_EQ(bed.clusters("all").size(), 21) << "it has a second fault";
  bed.advance(15min - 1us);
  EXPECT_EQ(bed.clusters("all").size(), 21);
  bed.advance(1us);
  EXPECT_THAT(bed.clusters("all"), ElementsAre("m-020", "m-021"));
}

TEST(Outage, NeedsTwentyClustersAndOverFivePercent) {
  for (const auto& [fleet, lost, kept] :
       {std::array<size_t, 3>{40, 19, 21}, {400, 20, 380}, {399, 20, 399}}) {
    TestBed bed(numbered_clusters(fleet));
    bed.apply(placement("all"));
    make_unreachable(bed, 0, lost);
    EXPECT_EQ(bed.clusters("all").size(), kept);
  }
}

TEST(Outage, EndsForAPlacementThatHoldsNoneOfTheClustersThatCameBack) {
  TestBed bed(numbered_clusters(20));
  bed.apply(placement("one", with_cel("managedCluster.metadata.name == 'm-000'")));
  make_unreachable(bed, 0, 20);
  EXPECT_THAT(bed.clusters("one"), ElementsAre("m-000"));
  bed.apply(cluster("m-019"));
  EXPECT_THAT(bed.clusters("one"), IsEmpty());
}

const char* const kForeignOwner =
    "metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Other, name: x, uid: u, "
    "controller: true}]}";

TEST(Ownership, APageThatAnotherKindControlsIsNeverTakenOver) {
  const TestBed bed({cluster("a"), edited(page("web", 1, {"z"}), kForeignOwner), placement("web")});
  EXPECT_EQ(bed.fleet().decisions().page(key("web-decision-1"))->decisions->at(0).cluster, "z");
  EXPECT_THAT(bed.condition("web", kClashCondition).message, HasSubstr("web-decision-1"));
  EXPECT_EQ(bed.condition("web", kSatisfiedCondition).status, "False");
}

TEST(Ownership, ANameThatIsTakenIsPassedOverUntilItIsFree) {
  TestBed bed({cluster("a"),
               edited(page("web", 1, {"z"}),
                      fmt::format("metadata: {{labels: {{{}: other}}}}", kPlacementLabel)),
               placement("web")});
  EXPECT_THAT(bed.status("web").groups[0].pages, ElementsAre("web-decision-2"));
  bed.remove(Kind::kPage, "web-decision-1");
  EXPECT_THAT(bed.status("web").groups[0].pages, ElementsAre("web-decision-1"));
  EXPECT_THAT(bed.changes(), IsEmpty());
}

TEST(Ownership, ALostLabelOrAnOldOwnerIsRepaired) {
  const Object old =
      edited(page("web", 1, {"b"}),
             fmt::format("metadata: {{labels: null, ownerReferences: [{{apiVersion: {}, kind: "
                         "Placement, name: web, uid: old, controller: true}}]}}",
                         info(Kind::kPlacement).api_version));
  const TestBed bed(
      {cluster("a"), cluster("b"), old, edited(placement("web", pick(1)), "metadata: {uid: new}")});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
  EXPECT_EQ(bed.fleet().decisions().page(key("web-decision-1"))->controller()["uid"].text(), "new");
}

TEST(Ownership, ADisabledOrDeletingPlacementIsLeftAlone) {
  const TestBed bed(
      {cluster("a"), placement("manual", "{}", {{std::string(kDisableAnnotation), "true"}}),
       edited(placement("going"), "metadata: {deletionTimestamp: '2027-01-01T00:00:00Z'}")});
  EXPECT_EQ(bed.writes(), 0);
}

}  // namespace
}  // namespace berth::testing
