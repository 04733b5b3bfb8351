#pragma once

#include <gmock/gmock.h>

#include "test/e2e/support/live_hub.h"
#include "test/support/relay.h"

namespace berth::test {

using berth::testing::cluster;
using berth::testing::placement;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

inline const std::string kBerth = BERTH_BIN_DIR "/berth";

// The `berth` program on a real API server. Tests wait for what must happen, and never for a
// fixed time, so a loaded machine only makes them slower.
class OnHub : public ::testing::Test {
 protected:
  void SetUp() override {
    BERTH_NEEDS_API_SERVER();
    hub_.emplace();
  }

  // A clean exit is also what shows that a sanitizer had nothing to say.
  void TearDown() override {
    if (!hub_) return;
    for (ControllerProcess& controller : hub().controllers()) {
      if (!controller.has_ended()) {
        EXPECT_EQ(controller.terminate(), 0);
      }
      EXPECT_THAT(controller.log(), Not(HasSubstr(hub().token())));
      if (HasFailure()) std::cerr << "A controller's log:\n" << controller.log();
    }
  }

  LiveHub& hub() { return *hub_; }
  Consumer& consumer() { return hub_->consumer(); }
  std::string admin_token() { return hub_->server().token("admin"); }

  ::testing::AssertionResult comes_to_hold(std::string_view name, const Names& clusters,
                                           Duration timeout = 60s) {
    const Names held = consumer().await(name, clusters, timeout);
    if (std::ranges::is_permutation(held, clusters)) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << name << " holds " << ::testing::PrintToString(held);
  }

  // The placement "web", which takes every cluster, with "a" in its decisions and its status
  // written.
  ControllerProcess& start_with_web(const LiveHub::Launch& launch = {}) {
    hub().apply({cluster("a"), placement("web")});
    ControllerProcess& controller = hub().start(launch);
    hub().await_condition("web", "PlacementSatisfied", "True");
    return controller;
  }

 private:
  std::optional<LiveHub> hub_;
};

}  // namespace berth::test
