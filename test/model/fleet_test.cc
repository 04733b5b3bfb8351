#include "model/fleet/fleet.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "plugins/testing/builders.h"

namespace berth::testing {
namespace {

using ::testing::ElementsAre;

TEST(ClusterBits, AgreesWithASet) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::array<ClusterBits, 2> bits;
    std::array<std::set<ClusterId>, 2> sets;
    Posting posting;
    for (size_t side = 0; side < 2; ++side) {
      const ClusterId low = random() % 300;
      for (size_t n = random() % 80; n > 0; --n) {
        const ClusterId id = low + random() % 200;
        const bool member = random() % 4 != 0;
        bits[side].set(id, member);
        member ? void(sets[side].insert(id)) : void(sets[side].erase(id));
        if (side == 1) member ? posting.insert(id) : posting.erase(id);
      }
    }
    std::vector<ClusterId> both, either, only;
    std::ranges::set_intersection(sets[0], sets[1], std::back_inserter(both));
    std::ranges::set_union(sets[0], sets[1], std::back_inserter(either));
    std::ranges::set_difference(sets[0], sets[1], std::back_inserter(only));
    ClusterBits collected;
    posting.collect(bits[0], collected);
    ASSERT_EQ((bits[0] & bits[1]).ids(), both);
    ASSERT_EQ((bits[0] | bits[1]).ids(), either);
    ASSERT_EQ((bits[0] - bits[1]).ids(), only);
    ASSERT_EQ(collected.ids(), both);
    ASSERT_EQ(posting.empty(), sets[1].empty());
  }
}

TEST(Fleet, ReusesNumbersAndKeepsNamesInOrder) {
  Fleet fleet;
  for (const char* name : {"m", "z", "a"}) fleet.apply(cluster(name));
  fleet.apply(page("web", 1, {"z"}));
  EXPECT_THAT(fleet.ids().name_ranks(), ElementsAre(1, 2, 0));

  fleet.erase({Kind::kCluster, {"", "z"}});
  EXPECT_TRUE(fleet.ids().find("z")) << "a decision still names it";
  fleet.erase({Kind::kPage, key("web-decision-1")});
  fleet.apply(cluster("b"));
  EXPECT_THAT(fleet.ids().name_ranks(), ElementsAre(2, 1, 0));
}

TEST(Fleet, NamesTheInputsThatChanged) {
  Fleet fleet;
  ClusterBuilder edge = cluster("a").label("env", "dev").claim("zone", "1");
  EXPECT_THAT(fleet.apply(edge).inputs, ElementsAre(""));
  EXPECT_THAT(fleet.apply(edge).inputs, ElementsAre());
  EXPECT_THAT(fleet.apply(edge.label("env", "prod").claim("zone", "2")).inputs,
              ElementsAre(label_input("env"), "object/status/clusterClaims/", claim_input("zone")));
  fleet.apply(score("a", "usage", {{"cpu", 1}, {"disk", 1}}));
  EXPECT_THAT(fleet.apply(score("a", "usage", {{"cpu", 2}, {"disk", 1}}, kNoon)).inputs,
              ElementsAre(score_input("usage", "cpu")));
}

TEST(Fleet, CountsAPlacementOnceAndItsWritesInFlight) {
  Fleet fleet;
  for (const char* name : {"a", "b"}) fleet.apply(cluster(name));
  fleet.apply(page("web", 1, {"a"}));
  fleet.apply(page("web", 2, {"a"}));
  fleet.apply(page("db", 1, {"a", "b"}));
  EXPECT_THAT(fleet.decisions().loads(), ElementsAre(2, 1));
  EXPECT_EQ(fleet.decisions().highest_load_without({0}), 1);

  fleet.intend(key("web"), {{1}}, {{0}});
  EXPECT_THAT(fleet.decisions().loads(), ElementsAre(1, 2));
  fleet.apply(page("web", 1, {"b"}));
  EXPECT_THAT(fleet.decisions().loads(), ElementsAre(1, 2));
  fleet.intend(key("web"), {}, {});
  EXPECT_THAT(fleet.decisions().loads(), ElementsAre(2, 2));
}

TEST(ReaderIndex, FindsReadersAboveAndBelowAChange) {
  ReaderIndex<int> index;
  index.add(1, {{"object/metadata/"}});
  index.add(2, {{label_input("env")}});
  index.add(3, {{label_input("envoy")}});
  const auto readers = [&](const std::string& changed) {
    std::set<int> found;
    index.for_each_reader(changed, [&](int reader) { found.insert(reader); });
    return found;
  };
  EXPECT_THAT(readers(label_input("env")), ElementsAre(1, 2));
  EXPECT_THAT(readers(""), ElementsAre(1, 2, 3));
  EXPECT_THAT(readers(taints_input()), ElementsAre());
}

}  // namespace
}  // namespace berth::testing
