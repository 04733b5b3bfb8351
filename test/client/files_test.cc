// berthctl on files, and on the embedded hub.

#include <absl/strings/str_replace.h>

#include "test/client/berthctl.h"

namespace berth::test {
namespace {

net::Finished on_example(const std::string& words, std::string input = {}) {
  return berthctl(words + " -f " + kExampleFleet, std::move(input));
}

constexpr const char* kOneInEurope = R"(apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: web, namespace: app}
spec:
  numberOfClusters: 1
  predicates:
    - requiredClusterSelector: {labelSelector: {matchLabels: {region: eu}}}
)";

TEST(Berthctl, SchedulesFiles) {
  EXPECT_EQ(on_example("schedule").output,
            R"(PLACEMENT       STATE      SELECTED  GROUP     CLUSTERS
app/monitoring  Satisfied  6         0 canary  berlin
                                     1         dublin, madrid, ohio
                                     2         oregon, oslo
app/web         Satisfied  2 of 2    0         dublin, oregon
)");
}

TEST(Berthctl, WhatScheduleWritesIsSettled) {
  for (const std::string format : {"yaml", "json"}) {
    const std::string state = on_example("schedule -o " + format).output;
    EXPECT_EQ(berthctl("diff -f " + kExampleFleet + " -f -", state).output,
              "No placement would change.\n");
  }
}

TEST(Berthctl, ReadsAFileHoweverItWasSaved) {
  const auto schedule = [](const std::string& text) {
    return berthctl("schedule -f " + kExampleFleet + " -f -", text).output;
  };
  const std::string plain = kOneInEurope;
  const std::string want = schedule(plain);
  ASSERT_THAT(want, HasSubstr("1 of 1"));
  const std::string variants[] = {
      absl::StrReplaceAll(plain, {{"\n", "\r\n"}}),
      "\xef\xbb\xbf" + plain,
      "---\n# Nothing.\n---\n" + plain + "...\n---\n",
      absl::StrReplaceAll(plain, {{"name: web,", "name: web, labels: &eu {region: eu},"},
                                  {"matchLabels: {region: eu}", "matchLabels: {<<: *eu}"}}),
      "apiVersion: v1\nkind: List\nitems:\n- " + absl::StrReplaceAll(plain, {{"\n", "\n  "}}),
      plain + "---\n{apiVersion: v1, kind: Secret, metadata: {name: other}}"};
  for (const std::string& text : variants) EXPECT_EQ(schedule(text), want) << text;
}

TEST(Berthctl, ExitStatusTellsAPipelineWhatHappened) {
  const std::pair<const char*, int> cases[] = {
      {"plan --label oslo:team=x", 0},   {"plan --taint dublin:repair", 2},
      {"plan --delete cluster/oslo", 2}, {"plan --delete placement/app/web", 2},
      {"plan --lose region=us", 2},      {"plan --apply -", 2},
      {"plan --lose region=mars", 1},    {"lint", 0}};
  for (const auto& [words, status] : cases)
    EXPECT_EQ(on_example(words, kOneInEurope).exit_code, status) << words;
  EXPECT_EQ(on_example("lint -f " BERTH_SOURCE_DIR "/test/client/troubled.yaml").exit_code, 2);
}

TEST(Berthctl, ErrorsSayWhatToDo) {
  const std::pair<const char*, const char*> cases[] = {
      {"explian", R"(did you mean "explain"?)"},
      {"explain app/wbe", R"(did you mean "app/web"?)"},
      {"explain web", R"(did you mean "app/web"?)"},
      {"explain app/web --clustr x", R"(did you mean "--cluster"?)"},
      {"explain app/web -c madird", R"(did you mean "madrid"?)"},
      {"get -o jsno", R"(did you mean "json"?)"},
      {"get --now noon", "is not a time"},
      {"plan", "name a change to try"},
      {"plan --taint dublin", "is not CLUSTER:KEY"},
      {"history app/web", "--server"},
      {"schedule -f -", "<stdin>:5: Placement web: spec.numberOfClusters"}};
  for (const auto& [words, message] : cases) {
    const net::Finished done =
        on_example(words, absl::StrReplaceAll(kOneInEurope, {{": 1", ": one"}}));
    EXPECT_EQ(done.exit_code, 1) << words;
    EXPECT_EQ(done.output, "") << words;
    EXPECT_THAT(done.errors, HasSubstr(message));
  }
}

TEST(Berthctl, UsersTextStaysTextOnPagesAndScreens) {
  constexpr const char* kHostile = R"(
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: odd, labels: {env: prod}}
spec:
  hubAcceptsClient: true
  taints: [{key: k, value: "<img src=x>\e[2J", effect: NoSelect}]
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: odd, namespace: app, annotations: {note: "</pre><img src=x>"}}
spec:
  prioritizerPolicy:
    configurations:
      - scoreCoordinate: {type: AddOn, addOn: {resourceName: u, scoreName: "<img src=x>\e[2J"}}
)";
  const TempDir folder;
  for (const std::string words : {"explain app/odd", "plan --taint dublin:k=<img>"}) {
    const net::Finished done =
        on_example(words + " -f - --html " + (folder / "page.html").string(), kHostile);
    EXPECT_THAT(done.output, HasSubstr("<img")) << done.errors;
    EXPECT_THAT(done.output, Not(HasSubstr("\x1b")));
    const std::string page = must(read_file(folder / "page.html"));
    EXPECT_THAT(page, HasSubstr("&lt;img"));
    EXPECT_THAT(page, Not(HasSubstr("<img")));
  }
}

TEST(Berthctl, ColourIsForTerminalsThatWantIt) {
  const auto on_terminal = [](const char* no_color) {
    return run({.arguments = {"script", "-qec", BERTH_BIN_DIR "/berthctl plugins", "/dev/null"},
                .environment = {{"TERM", "xterm"}, {"NO_COLOR", no_color}, {"SHELL", "/bin/sh"}}})
        .output;
  };
  EXPECT_THAT(on_terminal(""), HasSubstr("\x1b[2mPLUGIN"));
  EXPECT_THAT(on_terminal("1"), ::testing::StartsWith("PLUGIN"));
  EXPECT_THAT(berthctl("plugins").output, ::testing::StartsWith("PLUGIN"));
}

TEST(Berthctl, ARunningBerthGivesTheSameAnswersAsItsFiles) {
  const TempDir folder;
  const std::string fleet = folder / "fleet";
  const std::string state = folder / "state";
  std::filesystem::copy(kExampleFleet, fleet);
  const std::string program = BERTH_BIN_DIR "/berth";
  ControllerProcess berth({program, "controller", "--manifests", fleet, "--state-dir", state});
  const std::string server = fmt::format(" --server 127.0.0.1:{} --plaintext", berth.port() + 1);
  const std::string files = fmt::format(" -f {} -f {}", fleet, state);
  ASSERT_TRUE(
      wait_until([&] { return count_of(berthctl("get" + server).output, "Satisfied") == 2; }));

  for (const std::string words :
       {"explain app/web", "explain app/web -c madrid", "get", "lint", "get app/monitoring",
        "plan --lose region=eu", "diff", "plugins"}) {
    const std::string as_json = words + " -o json";
    const net::Finished remote = berthctl(as_json + server);
    EXPECT_THAT(remote.output, ::testing::StartsWith("{")) << remote.errors;
    EXPECT_EQ(remote.output, berthctl(as_json + files).output) << words;
  }

  const auto watch = spawn(berthctl_command("watch app/web" + server));
  ASSERT_TRUE(wait_until([&] { return !watch->errors().empty(); }));
  folder.write("fleet/placements.yaml", kOneInEurope);
  const std::string line = "app/web  oregon removed: predicates[0]: wants label region=eu";
  wait_until([&] { return count_of(watch->output(), line) > 0; });
  EXPECT_THAT(watch->output(), HasSubstr(line));
  EXPECT_THAT(berthctl("history app/web" + server).output, HasSubstr(line));
  EXPECT_EQ(berth.terminate(), 0);
  EXPECT_EQ(watch->wait(60s), 1);
}

}  // namespace
}  // namespace berth::test
