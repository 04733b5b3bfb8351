// What keeps the server's memory bounded.

#include <gtest/gtest.h>

#include "controller/server/history.h"
#include "controller/server/pager.h"
#include "controller/server/quota.h"

namespace berth {
namespace {

DecisionChange gain_of(const std::string& placement, const std::string& cluster, size_t times = 1) {
  return {.placement = {"app", placement},
          .added = std::vector<DecisionChange::Entry>(times, {cluster, "it fits"})};
}

TEST(ChangeHistory, KeepsTheLatestChangesAndCountsTheMovesThatItDrops) {
  ChangeHistory history({.changes_per_placement = 2, .moves_per_change = 3});
  for (const char* cluster : {"a", "b", "c"}) history.record(gain_of("web", cluster, 5));
  const api::History kept = history.of({"app", "web"});
  ASSERT_EQ(kept.changes_size(), 2);
  EXPECT_EQ(kept.changes(0).added(0).cluster(), "b");
  EXPECT_EQ(kept.changes(1).added_size(), 3);
  EXPECT_EQ(kept.changes(1).more_added(), 2);
  history.forget({"app", "web"});
  EXPECT_EQ(history.of({"app", "web"}).changes_size(), 0);
}

TEST(ChangeHistory, ForgetsTheOldestOfAllWhenItIsFull) {
  ChangeHistory history({.bytes = 2500});
  for (const char* name : {"p", "q", "r"}) history.record(gain_of(name, std::string(1000, 'x')));
  EXPECT_EQ(history.of({"app", "p"}).changes_size(), 0);
  EXPECT_EQ(history.of({"app", "q"}).changes_size(), 1);
  EXPECT_EQ(history.of({"app", "r"}).changes_size(), 1);
}

TEST(Pager, GivesLaterPagesToTheSameAskerForAMinute) {
  api::Explanation whole;
  for (const char* name : {"a", "b", "c"}) whole.add_clusters()->set_name(name);
  Pager pager;
  const SteadyTime now;
  const std::string token = pager.first_page(whole, 2, "me", now).next_page_token();

  EXPECT_EQ(pager.later_page(token, 2, "me", now)->ShortDebugString(), R"(clusters { name: "c" })");
  EXPECT_EQ(pager.later_page(token + "999", 2, "me", now)->clusters_size(), 0);
  EXPECT_EQ(pager.later_page(token, 2, "you", now).error().kind, Error::Kind::kConflict);
  EXPECT_EQ(pager.later_page(token, 2, "me", now + std::chrono::minutes{1}).error().kind,
            Error::Kind::kConflict);
  EXPECT_EQ(pager.later_page("junk", 2, "me", now).error().kind, Error::Kind::kInvalid);
}

TEST(Quota, LeavesRoomForOthers) {
  Quota quota(3, 2);
  std::vector<Quota::Ticket> held{quota.take("greedy"), quota.take("greedy")};
  EXPECT_FALSE(quota.take("greedy"));
  held.push_back(quota.take("modest"));
  EXPECT_TRUE(held.back());
  EXPECT_FALSE(quota.take("late"));
  held.clear();
  EXPECT_TRUE(quota.take("greedy"));
}

}  // namespace
}  // namespace berth
