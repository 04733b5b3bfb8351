#include "kube/election.h"

#include <gmock/gmock.h>

#include <deque>

namespace berth::kube {
namespace {

using namespace std::chrono_literals;
using Phase = Election::Phase;

ElectionOptions candidate(std::string identity) {
  return {.name_space = "hub", .name = "lock", .identity = std::move(identity)};
}

// One Lease, with the API server's compare-and-swap.
class LeaseStore {
 public:
  Reply serve(const Request& request) {
    if (request.method != Method::kGet) {
      const JsonDocument wanted = *parse_json(request.body);
      if (wanted["metadata"]["resourceVersion"] != lease["metadata"]["resourceVersion"])
        return {.status = 409};
      set(to_json(wanted["spec"]));
    }
    if (!lease.root()) return {.status = 404};
    return {.outcome = Reply::Outcome::kDone, .status = 200, .body = lease};
  }

  void set(std::string_view spec) {
    lease = *parse_json(
        fmt::format(R"({{"metadata":{{"resourceVersion":"{}"}},"spec":{}}})", ++version_, spec));
  }

  // Runs the candidate until it has nothing to do at `time`.
  void settle(Election& election, Duration time) {
    const Now now{.wall = WallTime(time), .steady = SteadyTime(time)};
    while (const auto request = election.step(now))
      EXPECT_TRUE(election.answered(serve(*request), now.steady));
    EXPECT_GT(election.wake_at(), now.steady);
  }

  JsonDocument lease;

 private:
  int version_ = 0;
};

TEST(Election, ChecksItsTimes) {
  const auto valid = [](Duration lease, Duration renew, Duration retry) {
    return validate({"hub", "lock", "a", lease, renew, retry}).has_value();
  };
  EXPECT_TRUE(valid(14s, 13s, 10s));
  EXPECT_FALSE(valid(13s, 13s, 10s));
  EXPECT_FALSE(valid(14s, 12s, 10s));
  EXPECT_FALSE(valid(14s, 13s, 0s));
}

TEST(Election, WaitsOutTheHoldersOwnTermByOurClockAndWritesAsClientGoDoes) {
  LeaseStore store;
  store.set(
      R"({"holderIdentity":"old","leaseDurationSeconds":300,"renewTime":"1900-01-01T00:00:00.000000Z","leaseTransitions":4})");
  Election election(candidate("a"), 1);
  store.settle(election, 60s);
  store.settle(election, 359s);
  EXPECT_EQ(election.phase(), Phase::kStanding);
  EXPECT_EQ(election.wake_at(), SteadyTime(360s));

  store.settle(election, 360s);
  store.settle(election, 386s);
  EXPECT_EQ(
      to_json(store.lease["spec"]),
      R"({"holderIdentity":"a","leaseDurationSeconds":137,"acquireTime":"1970-01-01T00:06:00.000000Z",)"
      R"("renewTime":"1970-01-01T00:06:26.000000Z","leaseTransitions":5})");
  EXPECT_GT(election.write_deadline(), SteadyTime(386s + 26s));
  EXPECT_LT(election.write_deadline(), SteadyTime(386s + 107s));
}

TEST(Election, ReleasesALeaseWhoseClaimWasNeverAnswered) {
  LeaseStore store;
  Election election(candidate("a"), 1);
  const Now now{.steady = SteadyTime(1s)};
  ASSERT_TRUE(election.answered(store.serve(*election.step(now)), now.steady));
  store.serve(*election.step(now));
  election.resign(now.steady);
  EXPECT_FALSE(election.answered({.outcome = Reply::Outcome::kUnknown}, now.steady));
  store.settle(election, 2s);
  EXPECT_EQ(election.phase(), Phase::kResigned);
  EXPECT_EQ(store.lease["spec"]["holderIdentity"].text("missing"), "");
}

// Candidates whose requests and replies are delayed and lost, and who are replaced when they end.
class ElectionSimulation {
 public:
  explicit ElectionSimulation(uint32_t seed) : random_(seed) {
    while (nodes_.size() < 3) nodes_.push_back(new_node());
  }

  // Returns how many may write.
  int tick(bool faults) {
    now_.steady += 1s;
    now_.wall += 1s;
    int writers = 0;
    for (Node& node : nodes_) {
      if (faults && random_() % 500 == 0) node.election.resign(now_.steady);
      if (!faults || random_() % 3 == 0) advance(node, faults);
      if (faults && random_() % 300 == 0) node.frozen_until = now_.steady + 1s * (random_() % 300);
      writers += now_.steady < node.election.write_deadline() ? 1 : 0;
    }
    return writers;
  }

 private:
  struct Node {
    Election election;
    std::optional<Request> request;
    std::optional<Reply> reply;
    SteadyTime frozen_until;
  };

  Node new_node() {
    return {.election = Election(candidate(std::to_string(++started_)), random_())};
  }

  void advance(Node& node, bool faults) {
    if (now_.steady < node.frozen_until) return;
    const auto is_lost = [&] { return faults && random_() % 4 == 0; };
    if (node.request) {
      node.reply = is_lost() ? Reply() : store_.serve(*node.request);
      node.request.reset();
    } else if (node.reply) {
      std::ignore = node.election.answered(is_lost() ? Reply() : *node.reply, now_.steady);
      node.reply.reset();
    } else {
      node.request = node.election.step(now_);
      const Phase phase = node.election.phase();
      if (phase == Phase::kLost || phase == Phase::kResigned) node = new_node();
    }
  }

  std::minstd_rand random_;
  Now now_;
  LeaseStore store_;
  std::deque<Node> nodes_;
  int started_ = 0;
};

TEST(Election, NeverHasTwoWritersAndHasOneOnceFaultsStop) {
  for (uint32_t seed = 1; seed <= 20; ++seed) {
    ElectionSimulation simulation(seed);
    for (int second = 0; second < 4000; ++second)
      ASSERT_LE(simulation.tick(second < 3300), 1) << seed;
    EXPECT_EQ(simulation.tick(false), 1) << seed;
  }
}

}  // namespace
}  // namespace berth::kube
