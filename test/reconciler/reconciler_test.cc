#include "controller/reconciler/reconciler.h"

#include "test/scheduler/specs.h"

namespace berth::testing {
namespace {

// A reconciler whose every write and job waits for the test.
class Driven : public ::testing::Test, public Background {
 protected:
  void start(const std::string& /*tenant*/, std::shared_ptr<Job> job) override {
    jobs.push_back(std::move(job));
  }

  void list(const std::vector<Object>& objects, std::optional<Kind> except = std::nullopt) {
    for (const Object& object : {cluster_set("global"), binding("app/global"), binding("t/global")})
      hub.apply(object);
    for (const Object& object : objects) hub.apply(object);
    hub.take_events();
    for (const KindInfo& kind : kKinds) {
      if (kind.kind != except) tell(hub.list(kind.kind));
    }
    reconciler.set_leading(true);
  }

  void tell(const std::vector<HubEvent>& events) {
    for (const HubEvent& event : events) reconciler.on_event(event, now);
  }

  void apply(const Object& object) {
    hub.apply(object);
    tell(hub.take_events());
  }

  std::vector<Write> work(size_t most_steps = SIZE_MAX) {
    while (most_steps-- > 0 && reconciler.step(now)) {
    }
    return reconciler.take_effects().writes;
  }

  // `mangle` stands for a hub that does not store just what it is sent.
  size_t settle(const std::function<void(Write&)>& mangle = [](Write&) {}) {
    size_t count = 0;
    for (std::vector<Write> writes = work(); !writes.empty() && count < 1000; writes = work()) {
      for (const Write& write : writes) {
        Write stored = write;
        mangle(stored);
        reconciler.on_result(write, hub.execute(stored), now);
      }
      count += writes.size();
      tell(hub.take_events());
    }
    return count;
  }

  void run_jobs() {
    for (const std::shared_ptr<Job>& job : std::exchange(jobs, {})) {
      while (!job->step()) {
      }
      reconciler.on_job_done(*job, now);
    }
  }

  void pass(Duration time) { now = {now.wall + time, now.steady + time}; }
  Names clusters(std::string_view name) const { return clusters_of(reconciler.fleet(), key(name)); }

  ObjectStore hub;
  Reconciler reconciler{builtin_registry(), {.max_in_flight = 2, .background = this}};
  std::vector<std::shared_ptr<Job>> jobs;
  Now now{kNoon, SteadyTime{1h}};
};

TEST_F(Driven, WritesNothingOnAPartialView) {
  list({cluster("a"), placement("web")}, Kind::kScore);
  EXPECT_EQ(settle(), 0);
  tell(hub.list(Kind::kScore));
  EXPECT_EQ(settle(), 3) << "create, decisions, status";
  tell({ListStarted{Kind::kCluster}});
  apply(placement("db"));
  EXPECT_EQ(settle(), 0);
}

TEST_F(Driven, BoundsWritesInFlightAndLetsFailoversPast) {
  list({cluster("a"), cluster("b"), placement("web", pick(1))});
  settle();
  for (int i = 0; i < 10; ++i) apply(placement(fmt::format("new-{}", i), with_labels("x: z")));
  EXPECT_EQ(work().size(), 2);
  apply(cluster("a").taint("k"));
  const std::vector<Write> writes = work();
  ASSERT_EQ(writes.size(), 1);
  EXPECT_EQ(writes[0].id.key, key("web-decision-1"));
}

TEST_F(Driven, BacksOffAndFencesAWriteWhoseReplyWasLost) {
  list({cluster("a"), cluster("b"), placement("web", pick(1))});
  settle();
  apply(cluster("a").taint("k"));
  const Write lost = work().at(0);
  reconciler.on_result(lost, {WriteResult::Outcome::kUnknown}, now);
  EXPECT_THAT(work(), IsEmpty());
  EXPECT_EQ(reconciler.patience(now), 5ms);
  apply(cluster("a"));
  settle();
  EXPECT_EQ(hub.execute(lost).outcome, WriteResult::Outcome::kConflict);
  EXPECT_THAT(clusters("web"), ElementsAre("a"));
}

TEST_F(Driven, DoesNotLoopOnAHubThatPrunesScores) {
  const auto prune = [](Write& write) {
    std::string text = to_json(write.body.root());
    for (const std::string_view field : {"\"score\"", "\"lastScoreUpdateTime\""}) {
      for (size_t at = 0; (at = text.find(field)) != std::string::npos;) text[at + 1] = '_';
    }
    write.body = *parse_json(text);
  };
  list({cluster("a"), cluster("b"), score("b", "usage", {{"cpu", 9}}),
        placement("web", "sortBy: Score\n" + ranked_by(cpu_score()))});
  EXPECT_EQ(settle(prune), 3);
  apply(score("a", "usage", {{"cpu", 20}}));
  EXPECT_EQ(settle(prune), 0) << "the rate limit holds without the hub's help";
  pass(1min);
  EXPECT_EQ(settle(prune), 1);
  EXPECT_EQ(reconciler.fleet().decisions().page(key("web-decision-1"))->decisions->at(0).cluster,
            "a");
  pass(10min);
  EXPECT_EQ(settle(prune), 0);
}

TEST_F(Driven, BacksOffFromAHubThatIgnoresWrites) {
  list({cluster("a"), placement("web")});
  EXPECT_LT(settle([](Write& write) {
              if (write.verb == Write::Verb::kPatchStatus) write.body = *parse_json("{}");
            }),
            12);
  EXPECT_TRUE(reconciler.patience(now));
}

// Far too slow for the reconciler's thread, and well within OCM's cost limit.
const std::string kSlowExpression =
    "[managedCluster.metadata.name.split('')].all(l, l.all(a, l.all(b, l.all(c, a + b + c != "
    "''))))";

TEST_F(Driven, SlowCelGoesToTheBackgroundAndDelaysNobody) {
  const std::string slow(30, 's');
  list({cluster("a"), cluster(slow), placement("t/hog", with_cel(kSlowExpression)),
        placement("web")});
  settle();
  EXPECT_THAT(clusters("web"), ElementsAre("a", slow));
  EXPECT_THAT(clusters("t/hog"), IsEmpty());
  ASSERT_EQ(jobs.size(), 1);
  run_jobs();
  settle();
  EXPECT_THAT(clusters("t/hog"), ElementsAre("a", slow));
}

TEST_F(Driven, APlacementThatWaitsLongStillLosesATaintedCluster) {
  list({cluster("a"), placement("web", with_cel(kSlowExpression))});
  settle();
  apply(cluster(std::string(30, 's')));
  apply(cluster("a").taint("k"));
  EXPECT_EQ(settle(), 0);
  pass(1s);
  settle();
  EXPECT_THAT(clusters("web"), IsEmpty());
  EXPECT_EQ(
      reconciler.fleet().placements().at(key("web"))->status.condition(kHeldCondition)->reason,
      "Waiting");
}

TEST_F(Driven, AVerdictOnAClusterThatChangedMeanwhileIsThrownAway) {
  const std::string slow(30, 's');
  list({cluster(slow).label("env", "prod"),
        placement("web",
                  with_cel(kSlowExpression + " && managedCluster.metadata.labels.env == 'prod'"))});
  settle();
  apply(cluster(slow).label("env", "dev"));
  while (!jobs.empty()) {
    run_jobs();
    settle();
    EXPECT_THAT(clusters("web"), IsEmpty());
  }
  EXPECT_TRUE(reconciler.is_settled());
}

TEST(Waking, CostsNothingForWhatNobodyReads) {
  ClusterBuilder edge =
      cluster("a").label("env", "prod").label("rack", "1").allocatable("cpu", "8");
  TestBed bed({edge, cluster("b"), score("a", "usage", {{"cpu", 50}, {"disk", 1}}),
               placement("labels", with_labels("env: prod")),
               placement("cel", with_cel("managedCluster.metadata.labels.env == 'prod'")),
               placement("top", pick(1, ranked_by(cpu_score())))});
  const Object harmless[] = {edge.condition("Available", true),
                             edge.label("rack", "2"),
                             edge.allocatable("cpu", "9"),
                             page("stranger", 1, {"a"}),
                             score("a", "usage", {{"cpu", 50}, {"disk", 2}}, kNoon + 1h),
                             score("b", "usage", {{"cpu", 49}}),
                             cluster("c").label("env", "dev")};
  for (const Object& object : harmless) {
    bed.apply(object);
    EXPECT_EQ(bed.steps(), 0) << id_of(object).text();
  }
  bed.apply(score("b", "usage", {{"cpu", 51}}));
  EXPECT_THAT(bed.clusters("top"), ElementsAre("b"));
}

TEST(Waking, FollowsScoresThatCelReads) {
  TestBed bed(
      {cluster("a"), cluster("b"), score("b", "usage", {{"cpu", 60}}),
       placement("web", with_cel("managedCluster.scores('usage').exists(s, s.value > 50)"))});
  bed.apply({score("a", "usage", {{"cpu", 90}}), score("b", "usage", {{"cpu", 10}})});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
}

TEST(Queue, GivesNamespacesTurnsAndEachKeyOnePlace) {
  WorkQueue queue;
  for (const char* name : {"a/1", "a/2", "a/3", "b/1", "a/1"})
    queue.push(key(name), Lane::kDecide, {});
  queue.push(key("a/2"), Lane::kFailover, {});
  EXPECT_EQ(queue.pop(Lane::kFailover), key("a/2"));
  for (const char* name : {"a/1", "b/1", "a/3"}) EXPECT_EQ(queue.pop(Lane::kDecide), key(name));
  EXPECT_EQ(queue.size(), 0);
}

}  // namespace
}  // namespace berth::testing
