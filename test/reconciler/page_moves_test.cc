#include "controller/reconciler/page_moves.h"

#include <gtest/gtest.h>

#include <random>

#include "controller/testing/test_bed.h"

namespace berth::testing {
namespace {

class PageShuffle {
 public:
  explicit PageShuffle(unsigned seed) : random_(seed) {
    for (size_t i = 0; i < 320; ++i)
      ids_.push_back(fleet_.apply(cluster(fmt::format("c{}", i))).cluster);
  }

  // Most pages are full, since those are the ones that cannot trade directly.
  std::vector<PagePlan> random_layout() {
    std::ranges::shuffle(std::span(ids_).first(random_() % 2 == 0 ? ids_.size() : 120), random_);
    std::vector<PagePlan> pages;
    for (size_t next = 0, count = 1 + random_() % 4; pages.size() < count;) {
      PagePlan& plan =
          pages.emplace_back(PagePlan{page_name("web", pages.size() + 1), std::ssize(pages)});
      for (size_t size = random_() % 3 == 0 ? random_() % 101 : 100; size > 0 && next < ids_.size();
           --size)
        plan.picks.push_back({ids_[next++]});
    }
    return pages;
  }

  // Lands a random part of each round if `interrupted`, and gives up at some point as a crash
  // would.
  void move_to(const std::vector<PagePlan>& target, bool interrupted) {
    ClusterBits staying;
    for (const PagePlan& plan : target) {
      for (const Pick& pick : plan.picks) staying.insert(pick.cluster);
    }
    for (int round = 1;; ++round) {
      std::vector<Write> writes = next_page_writes(fleet_, *placement_, target);
      if (writes.empty() || (interrupted && random_() % 4 == 0)) return;
      ASSERT_TRUE(interrupted || round <= 7) << "it takes too many rounds";
      std::ranges::shuffle(writes, random_);
      writes.resize(interrupted ? 1 + random_() % writes.size() : writes.size());
      for (const Write& write : writes) {
        const ClusterBits before = held() & staying;
        const WriteResult result = store_.execute(write);
        ASSERT_EQ(result.outcome, WriteResult::Outcome::kDone) << result.message;
        result.object ? fleet_.apply(*result.object) : fleet_.erase(write.id);
        ASSERT_TRUE((before - held()).empty()) << "lost by a write of " << write.id.text();
        for (const auto& [name, page] : holding().pages())
          ASSERT_LE(page.clusters.size(), kPageCapacity);
      }
    }
  }

  void expect_at(const std::vector<PagePlan>& target) const {
    ASSERT_EQ(holding().pages().size(), target.size());
    for (const PagePlan& plan : target) {
      const Holding::NumberedPage& page = holding().pages().at(plan.name);
      EXPECT_EQ(picks_in(page), plan.picks);
      EXPECT_EQ(page.page->label(kGroupIndexLabel).text(), std::to_string(plan.group_index));
    }
  }

 private:
  const Holding& holding() const { return fleet_.decisions().holding(key("web")); }
  ClusterBits held() const { return holding().held(fleet_.ids().limit()); }

  std::mt19937 random_;
  Fleet fleet_;
  ObjectStore store_;
  std::vector<ClusterId> ids_;
  Ptr<Placement> placement_ = std::get<Ptr<Placement>>(placement("web"));
};

TEST(PageMoves, LoseNoStayingClusterBetweenAnyTwoLayouts) {
  for (unsigned seed = 0; seed < 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    PageShuffle shuffle(seed);
    for (int change = 0; change < 12 && !HasFailure(); ++change) {
      const std::vector<PagePlan> target = shuffle.random_layout();
      const bool interrupted = change % 3 == 1;
      shuffle.move_to(target, interrupted);
      if (!interrupted) shuffle.expect_at(target);
    }
  }
}

}  // namespace
}  // namespace berth::testing
