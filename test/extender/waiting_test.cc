#include "test/extender/rig.h"

// Calls as the controller makes them: a placement is parked until its reply has come.
namespace berth::test {
namespace {

using berth::testing::key;

TEST(ExtenderCall, ParksOnlyItsOwnPlacement) {
  FakeExtender extender(hanging_for("slow"));
  Rig rig({configuration(entry(extender, "filter: true, timeout: 30s")), cluster("a"),
           placement("slow"), placement("quick"), berth::testing::binding("other/global"),
           placement("other/plain")});
  EXPECT_THAT(rig.clusters("other/plain"), ElementsAre("a"));
  rig.hear();
  EXPECT_THAT(rig.clusters("quick"), ElementsAre("a"));
  rig.advance(20s);
  EXPECT_THAT(rig.clusters("slow"), IsEmpty());
  EXPECT_THAT(rig.said("slow"), HasSubstr("Extender/cost: has yet to answer"));

  extender.follow({});
  rig.hear();
  EXPECT_THAT(rig.clusters("slow"), ElementsAre("a"));
  EXPECT_EQ(extender.take_heard().filter.size(), 2);
}

TEST(ExtenderCall, DelaysNoRemoval) {
  FakeExtender extender;
  Rig rig({configuration(entry(extender, "filter: true, timeout: 30s")),
           cluster("a").label("ok", "y"), cluster("b").label("ok", "y"),
           placement("web",
                     "{predicates: [{requiredClusterSelector: {labelSelector: {matchLabels: {ok: "
                     "'y'}}}}]}")});
  rig.hear();
  extender.follow(hanging_for("web"));
  rig.apply({cluster("c").label("ok", "y"), cluster("a")});
  EXPECT_THAT(rig.clusters("web"), ElementsAre("b"));
  rig.apply({cluster("b").label("ok", "y").taint("down")});
  EXPECT_THAT(rig.clusters("web"), IsEmpty());
}

TEST(ExtenderCall, IsNotWaitedForAgainAndAgainWhileTheFleetChanges) {
  FakeExtender extender;
  Rig rig({configuration(entry(extender, "filter: true, prioritize: true")), cluster("a"),
           cluster("b"), placement("web", "{numberOfClusters: 1}")});
  // Every reply is out of date by the time that it is heard.
  int replies = 0;
  for (; rig.clusters("web").empty() && replies < 50; ++replies) {
    const std::string beat = std::to_string(replies);
    rig.apply({cluster("a").label("beat", beat), cluster("b").label("beat", beat),
               cluster("new-" + beat)});
    rig.hear();
  }
  EXPECT_THAT(rig.clusters("web"), ElementsAre("a"));
  EXPECT_LT(replies, 50);
}

TEST(ExtenderCall, NeverLetsAClusterInUnasked) {
  FakeExtender extender(
      {.refuse_cluster = [](const api::Cluster& one) { return one.name() == "good" ? "" : "no"; }});
  Rig rig({configuration(entry(extender, "filter: true")), cluster("a"), placement("web")});
  for (int i = 0; i < 6; ++i) {
    rig.apply({cluster(fmt::format("new-{}", i))});
    rig.hear();
    EXPECT_THAT(rig.clusters("web"), IsEmpty());
  }
  rig.apply({cluster("good")});
  rig.hear(2);
  EXPECT_THAT(rig.clusters("web"), ElementsAre("good"));
}

TEST(ExtenderCall, KeepsOneExtendersAnswerWhileAnotherIsWaitedFor) {
  FakeExtender first;
  FakeExtender second(hanging_for("web"));
  Rig rig({configuration(fmt::format(
               "{}, {{name: late, address: '{}', plaintext: true, filter: true, timeout: 30s}}",
               entry(first, "filter: true"), second.address())),
           cluster("a"), placement("web")});
  rig.advance(25s);
  rig.hear();
  rig.advance(25s);
  second.follow({});
  rig.hear();
  EXPECT_THAT(rig.clusters("web"), ElementsAre("a"));
  EXPECT_EQ(first.take_heard().filter.size(), 1);
}

TEST(ExtenderCall, WaitsForASlotAndNamespacesTakeTurns) {
  FakeExtender extender(hanging_for("p0"));
  const std::string config =
      fmt::format("profiles: {{default: {{selection: Sticky, extenders: [{}]}}}}",
                  entry(extender, "filter: true, maxInFlight: 1, timeout: 30s"));
  Rig rig({berth::testing::config_map("hub/berth-config", {{"config.yaml", config}}), cluster("a"),
           berth::testing::binding("other/global"), placement("p0")});
  ASSERT_TRUE(wait_until([&] { return extender.hanging() == 1; }));
  for (const char* name : {"p1", "gone", "p2", "p3", "other/q"}) rig.apply({placement(name)});
  rig.remove(Kind::kPlacement, key("gone"));
  extender.follow({});
  rig.hear(5);
  Strings order;
  for (const api::FilterRequest& request : extender.take_heard().filter)
    order.push_back(request.placement().name());
  EXPECT_THAT(order, ElementsAre("p0", "p1", "q", "p2", "p3"));
}

TEST(ExtenderCall, ThatMeetsSilenceFailsTheQueueWithIt) {
  FakeExtender extender({.hang = [](const api::Placement&) { return true; }});
  Rig rig({configuration(entry(extender, "filter: true, maxInFlight: 1, timeout: 30s")),
           cluster("a"), placement("p0"), placement("p1"), placement("p2")});
  ASSERT_TRUE(wait_until([&] { return extender.hanging() == 1; }));
  ::testing::internal::CaptureStderr();
  extender.follow({.fail_with = 14});
  rig.hear(3);
  const std::string log = ::testing::internal::GetCapturedStderr();
  EXPECT_EQ(extender.take_heard().filter.size(), 1);
  EXPECT_THAT(rig.said("p2"), AllOf(HasSubstr("is unavailable"), Not(HasSubstr("127.0.0.1"))));
  EXPECT_THAT(log,
              HasSubstr(fmt::format(R"(extender=cost address={0} detail="{0} is told to fail")",
                                    extender.address())));
}

TEST(ExtenderCall, TimesOut) {
  FakeExtender extender(hanging_for("web"));
  Rig rig({configuration(entry(extender, "filter: true, timeout: 50ms")), cluster("a"),
           placement("web")});
  rig.hear();
  EXPECT_THAT(rig.said("web"), HasSubstr("did not answer within 50ms"));
  rig.apply({configuration(entry(extender, "filter: true, timeout: 50ms, ignorable: true"))});
  rig.hear();
  EXPECT_THAT(rig.clusters("web"), ElementsAre("a"));
}

TEST(ExtenderCall, ThatIsIgnoredLeavesAWarning) {
  const FakeExtender extender({.fail_with = 14});
  for (const char* verb : {"filter", "prioritize", "bind"}) {
    Rig rig({configuration(entry(extender, fmt::format("{}: true, ignorable: true", verb))),
             cluster("a"), cluster("b"), placement("web", "{numberOfClusters: 1}")});
    rig.hear();
    EXPECT_THAT(rig.clusters("web"), ElementsAre("a")) << verb;
    EXPECT_EQ(rig.warnings(), "Extender/cost: is unavailable, and is ignored") << verb;
  }
}

TEST(ExtenderCall, IsCancelledWhenTheControllerEnds) {
  FakeExtender extender(hanging_for("web"));
  {
    const Rig rig({configuration(entry(extender, "filter: true, timeout: 30s")), cluster("a"),
                   placement("web")});
    ASSERT_TRUE(wait_until([&] { return extender.hanging() == 1; }));
  }
  EXPECT_TRUE(wait_until([&] { return extender.hanging() == 0; }, 20s));
}

TEST(ExtenderBind, ComesBeforeThePagesAndIsRepeatedUntilItSucceeds) {
  FakeExtender extender({.fail_with = 13});
  Rig rig({configuration(entry(extender, "bind: true"), "IdRange: {}"), cluster("a"), cluster("b"),
           placement("web", "{numberOfClusters: 1}", {{"placement.berth/ids", "{range: 5-9}"}})});
  rig.hear();
  EXPECT_THAT(rig.clusters("web"), IsEmpty());

  extender.follow({});
  rig.advance(5s);
  // The decision's `since` is no longer what it was when the call began.
  rig.advance(5s);
  EXPECT_THAT(rig.clusters("web"), IsEmpty());
  rig.hear();
  EXPECT_THAT(rig.clusters("web"), ElementsAre("a"));
  const std::vector<api::BindRequest> binds = extender.take_heard().bind;
  ASSERT_EQ(binds.size(), 2);
  for (const api::BindRequest& bind : binds)
    EXPECT_EQ(bind.decisions(0).ShortDebugString(), R"(cluster { name: "a" } id: 5)");
}

TEST(ExtenderPreempt, IsWaitedForUntilAVictimIsAllowed) {
  FakeExtender extender({.refuse_eviction = [](const api::Eviction& one) {
    return one.victim().name() == "v-9" ? "" : "exempt";
  }});
  std::vector<Object> objects{
      configuration(entry(extender, "preempt: true"), "ResourceFit: {}, Preemption: {}"),
      cluster("a").allocatable("cpu", "10")};
  for (int i = 0; i < 10; ++i)
    objects.push_back(
        placement(fmt::format("v-{}", i), "{}", {{"placement.berth/requests", "{cpu: 1}"}}));
  Rig rig(objects);
  rig.apply({placement(
      "web", "{numberOfClusters: 1}",
      {{"placement.berth/requests", "{cpu: 1}"}, {"placement.berth/priority-class", "critical"}})});
  rig.hear(9);
  EXPECT_THAT(rig.clusters("v-9"), ElementsAre("a"));
  rig.hear();
  EXPECT_THAT(rig.clusters("web"), ElementsAre("a"));
  EXPECT_THAT(rig.clusters("v-9"), IsEmpty());
}

}  // namespace
}  // namespace berth::test
