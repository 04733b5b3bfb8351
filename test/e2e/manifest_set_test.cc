#include "controller/hub/folder/manifest_set.h"

#include "test/e2e/e2e.h"

namespace berth::test {
namespace {

class ManifestSetTest : public ::testing::Test {
 protected:
  ManifestSetTest() {
    save("one", {cluster("a"), cluster("b")});
    EXPECT_THAT(edits(), ElementsAre("+a", "+b"));
  }

  void save(const char* file, std::vector<Object> objects) {
    set_.set_file(file, std::move(objects), now_);
  }
  void save_broken(const char* file) { set_.set_file(file, invalid("{} is broken", file), now_); }

  Names edits(Duration later = {}) {
    ManifestSet::Edits taken = set_.take_edits(now_ += later);
    Names lines = std::move(taken.problems);
    for (const Object& object : taken.applied) lines.push_back("+" + meta_of(object).key.name);
    for (const ObjectId& id : taken.removed) lines.push_back("-" + id.key.name);
    return lines;
  }

  ManifestSet set_;
  SteadyTime now_{1h};
};

TEST_F(ManifestSetTest, AppliesOnlyWhatDiffers) {
  save("one", {cluster("a"), cluster("b").label("env", "prod")});
  EXPECT_THAT(edits(), ElementsAre("+b"));
  EXPECT_EQ(set_.next_removal(), std::nullopt);
}

TEST_F(ManifestSetTest, RemovesAnObjectOnceItsGraceIsOver) {
  save("one", {cluster("a")});
  EXPECT_THAT(edits(), IsEmpty());
  EXPECT_EQ(set_.next_removal(), now_ + ManifestSet::kGrace);
  EXPECT_THAT(edits(ManifestSet::kGrace - 1us), IsEmpty());
  EXPECT_THAT(edits(1us), ElementsAre("-b"));
  save("one", {cluster("a"), cluster("b")});
  EXPECT_THAT(edits(), ElementsAre("+b"));
}

TEST_F(ManifestSetTest, RemovesTogetherWhatVanishedTogether) {
  save("one", {cluster("a")});
  EXPECT_THAT(edits(), IsEmpty());
  EXPECT_THAT(edits(1s), IsEmpty());
  save("one", {});
  EXPECT_THAT(edits(), IsEmpty());
  EXPECT_THAT(edits(1s), IsEmpty());
  EXPECT_THAT(edits(1s), ElementsAre("-a", "-b"));
}

TEST_F(ManifestSetTest, SeesNoChangeInAMoveBetweenFiles) {
  save("one", {});
  EXPECT_THAT(edits(), IsEmpty());
  save("two", {cluster("a"), cluster("b")});
  EXPECT_THAT(edits(1s), IsEmpty());
  EXPECT_THAT(edits(1h), IsEmpty());
}

TEST_F(ManifestSetTest, KeepsTheLastGoodObjectsOfABrokenFile) {
  save_broken("one");
  EXPECT_THAT(edits(), ElementsAre("one is broken"));
  EXPECT_THAT(edits(1h), IsEmpty());
}

TEST_F(ManifestSetTest, KeepsWhatMayHaveMovedIntoABrokenFile) {
  save("one", {cluster("a")});
  save_broken("two");
  EXPECT_THAT(edits(), ElementsAre("two is broken"));
  EXPECT_THAT(edits(1h), IsEmpty());
  save("two", {});
  EXPECT_THAT(edits(), ElementsAre("-b"));
}

TEST_F(ManifestSetTest, LetsNoLongBrokenFileHoldBackARemoval) {
  save_broken("two");
  EXPECT_THAT(edits(1h), ElementsAre("two is broken"));
  save("one", {cluster("a")});
  EXPECT_THAT(edits(), IsEmpty());
  EXPECT_THAT(edits(ManifestSet::kGrace), ElementsAre("-b"));
}

TEST_F(ManifestSetTest, KeepsTheFirstDefinitionWhileThereAreTwo) {
  save("two", {cluster("a").label("env", "prod")});
  EXPECT_THAT(edits(), ElementsAre("two: ManagedCluster a is also defined in one"));
  save("one", {cluster("b")});
  EXPECT_THAT(edits(), ElementsAre("+a"));
}

}  // namespace
}  // namespace berth::test
