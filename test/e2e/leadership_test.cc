#include "test/e2e/e2e.h"

namespace berth::test {
namespace {

using Leadership = OnHub;

constexpr std::string_view kLeads = "leader_election_master_status";

TEST_F(Leadership, PassesToAWarmStandbyOnSigterm) {
  ControllerProcess& leader = start_with_web({.elect = true});
  ControllerProcess& standby = hub().start({.elect = true});
  standby.await_log("the hub is listed");
  standby.await_log("the Lease has a new holder");
  hub().apply(cluster("b"));
  ASSERT_TRUE(comes_to_hold("web", {"a", "b"}));
  EXPECT_TRUE(standby.get("/readyz").ok());
  EXPECT_EQ(leader.metric(kLeads, admin_token()), 1);
  EXPECT_EQ(standby.metric(kLeads, admin_token()), 0);
  EXPECT_EQ(standby.metric("berth_decision_changes_total", admin_token()), 0);

  // Had the Lease not been released, it would last longer than this test waits.
  EXPECT_EQ(leader.terminate(), 0);
  hub().apply(cluster("c"));
  EXPECT_TRUE(comes_to_hold("web", {"a", "b", "c"}));
  EXPECT_EQ(standby.metric(kLeads, admin_token()), 1);
  EXPECT_THAT(consumer().removals(), IsEmpty());
}

TEST_F(Leadership, IsTakenFromOcmAndGivenBackThroughItsLease) {
  const kube::Resource leases{"coordination.k8s.io/v1", "leases"};
  const std::string lease = kube::object_path(leases, kHubNamespace, "placement-lock");
  hub().server().create(kube::collection_path(leases, kHubNamespace),
                        "{metadata: {name: placement-lock}, spec: {holderIdentity: ocm_1,"
                        " leaseDurationSeconds: 600, renewTime: '2020-01-01T00:00:00.000000Z'}}");
  hub().apply({cluster("a"), placement("web")});
  ControllerProcess& berth = hub().start({.elect = true});
  berth.await_log("holder=ocm_1");
  berth.await_log("the hub is listed");
  EXPECT_EQ(berth.metric(kLeads, admin_token()), 0);
  EXPECT_EQ(hub().list(Kind::kPage).root().size(), 0);

  hub().server().patch(lease, "spec: {holderIdentity: '', leaseDurationSeconds: 1}");
  ASSERT_TRUE(comes_to_hold("web", {"a"}));
  const JsonDocument held = hub().server().get(lease);
  EXPECT_THAT(held["spec"]["holderIdentity"].string(),
              ::testing::StartsWith(net::host_name() + "_"));
  EXPECT_EQ(held["spec"]["leaseDurationSeconds"].integer(), 137);
  EXPECT_EQ(held["spec"]["leaseTransitions"].integer(), 1);

  EXPECT_EQ(berth.terminate(), 0);
  const JsonDocument released = hub().server().get(lease);
  EXPECT_EQ(released["spec"]["holderIdentity"].text(), "");
  EXPECT_EQ(released["spec"]["leaseDurationSeconds"].integer(), 1);
}

TEST_F(Leadership, PassesInTheMiddleOfARegroupingAndEvictsNothing) {
  const Names names = numbered(30);
  hub().apply(clusters_named(names));
  hub().apply(placement("web"));
  ControllerProcess& leader =
      hub().start({.elect = true, .flags = {"--kube-api-qps=5", "--kube-api-burst=1"}});
  hub().await_condition("web", "PlacementSatisfied", "True");
  ControllerProcess& standby = hub().start({.elect = true});
  standby.await_log("the hub is listed");

  const size_t seen = consumer().changes();
  hub().patch(Kind::kPlacement, "web",
              "spec: {decisionStrategy: {groupStrategy: {clustersPerDecisionGroup: 2}}}");
  ASSERT_TRUE(wait_until([&] { return consumer().changes() > seen; }));
  EXPECT_EQ(leader.terminate(), 0);
  EXPECT_TRUE(wait_until(
      [&] { return hub().get(Kind::kPlacement, "web")["status"]["decisionGroups"].size() == 15; }));
  EXPECT_THAT(consumer().removals(), IsEmpty());
  EXPECT_EQ(consumer().clusters("web"), names);
}

TEST_F(Leadership, EndsBeforeAnotherBeginsWhenTheLeaseCannotBeRenewed) {
  const Names terms{"--leader-election-lease-duration=14s", "--leader-election-renew-deadline=8s",
                    "--leader-election-retry-period=1s"};
  Relay relay(hub().server().port());
  ControllerProcess& leader =
      start_with_web({.elect = true, .flags = terms, .via_port = relay.port()});
  ControllerProcess& standby = hub().start({.elect = true, .flags = terms});
  standby.await_log("the Lease has a new holder");

  relay.silence_new(true);
  relay.silence();
  hub().apply(cluster("b"));
  standby.await_log("info leading");
  EXPECT_THAT(leader.log(), HasSubstr("lost the Lease"));
  EXPECT_EQ(leader.await_exit(), 0);
  EXPECT_TRUE(comes_to_hold("web", {"a", "b"}));
  EXPECT_THAT(consumer().removals(), IsEmpty());
}

}  // namespace
}  // namespace berth::test
