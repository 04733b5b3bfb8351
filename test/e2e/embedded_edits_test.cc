#include <fstream>

#include "test/e2e/embedded.h"

namespace berth::test {
namespace {

using Edits = OnFolder;

TEST_F(Edits, AreFollowedLive) {
  start();
  write("more/deeper/c.yml", {cluster("c")});
  ASSERT_TRUE(comes_to_hold({"a", "b", "c"}));
  write("clusters.yaml", {cluster("a").taint("outage"), cluster("b")});
  ASSERT_TRUE(comes_to_hold({"b", "c"}));
  shell("rm -r more");
  ASSERT_TRUE(comes_to_hold({"b"}));
  shell("rm web.yaml");
  EXPECT_TRUE(wait_until([&] { return !std::filesystem::exists(first_page_); }));
}

TEST_F(Edits, ThatAreBadStopAStartAndLaterChangeNothing) {
  const std::string head =
      "apiVersion: cluster.open-cluster-management.io/v1beta1\nkind: Placement\nmetadata: {name: "
      "web, namespace: app}\n";
  const std::pair<std::string, std::string> cases[] = {
      {head + "spec: {numberOfClusters: [}\n", "web.yaml:4:"},
      {head + "spec:\n  numberOfClusters: two\n",
       "web.yaml:5: Placement web: spec.numberOfClusters"},
      {head + "spec:\n  numberOfCluster: 1\n", "web.yaml:5: Placement web: spec.numberOfCluster"},
      {head + "spec:\n  sortBy: Luck\n", "web.yaml:5: Placement web: spec.sortBy"},
  };
  start();
  const std::string before = must(read_file(first_page_));
  size_t problems = 0;
  for (const auto& [text, message] : cases) {
    folder_.write("fleet/web.yaml", text);
    berth_->await_log("the last good objects stay in force", ++problems);
    const net::Finished fresh = run_once();
    EXPECT_EQ(fresh.exit_code, 1);
    EXPECT_THAT(fresh.errors, HasSubstr(message));
    EXPECT_THAT(berth_->log(), HasSubstr(message));
  }
  EXPECT_EQ(read_file(first_page_), before);
  EXPECT_EQ(berth_->metric("berth_manifest_errors_total"), problems);
  write("c.yaml", {cluster("c")});
  EXPECT_TRUE(comes_to_hold({"a", "b", "c"}));
}

TEST_F(Edits, EvictNothingHoweverAnEditorSaves) {
  const char* const ways[] = {
      "cat ../next > clusters.yaml",
      "mv clusters.yaml clusters.yaml~; cp ../next clusters.yaml; rm clusters.yaml~",
      "cp ../next .clusters.yaml.swp; mv .clusters.yaml.swp clusters.yaml",
      "ln -s nobody@nowhere .#clusters.yaml; echo [ > '#clusters.yaml#'; cp ../next clusters.yaml",
      "rm clusters.yaml; sleep 0.2; cp ../next clusters.yaml",
      "mv clusters.yaml renamed.yaml; cp ../next renamed.yaml",
  };
  start();
  Names names{"a", "b"};
  for (const char* way : ways) {
    names.push_back(fmt::format("c{}", names.size()));
    folder_.write("next", yaml_of(clusters_named(names)));
    shell(way);
    ASSERT_TRUE(comes_to_hold(names)) << way;
  }
  outlast_grace();
  EXPECT_EQ(removals(), 0);
}

TEST_F(Edits, WaitForAFileThatIsHalfWritten) {
  start();
  std::ofstream file(folder_ / "fleet/clusters.yaml");
  file << yaml_of({cluster("a")}) << std::flush;
  outlast_grace();
  file << yaml_of({cluster("b"), cluster("c")});
  file.close();
  EXPECT_TRUE(comes_to_hold({"a", "b", "c"}));
  EXPECT_EQ(removals(), 0);
}

TEST_F(Edits, FromAGitPullEvictNothing) {
  const ScopedVariable no_settings("GIT_CONFIG_GLOBAL", "/dev/null");
  const std::string commit =
      "git add -A; git -c user.name=test -c user.email=test@example.com commit -qm edit";
  shell("git init -qb main; " + commit + "; git clone -q . ../upstream");
  start();
  folder_.write("upstream/regions/eu.yaml", yaml_of({cluster("a")}));
  folder_.write("upstream/regions/us.yaml", yaml_of({cluster("b"), cluster("c")}));
  shell("cd ../upstream; rm clusters.yaml; mkdir app; mv web.yaml sets.yaml app; " + commit);
  shell("git pull -q --ff-only ../upstream main");
  ASSERT_TRUE(comes_to_hold({"a", "b", "c"}));
  outlast_grace();
  EXPECT_EQ(removals(), 0);
  EXPECT_EQ(count_of(berth_->log(), "cluster added placement=app/web"), 1);
}

TEST_F(Edits, ArriveByTheSwapOfALinkAsInAMountedConfigMap) {
  shell(
      "mkdir ..v1; mv *.yaml ..v1; ln -s ..v1 ..data; ln -s ..data/sets.yaml ..data/web.yaml "
      "..data/clusters.yaml .");
  start();
  shell("cp -r ..v1 ..v2");
  write("..v2/clusters.yaml", {cluster("a"), cluster("b"), cluster("c")});
  shell("ln -s ..v2 ..data_tmp; mv -T ..data_tmp ..data; rm -r ..v1");
  ASSERT_TRUE(comes_to_hold({"a", "b", "c"}));
  outlast_grace();
  EXPECT_EQ(removals(), 0);
}

TEST_F(Edits, EvictNothingWhileTheWholeFolderIsGone) {
  start();
  shell("mv ../fleet ../away");
  berth_->await_log("No such file or directory");
  folder_.write("away/c.yaml", yaml_of({cluster("c")}));
  std::filesystem::rename(folder_ / "away", folder_ / "fleet");
  ASSERT_TRUE(comes_to_hold({"a", "b", "c"}));
  EXPECT_EQ(removals(), 0);
}

}  // namespace
}  // namespace berth::test
