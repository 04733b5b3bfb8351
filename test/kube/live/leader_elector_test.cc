#include "kube/leader_elector.h"

#include "kube/election.h"
#include "test/kube/live/live.h"

namespace berth::kube {
namespace {

class LiveElection : public LiveTest {
 protected:
  void SetUp() override {
    LiveTest::SetUp();
    if (IsSkipped()) return;
    hub().grant("controller",
                "[{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, "
                "watch, create, update]}]",
                name_space_);
    options_ = {.name_space = name_space_, .name = "lock"};
  }

  std::unique_ptr<LeaderElector> stand(const std::string& name, uint16_t via_port = 0) {
    options_.identity = name;
    must(validate(options_));
    return std::make_unique<LeaderElector>(
        hub().endpoint("controller", via_port), options_,
        ElectionEvents{.started_leading = [this, name] { journal_.add(name + " leads"); },
                       .lost = [this, name] { journal_.add(name + " lost"); },
                       .holder_changed =
                           [this, name](std::string_view holder) {
                             sightings_.add(fmt::format("{} sees {}", name, holder));
                           }});
  }

  void release(LeaderElector& elector) {
    const size_t before = sightings_.count("released");
    elector.release(
        [this](const Result<>& result) { sightings_.add(result ? "released" : "failed"); });
    EXPECT_FALSE(elector.may_write());
    ASSERT_TRUE(sightings_.await("released", before + 1));
  }

  std::string lease() const { return object_path(kLeases, name_space_, "lock"); }

  ElectionOptions options_;
  Journal sightings_;
};

TEST_F(LiveElection, AStandbyTakesOverOnReleaseWithoutPolling) {
  options_.lease_duration = 3h;
  options_.renew_deadline = 2h;
  options_.retry_period = 1h;
  const auto first = stand("a");
  ASSERT_TRUE(journal_.await("a leads"));
  const auto second = stand("b");
  const auto third = stand("c");
  ASSERT_TRUE(sightings_.await("b sees a"));
  EXPECT_TRUE(first->may_write());
  EXPECT_FALSE(second->may_write());

  release(*third);
  EXPECT_EQ(hub().get(lease())["spec"]["holderIdentity"].text(), "a");
  release(*first);
  ASSERT_TRUE(journal_.await("b leads"));
  EXPECT_TRUE(second->may_write());
  release(*second);

  const JsonDocument released = hub().get(lease());
  EXPECT_EQ(released["spec"]["holderIdentity"].text(), "");
  EXPECT_EQ(released["spec"]["leaseDurationSeconds"].integer(), 1);
  EXPECT_EQ(released["spec"]["leaseTransitions"].integer(), 1);
  EXPECT_THAT(journal_.entries(), ElementsAre("a leads", "b leads"));
}

TEST_F(LiveElection, ALeaderThatIsCutOffStopsBeforeAnotherStarts) {
  options_.lease_duration = 3s;
  options_.renew_deadline = 2s;
  options_.retry_period = 100ms;
  Relay relay(hub().port());
  const auto first = stand("a", relay.port());
  ASSERT_TRUE(journal_.await("a leads"));
  const auto second = stand("b");
  const SteadyTime first_deadline = first->write_deadline();
  ASSERT_TRUE(wait_until([&] { return first->write_deadline() > first_deadline; }));

  relay.silence_new(true);
  relay.silence();
  ASSERT_TRUE(journal_.await("b leads"));
  EXPECT_FALSE(first->may_write());
  EXPECT_THAT(journal_.entries(), ElementsAre("a leads", "a lost", "b leads"));
}

TEST_F(LiveElection, ALeaderStopsWhenItsLeaseIsTaken) {
  const auto first = stand("a");
  ASSERT_TRUE(journal_.await("a leads"));
  hub().patch(lease(), "spec: {holderIdentity: usurper}");
  ASSERT_TRUE(journal_.await("a lost"));
  release(*first);
  EXPECT_EQ(hub().get(lease())["spec"]["holderIdentity"].text(), "usurper");
}

}  // namespace
}  // namespace berth::kube
