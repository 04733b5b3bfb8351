#include <sys/resource.h>

#include "test/e2e/embedded.h"

namespace berth::test {
namespace {

using State = OnFolder;

TEST_F(State, CarriesDecisionsOverARestart) {
  write("clusters.yaml", {cluster("b")});
  write("web.yaml", {placement("web", "{numberOfClusters: 1}")});
  ASSERT_EQ(run_once().exit_code, 0);
  const std::string before = must(read_file(first_page_));

  write("a.yaml", {cluster("a")});
  ASSERT_EQ(run_once().exit_code, 0);
  EXPECT_THAT(must(decided()), ElementsAre("b"));
  EXPECT_EQ(read_file(first_page_), before);

  shell("rm web.yaml");
  ASSERT_EQ(run_once().exit_code, 0);
  EXPECT_THAT(must(manifest_files(folder_ / "state")), IsEmpty());
}

TEST_F(State, IsNotEmptiedByAnEmptyFolderOfManifests) {
  ASSERT_EQ(run_once().exit_code, 0);
  shell("rm *.yaml");
  const net::Finished finished = run_once();
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.errors, HasSubstr("has no manifests"));
  EXPECT_THAT(must(decided()), ElementsAre("a", "b"));
}

TEST_F(State, HasOneController) {
  start();
  const net::Finished second = run_once();
  EXPECT_EQ(second.exit_code, 1);
  EXPECT_THAT(second.errors, HasSubstr("another controller is using it"));
  berth_->kill();
  EXPECT_EQ(run_once().exit_code, 0);
}

TEST_F(State, IsPutBackWhenSomethingElseChangesIt) {
  start();
  const std::string before = must(read_file(first_page_));
  for (const char* harm : {"echo oops > ../state/app/placementdecisions/web-decision-1.yaml",
                           "rm -r ../state/app/placementdecisions"}) {
    shell(std::string(harm) + " || true");
    EXPECT_TRUE(wait_until([&] { return read_file(first_page_) == before; })) << harm;
  }
}

TEST_F(State, LosesNoClusterToAKillInMidWrite) {
  const Names names = numbered(230);
  write("clusters.yaml", clusters_named(names));
  start();
  const auto touched = [&] { return std::filesystem::last_write_time(first_page_.parent_path()); };
  for (const int size : {7, 120, 11, 50, 100, 3, 90, 13}) {
    const auto before = touched();
    write("web.yaml",
          {placement(
              "web",
              fmt::format("decisionStrategy: {{groupStrategy: {{clustersPerDecisionGroup: {}}}}}",
                          size))});
    ASSERT_TRUE(wait_until([&] { return touched() != before; }));
    berth_->kill();
    Names held = must(decided());
    held.erase(std::unique(held.begin(), held.end()), held.end());
    ASSERT_EQ(held, names) << size;
    berth_->restart();
  }
  berth_->kill();
  ASSERT_EQ(run_once().exit_code, 0);
  EXPECT_EQ(must(decided()), names);
}

// A limit on the size of files cuts a write short as a full disk does, and needs no privileges.
TEST_F(State, StaysWholeOnAFullDiskAndCatchesUpAfter) {
  start();
  const std::string before = must(read_file(first_page_));
  rlimit roomy{};
  ASSERT_EQ(::getrlimit(RLIMIT_FSIZE, &roomy), 0);
  const rlimit full{.rlim_cur = 100, .rlim_max = roomy.rlim_max};
  ASSERT_EQ(::prlimit(berth_->id(), RLIMIT_FSIZE, &full, nullptr), 0);

  write("c.yaml", {cluster("c")});
  berth_->await_log("write failed", 2);
  EXPECT_EQ(read_file(first_page_), before);
  EXPECT_THAT(berth_->log(), Not(HasSubstr("cluster added")));

  ASSERT_EQ(::prlimit(berth_->id(), RLIMIT_FSIZE, &roomy, nullptr), 0);
  EXPECT_TRUE(comes_to_hold({"a", "b", "c"}));
}

}  // namespace
}  // namespace berth::test
