#include <gmock/gmock.h>

#include "controller/inspect/explain.h"
#include "controller/inspect/forecast.h"
#include "controller/inspect/lint.h"
#include "controller/inspect/selector_text.h"
#include "controller/testing/test_bed.h"

namespace berth::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr std::string_view kBestTwo = R"(
numberOfClusters: 2
predicates: [{requiredClusterSelector: {labelSelector: {matchLabels: {env: prod}}}}]
prioritizerPolicy:
  configurations:
    - {scoreCoordinate: {type: AddOn, addOn: {resourceName: usage, scoreName: room}}, weight: 2})";

// app/web holds a and b. The namespace "eu" is bound to a and c alone.
class Inspect : public ::testing::Test {
 protected:
  HubView view() const { return {registry, {}, bed.fleet().snapshot()}; }

  Result<api::Explanation> explained(std::string_view name, const std::string& cluster = "") const {
    api::ExplainRequest request;
    request.set_namespace_(key(name).ns);
    request.set_name(key(name).name);
    request.set_cluster(cluster);
    HubView hub = view();
    return explain(hub, request, asker);
  }

  Result<api::Forecast> simulated() const {
    HubView hub = view();
    return WhatIf::of(edits).and_then(
        [&](const WhatIf& trial) { return simulate(hub, trial, asker); });
  }

  void taint(const std::string& name, const std::string& taint_key) {
    api::SimulateRequest::TaintEdit& edit = *edits.add_taints();
    edit.set_cluster(name);
    edit.set_key(taint_key);
  }

  static Names moves_in(const Result<api::Forecast>& forecast) {
    if (!forecast) return {forecast.error().message};
    Names lines;
    for (const auto& placement : forecast->placements()) {
      for (const api::Move& move : placement.removed())
        lines.push_back(placement.name() + " -" + move.cluster() +
                        (move.delayed() ? " later" : ""));
      for (const api::Move& move : placement.added())
        lines.push_back(placement.name() + " +" + move.cluster() +
                        (move.delayed() ? " later" : ""));
    }
    return lines;
  }

  const Registry registry = builtin_registry();
  TestBed bed{
      {cluster("a").label("env", "prod").label("region", "eu"),
       cluster("b").label("env", "prod").label("region", "us"),
       cluster("c").label("env", "prod").label("region", "eu"), cluster("dev").label("env", "dev"),
       cluster("sick").label("env", "prod").taint("ill"), score("a", "usage", {{"room", 50}}),
       score("b", "usage", {{"room", 30}}), score("c", "usage", {{"room", 10}}, kNoon + 1h),
       cluster_set("eu", "{matchLabels: {region: eu}}"), binding("eu/eu"),
       placement("web", kBestTwo)}};
  Inquiry asker{kNoon};
  api::SimulateRequest edits;
};

TEST_F(Inspect, ExplainShowsTheFunnelTheRankingAndEachReason) {
  const api::Explanation answer = explained("web").value();
  Names funnel;
  for (const auto& filter : answer.filters())
    funnel.push_back(fmt::format("{} {}", filter.name(), filter.remaining()));
  Names clusters;
  for (const auto& cluster : answer.clusters())
    clusters.push_back(cluster.name() + ": " + cluster.reason());

  EXPECT_EQ(answer.bound().clusters(), 5);
  EXPECT_THAT(funnel, ElementsAre("Predicate 4", "TaintToleration 3"));
  EXPECT_THAT(clusters, ElementsAre("a: among the best 2, with a total of 300",
                                    "b: among the best 2, with a total of 260",
                                    "c: not among the best 2, with a total of 120",
                                    R"(dev: predicates[0]: wants label env=prod, but it is "dev")",
                                    "sick: taint ill:NoSelect, not tolerated"));
  EXPECT_EQ(answer.cut_line(), 260);
  EXPECT_THAT(answer.advice(), ElementsAre("c needs 141 more points to pass b."));
  EXPECT_THAT(answer.requeue().time(), ::testing::StartsWith("2027-01-01T13:00:0"));
  EXPECT_EQ(answer.requeue().asked_by(), "AddOn/usage/room");
}

TEST_F(Inspect, AdviceNamesEveryObstacleOfACluster) {
  bed.apply(cluster("dev").label("env", "dev").taint("ill"));
  EXPECT_THAT(
      explained("web", "dev")->advice(),
      ElementsAre(HasSubstr("must pass Predicate"), HasSubstr("must also pass TaintToleration")));
}

TEST_F(Inspect, ATriedManifestLeavesNoTrace) {
  HubView hub = view();
  api::ExplainRequest request;
  request.set_namespace_("app");
  request.set_manifest(R"({apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement,
                           metadata: {name: web}, spec: {}})");
  EXPECT_EQ(explain(hub, request, asker)->state().selected(), 4);
  request.clear_manifest();
  request.set_name("web");
  EXPECT_EQ(explain(hub, request, asker)->DebugString(), explained("web")->DebugString());
}

TEST_F(Inspect, AnUpdatedViewAnswersAsAFreshOneDoes) {
  HubView hub = view();
  hub.fleet();
  bed.remove(Kind::kCluster, "a");
  bed.apply({cluster("z").label("env", "prod"), score("b", "usage", {{"room", -5}})});
  hub.update({}, bed.fleet().snapshot());
  api::ExplainRequest request;
  request.set_namespace_("app");
  request.set_name("web");
  EXPECT_EQ(explain(hub, request, asker)->DebugString(), explained("web")->DebugString());
}

TEST_F(Inspect, ATenantCannotTellAHiddenClusterFromAMissingOne) {
  bed.apply(placement("eu/shop"));
  asker.fleet_wide = false;
  EXPECT_EQ(explained("eu/shop")->clusters_size(), 2);
  for (const std::string name : {"sick", "nowhere"}) {
    EXPECT_EQ(explained("eu/shop", name).error().message,
              "there is no cluster \"" + name + "\" in the sets that are bound to the namespace");
  }
  EXPECT_THAT(explained("eu/web").error().message, Not(HasSubstr("app/web")));
}

TEST_F(Inspect, APlanIsWhatTheControllerThenDoes) {
  taint("a", "ill");
  EXPECT_THAT(moves_in(simulated()), ElementsAre("web -a", "web +c"));
  bed.apply(cluster("a").label("env", "prod").taint("ill"));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b", "c"));
}

TEST_F(Inspect, APlanShowsRemovalsThatWaitForAToleration) {
  bed.apply(placement("web", std::string(kBestTwo) + R"(
tolerations: [{key: cluster.open-cluster-management.io/unreachable, operator: Exists,
               tolerationSeconds: 300}])"));
  edits.add_lost("region=us");
  const Result<api::Forecast> forecast = simulated();
  ASSERT_THAT(moves_in(forecast), ElementsAre("web -b later", "web +c later"));
  EXPECT_THAT(forecast->placements(0).removed(0).cause(), HasSubstr("runs out in 5m"));
}

TEST_F(Inspect, APlanCoversLabelsAndDeletions) {
  api::SimulateRequest::LabelEdit& label = *edits.add_labels();
  label.set_cluster("b");
  label.set_key("env");
  api::SimulateRequest::ObjectName& name = *edits.add_deletions();
  name.set_kind("ManagedCluster");
  name.set_name("a");
  EXPECT_THAT(moves_in(simulated()), ElementsAre("web -a", "web -b", "web +c"));
}

TEST_F(Inspect, ASlipDoesNotPassForASafeChange) {
  edits.add_lost("region=ue");
  EXPECT_THAT(moves_in(simulated()), ElementsAre(R"(no cluster matches "region=ue")"));
  edits.Clear();
  taint("sikc", "ill");
  EXPECT_THAT(moves_in(simulated()), ElementsAre(HasSubstr(R"(did you mean "sick"?)")));
}

TEST_F(Inspect, ATenantMayTryOnlyPlacements) {
  asker.fleet_wide = false;
  taint("a", "ill");
  EXPECT_EQ(simulated().error().kind, Error::Kind::kForbidden);
}

TEST_F(Inspect, DiffIsEmptyUntilTheHubIsBehind) {
  HubView settled = view();
  EXPECT_THAT(moves_in(diff(settled, {}, asker)), IsEmpty());
  std::vector<Object> objects = bed.fleet().snapshot();
  std::erase_if(objects, [](const Object& object) { return meta_of(object).key == Key{"", "b"}; });
  HubView behind(registry, {}, objects);
  EXPECT_THAT(moves_in(diff(behind, {}, asker)), ElementsAre("web -b", "web +c"));
}

TEST_F(Inspect, LintFindsEachKindOfFault) {
  const struct {
    const char* name;
    const char* spec;
    Names want;
  } cases[] = {
      {"fine", "{}", {}},
      {"negative", "{numberOfClusters: -1}", {"misconfigured"}},
      {"lonely/p", "{}", {"no-binding"}},
      {"sets", "{clusterSets: [global, eu]}", {"unbound-set"}},
      {"picky",
       "predicates: [{requiredClusterSelector: {labelSelector: {matchLabels: {env: qa}}}}]",
       {"matches-nothing"}},
      {"score",
       R"(prioritizerPolicy: {configurations: [
            {scoreCoordinate: {type: AddOn, addOn: {resourceName: usage, scoreName: rom}}}]})",
       {"unknown-score"}},
      {"node",
       "tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists}]",
       {"useless-toleration"}},
      {"instant",
       "tolerations: [{key: ill, operator: Exists, tolerationSeconds: 0}]",
       {"useless-toleration"}},
  };
  for (const auto& row : cases) bed.apply(placement(row.name, row.spec));
  HubView hub = view();
  const api::LintResponse answer = lint(hub, {}, asker).value();
  for (const auto& row : cases) {
    Names checks;
    for (const auto& finding : answer.findings()) {
      if (finding.name() == key(row.name).name) checks.push_back(finding.check());
    }
    EXPECT_EQ(checks, row.want) << row.name;
  }
}

TEST(SelectorText, ReadsWhatKubectlDoes) {
  const Object eu = cluster("a").label("region", "eu").label("env", "prod");
  const std::pair<const char*, bool> cases[] = {
      {"region=eu", true},          {"region==eu,env!=prod", false}, {"region in (us, eu)", true},
      {"region notin (eu)", false}, {"env, !canary", true},          {"canary", false}};
  for (const auto& [text, want] : cases) {
    EXPECT_EQ(matches(parse_selector_text(text).value(), std::get<Ptr<Cluster>>(eu)->labels()),
              want)
        << text;
  }
  for (const char* text : {"", "a=b,", "a in (b", "a b"})
    EXPECT_FALSE(parse_selector_text(text)) << text;
}

}  // namespace
}  // namespace berth::testing
