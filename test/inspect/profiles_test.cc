// Answers under a configured profile.

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "controller/inspect/drain.h"
#include "controller/inspect/explain.h"
#include "controller/inspect/forecast.h"
#include "controller/inspect/lint.h"
#include "controller/inspect/listing.h"
#include "controller/inspect/rebalancing.h"
#include "controller/inspect/sight.h"
#include "controller/testing/test_bed.h"
#include "model/codec.h"

namespace berth::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Asks = std::map<std::string, std::string>;

constexpr const char* kManagedConfig = R"(
namespaces:
  - {match: app, profiles: [managed], priorityClasses: [critical], idPools: [asn], quota: {cpu: 100}}
  - {match: rival, profiles: [managed]}
priorityClasses: {critical: {value: 1000, preempts: true}}
idPools: {asn: {range: 64512-64514}}
moves: {interval: 24h, limits: {perCluster: 1}}
profiles:
  managed:
    selection: Sticky
    plugins:
      Balance: {enable: false}
      ResourceFit: {}
      Preemption: {}
      IdRange: {}
      Gang: {}
      ClusterName: {}
      ClusterAffinity: {}
      PlacementAffinity: {}
      DrainTainted: {}
)";

Object berth_config(const std::string& text,
                    const std::string& ns = "open-cluster-management-hub") {
  return config_map(ns + "/berth-config", {{"config.yaml", text}});
}

Object asking(std::string_view name, int count, const Asks& asks = {}, std::string_view more = "") {
  Asks annotations;
  for (const auto& [what, value] : asks) annotations["placement.berth/" + what] = value;
  return placement(name, fmt::format("numberOfClusters: {}\n{}", count, more), annotations);
}

ClusterBuilder eight_cpu(const std::string& name) { return cluster(name).allocatable("cpu", "8"); }

// Three clusters of 8 cpu, and no placement yet.
class Profiled : public ::testing::Test {
 protected:
  HubView view() const { return {registry, {}, bed.fleet().snapshot()}; }
  Inquiry asker() const { return {bed.now(), fleet_wide}; }

  template <typename Request, typename Answer>
  Answer ask(Result<Answer> (*question)(HubView&, const Request&, const Inquiry&),
             const Request& request = {}) const {
    HubView hub = view();
    return question(hub, request, asker()).value();
  }

  static api::ExplainRequest about(const std::string& name, const std::string& cluster = "") {
    api::ExplainRequest request;
    request.set_namespace_("app");
    request.set_name(name);
    request.set_cluster(cluster);
    return request;
  }

  api::Explanation tried(const Object& object) const {
    api::ExplainRequest request;
    request.set_manifest(to_json(encode(object).root()));
    return ask(explain, request);
  }

  Result<api::Forecast> planned(const Object& object) const {
    HubView hub = view();
    return simulate(hub, {.applied = {object}}, asker());
  }

  Names drain_of(const std::string& name) const {
    api::GetDrainStatusRequest request;
    request.set_cluster(name);
    const api::DrainStatus status = ask(drain_status, request);
    Names lines;
    for (const auto& decision : status.decisions()) {
      lines.push_back(fmt::format("{} {}: {}", decision.name(),
                                  api::DrainStatus::Outlook_Name(decision.outlook()).substr(8),
                                  decision.reason()));
    }
    return lines;
  }

  const Registry registry = builtin_registry();
  TestBed bed{{berth_config(kManagedConfig), eight_cpu("a"), eight_cpu("b"), eight_cpu("c"),
               binding("rival/global"), binding("plain/global")}};
  bool fleet_wide = true;
};

TEST_F(Profiled, ExplainGivesTheProfileTheRoomAndEachBooking) {
  bed.apply(asking(
      "db", 2, {{"requests", "{cpu: 5}"}, {"ids", "{pool: asn}"}, {"priority-class", "critical"}}));
  bed.apply(asking("big", 2, {{"requests", "{cpu: 8}"}}));
  const api::Explanation db = ask(explain, about("db", "b"));
  EXPECT_EQ(db.state().profile().ShortDebugString(),
            R"(name: "managed" selection: "Sticky" priority_class: "critical" priority: 1000)");
  EXPECT_EQ(db.clusters(0).booking().ShortDebugString(),
            R"(since: "2027-01-01T12:00:00Z" id: 64513 pool: "asn" booked: "cpu:5")");
  const api::Explanation big = ask(explain, about("big", "a"));
  EXPECT_EQ(big.clusters(0).reason(), "needs 8 cpu, 3 free");
  EXPECT_THAT(big.advice(), ElementsAre("It must pass ResourceFit (needs 8 cpu, 3 free)."));
}

TEST_F(Profiled, UnderStickyNoAdviceCountsPoints) {
  constexpr const char* kByRoom =
      "prioritizerPolicy: {configurations: [{scoreCoordinate: {type: AddOn, addOn: {resourceName: "
      "u, scoreName: room}}, weight: 5}]}";
  bed.apply(asking("web", 1, {}, kByRoom));
  bed.apply({score("b", "u", {{"room", 50}}), score("c", "u", {{"room", 90}})});
  const api::Explanation full = ask(explain, about("web"));
  EXPECT_EQ(full.clusters(0).name(), "a");
  EXPECT_EQ(full.clusters(1).verdict(), api::Explanation::VERDICT_PASSED_OVER);
  EXPECT_FALSE(full.has_cut_line());
  EXPECT_THAT(full.advice(),
              ElementsAre(HasSubstr("a better score changes nothing: c needs a vacancy")));
  EXPECT_THAT(ask(explain, about("web", "a")).advice(), ElementsAre(HasSubstr("it stays until")));

  // With a vacancy, the rival is the new pick, and not the held cluster with its lower total.
  const api::Explanation wider = tried(asking("web", 2, {}, kByRoom));
  EXPECT_EQ(wider.cut_line(), 450);
  EXPECT_THAT(wider.advice(), ElementsAre("b needs 200 more points to pass c."));
}

TEST_F(Profiled, ExplainSaysWhatAPlacementWaitsFor) {
  const Asks gang{{"gang", "{name: shop, size: 3}"}};
  bed.apply(
      {asking("cart", 1, gang), asking("pay", 1, gang),
       asking("cache", 1, {{"affinity", "{with: {placementSelector: {matchLabels: {a: b}}}}"}})});
  EXPECT_THAT(ask(explain, about("cart")).advice(),
              ElementsAre(HasSubstr("it is waiting for gang shop, 2 of 3")));
  EXPECT_EQ(tried(asking("last", 1, gang)).clusters(0).verdict(),
            api::Explanation::VERDICT_PROMISED);

  const std::string refusal = "no placement that affinity.with selects has a cluster yet";
  const api::Explanation lonely = ask(explain, about("cache", "a"));
  EXPECT_EQ(lonely.clusters(0).reason(), refusal);
  EXPECT_THAT(lonely.filters().rbegin()->summary(), ElementsAre(refusal));
  EXPECT_THAT(lonely.advice(), ElementsAre(HasSubstr(refusal)));
}

TEST_F(Profiled, ATenantHearsOnlyACountOfOtherNamespacesVictims) {
  const Asks half{{"requests", "{cpu: 4}"}};
  bed.apply({asking("own", 3, half), asking("rival/secret", 3, half)});
  const Object urgent =
      asking("urgent", 1, {{"requests", "{cpu: 8}"}, {"priority-class", "critical"}});
  EXPECT_THAT(tried(urgent).claims(0).victims(), ElementsAre("app/own", "rival/secret"));
  const api::Forecast whole = planned(urgent).value();
  EXPECT_EQ(whole.removals(), 2);
  EXPECT_EQ(whole.placements(0).removed(0).cause(), "preempted by urgent");

  fleet_wide = false;
  const api::Explanation told = tried(urgent);
  EXPECT_THAT(told.claims(0).victims(), ElementsAre("app/own"));
  EXPECT_EQ(told.claims(0).hidden_victims(), 1);
  const api::Forecast forecast = planned(urgent).value();
  EXPECT_EQ(forecast.other_removals(), 2);
  EXPECT_THAT(told.DebugString() + forecast.DebugString(), Not(HasSubstr("secret")));
}

TEST_F(Profiled, AMovesCauseDoesNotNameAClusterOutOfSight) {
  const Sight sight(bed.fleet(), "app", {kNoon, false});
  EXPECT_EQ(sight.censored_cause("moved from a by FailBack: why"), "moved from a by FailBack: why");
  EXPECT_EQ(sight.censored_cause("moved from gone by FailBack: gone is worse"),
            "moved by FailBack");
}

TEST_F(Profiled, PlanShowsChangesOfId) {
  bed.apply(asking("db", 2, {{"ids", "{range: 0-1}"}}));
  const api::Forecast renumbered = planned(asking("db", 2, {{"ids", "{range: 1-2}"}})).value();
  ASSERT_EQ(renumbered.placements(0).rebooked_size(), 1);
  EXPECT_EQ(renumbered.placements(0).rebooked(0).before().id(), 0);
  EXPECT_EQ(renumbered.placements(0).rebooked(0).after().id(), 2);
  const api::Forecast replaced = planned(eight_cpu("b").taint("down")).value();
  EXPECT_EQ(replaced.placements(0).added(0).cluster(), "c");
  EXPECT_EQ(replaced.placements(0).added(0).booking().id(), 1);
}

TEST_F(Profiled, ATriedConfigurationMustBeSoundAndCount) {
  EXPECT_THAT(planned(berth_config("\nprofils: {}")).error().message,
              HasSubstr("config.yaml:2: profils"));
  EXPECT_THAT(planned(berth_config("{}", "default")).error().message,
              HasSubstr("give it that namespace"));
}

TEST_F(Profiled, AViewFollowsTheConfigurationAndTheJournal) {
  bed.apply(asking("web", 1));
  HubView hub = view();
  api::GetDecisionsRequest request;
  request.set_namespace_("app");
  request.set_name("web");
  const auto decisions = [&] { return get_decisions(hub, request, asker()).value(); };
  EXPECT_EQ(decisions().state().profile().name(), "managed");
  bed.apply(berth_config(absl::StrReplaceAll(kManagedConfig, {{"managed", "renamed"}})));
  hub.update({}, bed.fleet().snapshot());
  EXPECT_EQ(decisions().state().profile().name(), "renamed");

  Journal journal{.revision = 99};
  journal.claims[key("web")] = {{.cluster = "c",
                                 .until = kNoon + 1min,
                                 .revision = 99,
                                 .replaces = "a",
                                 .strategy = "DrainTainted"}};
  std::vector<Object> objects = bed.fleet().snapshot();
  std::erase_if(objects,
                [](const Object& object) { return meta_of(object).key.name == kJournalName; });
  objects.push_back(config_map("open-cluster-management-hub/berth-journal",
                               {{"journal.json", journal.encode()}}));
  hub.update({}, objects);
  EXPECT_EQ(decisions().claims(0).replaces(), "a");
  EXPECT_EQ(rebalance(hub, {}, asker())->under_way(0).to(), "c");

  // A trial of a placement that is left alone ends its claims, but only until the next question.
  api::ExplainRequest trial;
  trial.set_manifest(to_json(
      encode(placement(
                 "web", "{}",
                 {{"cluster.open-cluster-management.io/experimental-scheduling-disable", "true"}}))
          .root()));
  ASSERT_TRUE(explain(hub, trial, asker()));
  hub.rewind();
  EXPECT_EQ(decisions().claims_size(), 1);
}

TEST_F(Profiled, LintKnowsTheAnnotations) {
  bed.apply(
      {asking("a-fine", 2,
              {{"requests", "{cpu: 8}"}, {"ids", "{range: 0-1}"}, {"affinity", "{names: [a, b]}"}}),
       asking("a-waits-for-room", 1, {{"requests", "{cpu: 8}"}, {"affinity", "{names: [a]}"}}),
       asking("b", 1, {{"requets", "{cpu: 1}"}}), asking("c", 1, {{"priority-class", "top"}}),
       asking("d", 1, {{"requests", "{cpu: 9}"}}), asking("e", 1, {{"requests", "{gpu: 1}"}}),
       asking("f", 1, {{"gang", "{name: shop, size: 3}"}}),
       asking("g", 1, {{"gang", "{name: shop, size: 2}"}}),
       asking("h", 3, {{"ids", "{range: 0-1}"}}), asking("i", 4, {{"ids", "{pool: asn}"}}),
       asking("j", 1, {{"affinity", "{with: {placementSelector: {matchLabels: {a: b}}}}"}}),
       asking(
           "k", 1,
           {{"affinity", "{names: [a, z], preferred: [{labelSelector: {matchLabels: {a: b}}}]}"}}),
       asking("l", 20, {{"requests", "{cpu: 8}"}})});
  const api::LintResponse answer = ask(lint);
  Names found;
  for (const auto& finding : answer.findings()) {
    found.push_back(
        fmt::format("{} {}{}", finding.name(), finding.check(),
                    finding.severity() == api::LintResponse::SEVERITY_ERROR ? "!" : ""));
  }
  EXPECT_THAT(found, ElementsAre("b bad-annotation!", "c bad-annotation!", "d never-fits!",
                                 "e never-fits!", "f short-gang!", "f uneven-gang", "g uneven-gang",
                                 "h too-few-ids", "i too-few-ids", "j idle-affinity!",
                                 "k idle-affinity", "k idle-affinity", "l over-quota"));
  EXPECT_THAT(answer.findings(2).message(),
              HasSubstr("needs 9 cpu, and the largest of its clusters holds 8"));
}

TEST_F(Profiled, RebalanceAndDrainStatusSayWhatBlocksEachDecision) {
  bed.apply({asking("api", 2), asking("web", 2), asking("single", 1), placement("agent"),
             asking("plain/old", 3),
             asking("tolerant", 2, {}, "tolerations: [{key: repair, operator: Exists}]"),
             asking("patient", 2, {},
                    "tolerations: [{key: repair, operator: Exists, tolerationSeconds: 7200}]")});
  EXPECT_THAT(drain_of("a"), Contains("api STAYS: the cluster has no taint"));
  const Object tainted = eight_cpu("a").taint("repair", TaintEffect::kNoSelectIfNew);
  EXPECT_EQ(planned(tainted)->proposals_size(), 5);  // Once tolerations have run out.
  bed.apply(tainted);
  EXPECT_THAT(drain_of("a"),
              Contains(HasSubstr("api WAITS: protected: the decision is younger than minAge")));

  bed.advance(1h);
  const api::Rebalancing preview = ask(rebalance);
  Names lines;
  for (const auto* list : {&preview.moves(), &preview.blocked()}) {
    for (const api::Proposal& proposal : *list)
      lines.push_back(fmt::format("{} {}>{} {}", proposal.name(), proposal.from(), proposal.to(),
                                  name_of(static_cast<Obstacle>(proposal.obstacle()))));
  }
  EXPECT_THAT(lines, ElementsAre("api a>c none", "agent a> protected", "single a> protected",
                                 "web a> budget"));
  EXPECT_THAT(drain_of("a"),
              ElementsAre("api LEAVES: DrainTainted moves it to c at the next pass",
                          "patient WAITS: its toleration lasts until 2027-01-01T14:00:00Z",
                          "web WAITS: budget: moves.limits.perCluster is used up for this window",
                          "agent STAYS: the placement selects every cluster that fits",
                          "single STAYS: the placement has fewer clusters than minClusters (2)",
                          "tolerant STAYS: it tolerates the cluster's taints",
                          "old STAYS: no strategy of the profile default serves it"));
  bed.apply(eight_cpu("b").taint("down"));
  EXPECT_THAT(drain_of("b"), IsEmpty());
}

}  // namespace
}  // namespace berth::testing
