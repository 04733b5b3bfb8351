#include <absl/cleanup/cleanup.h>

#include "test/e2e/e2e.h"

namespace berth::test {
namespace {

using Faults = OnHub;

std::string crd_path(Kind kind) {
  return fmt::format("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{}.{}",
                     info(kind).plural, kApiGroup);
}

TEST_F(Faults, KillsDuringRegroupingsEvictNothing) {
  const Names names = numbered(230);
  hub().apply(clusters_named(names));
  hub().apply(placement("web"));
  // Slow enough that a kill falls between two writes of one plan.
  ControllerProcess& berth = hub().start({.flags = {"--kube-api-qps=10", "--kube-api-burst=1"}});
  ASSERT_TRUE(comes_to_hold("web", names));

  int kills = 0;
  for (const int size : {50, 120}) {
    size_t seen = consumer().changes();
    hub().patch(
        Kind::kPlacement, "web",
        fmt::format(
            "spec: {{decisionStrategy: {{groupStrategy: {{clustersPerDecisionGroup: {}}}}}}}",
            size));
    const auto regrouped = [&] {
      return hub()
                 .get(Kind::kPlacement, "web")["status"]["decisionGroups"]
                 .item(0)["clusterCount"]
                 .integer() == size;
    };
    while (!regrouped()) {
      ASSERT_TRUE(wait_until([&] { return consumer().changes() > seen || regrouped(); }));
      berth.restart();
      seen = consumer().changes();
      ASSERT_LT(++kills, 100);
    }
    berth.await_log("the hub is listed");
    ASSERT_THAT(consumer().removals(), IsEmpty());
  }
  EXPECT_GT(kills, 2);
  const JsonDocument pages = hub().list(Kind::kPage);
  std::vector<size_t> sizes;
  for (const Json page : pages.root().items()) sizes.push_back(page["status"]["decisions"].size());
  ASSERT_EQ(sizes.size(), 4) << "two groups of two pages, and no temporary page";
  EXPECT_EQ(sizes[0] + sizes[1], 120);
  EXPECT_EQ(sizes[2] + sizes[3], 110);
}

TEST_F(Faults, AnApiServerRestartEvictsNothing) {
  ControllerProcess& berth = start_with_web({.elect = true});
  hub().server().stop();
  berth.await_log("cannot follow the hub");
  EXPECT_TRUE(berth.get("/livez").ok());
  hub().server().start();
  hub().apply(cluster("b"));
  EXPECT_TRUE(comes_to_hold("web", {"a", "b"}, 120s));
  EXPECT_THAT(consumer().removals(), IsEmpty());
}

TEST_F(Faults, WhatACompactedWatchMissedIsFound) {
  Relay relay(hub().server().port());
  hub().apply(cluster("b"));
  start_with_web({.via_port = relay.port()});
  relay.silence_new(true);
  relay.silence();
  hub().remove(Kind::kCluster, "b");
  hub().apply(cluster("c"));
  hub().server().compact();
  hub().server().restart();
  relay.silence_new(false);
  relay.cut();
  EXPECT_TRUE(comes_to_hold("web", {"a", "c"}, 120s));
  EXPECT_THAT(consumer().removals(), ElementsAre("app/web -b"));
}

// Slow: a watch is given over a minute to hear a bookmark.
TEST_F(Faults, SilentConnectionsAreReplaced) {
  Relay relay(hub().server().port());
  start_with_web({.via_port = relay.port()});
  relay.silence();
  hub().apply(cluster("b"));
  EXPECT_TRUE(comes_to_hold("web", {"a", "b"}, 240s));
  EXPECT_THAT(consumer().removals(), IsEmpty());
}

TEST_F(Faults, ARevokedTokenIsReplacedFromItsFile) {
  ControllerProcess& berth = start_with_web();
  const std::string revoked = hub().token();
  hub().revoke_token();
  kube::Client probe(
      must(kube::load_for_controller(hub().kubeconfig()).and_then(kube::Endpoint::open)));
  ASSERT_TRUE(wait_until([&] { return probe.call({.path = "/version"}).status == 401; }));

  hub().apply(cluster("b"));
  berth.await_log("401");
  EXPECT_THAT(consumer().clusters("web"), ElementsAre("a"));
  hub().issue_token();
  EXPECT_TRUE(comes_to_hold("web", {"a", "b"}));
  EXPECT_THAT(consumer().removals(), IsEmpty());
  EXPECT_THAT(berth.log(), Not(HasSubstr(revoked)));
}

TEST_F(Faults, ATerminatingNamespaceIsPassedOverQuietly) {
  // Nothing here empties it, so it stays terminating.
  const std::string doomed = hub().server().new_namespace();
  hub().apply({testing::binding(doomed + "/global"), placement(doomed + "/web")});
  hub().server().remove("/api/v1/namespaces/" + doomed);
  kube::Request create{.method = kube::Method::kPost,
                       .path = "/api/v1/namespaces/" + doomed + "/configmaps?dryRun=All",
                       .body = R"({"metadata": {"name": "probe"}})"};
  ASSERT_TRUE(wait_until(
      [&] { return hub().server().admin().call(create).has_cause("NamespaceTerminating"); }));

  ControllerProcess& berth = start_with_web();
  const auto refusals = [&] {
    return berth.metric(R"(rest_client_requests_total{code="403")", admin_token());
  };
  ASSERT_TRUE(wait_until([&] { return refusals() > 0; }));
  hub().apply(cluster("b"));
  EXPECT_TRUE(comes_to_hold("web", {"a", "b"}));
  EXPECT_EQ(berth.metric("berth_write_failures_total", admin_token()), 0);
  EXPECT_THAT(berth.log(), Not(HasSubstr("warning")));
}

TEST_F(Faults, NothingIsDecidedUntilALateCrdArrives) {
  const absl::Cleanup restore = [&] { hub().install_crds(); };
  hub().server().remove(crd_path(Kind::kScore));
  ASSERT_TRUE(wait_until(
      [&] { return hub().server().admin().call({.path = crd_path(Kind::kScore)}).status == 404; }));
  hub().apply({cluster("a"), placement("web")});
  ControllerProcess& berth = hub().start();
  berth.await_log("info started");  // Its ports are open only from then on.
  berth.await_log("kind=AddOnPlacementScore");
  ASSERT_TRUE(
      wait_until([&] { return berth.metric("berth_watch_errors_total", admin_token()) >= 2; }));
  EXPECT_TRUE(berth.get("/healthz").ok());
  EXPECT_EQ(berth.metric("berth_hub_synced", admin_token()), 0);
  EXPECT_EQ(hub().list(Kind::kPage).root().size(), 0);

  hub().install_crds();
  EXPECT_TRUE(comes_to_hold("web", {"a"}));
}

TEST_F(Faults, AnOlderCrdThatPrunesScoresCausesNoEndlessWrites) {
  const absl::Cleanup restore = [&] { hub().install_crds(); };
  ASSERT_TRUE(
      hub()
          .server()
          .admin()
          .call(
              {.method = kube::Method::kPatch,
               .path = crd_path(Kind::kPage),
               .body =
                   R"([{"op": "remove", "path": "/spec/versions/0/schema/openAPIV3Schema/properties)"
                   R"(/status/properties/decisions/items/properties/score"}])",
               .content_type = "application/json-patch+json"})
          .ok());
  hub().apply(testing::page("probe", 1, {}));
  ASSERT_TRUE(wait_until([&] {
    return !hub()
                .server()
                .patch(LiveHub::path_of(Kind::kPage, "probe-decision-1") + "/status",
                       "status: {decisions: [{clusterName: x, reason: '', score: 1}]}")["status"]
                                                                                       ["decisions"]
                .item(0)["score"];
  }));

  hub().apply(
      {cluster("a"), cluster("b"), placement("web", "{sortBy: Score, scoreRateLimit: 0s}")});
  ControllerProcess& berth = hub().start();
  hub().await_condition("web", "PlacementSatisfied", "True");
  EXPECT_TRUE(comes_to_hold("web", {"a", "b"}));
  const auto writes = [&] {
    return berth.metric(R"(rest_client_requests_total{code="200",method="P)", admin_token());
  };
  const auto rests = [&] {
    const double before = writes();
    return before > 0 && !wait_until([&] { return writes() != before; }, 2s);
  };
  EXPECT_TRUE(wait_until(rests, 20s));
  EXPECT_LE(writes(), 8);
}

}  // namespace
}  // namespace berth::test
