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

TEST(Berthctl, TheConfigurationComesFromAFlagOrElseFromTheFiles) {
  const std::string files = fmt::format(" -f {}", kProfiledFleet);
  EXPECT_THAT(berthctl("schedule -o yaml" + files).output, HasSubstr("id=1 booked=cpu:6"));
  EXPECT_EQ(berthctl("config check" + files).output,
            "The configuration is valid: 1 profile, 1 grant, 1 priority class and 0 ID pools.\n");
  const TempDir folder;
  const std::string shown = berthctl("config show" + files).output;
  EXPECT_THAT(shown, HasSubstr("perCluster: 5"));
  EXPECT_EQ(berthctl("config show " + folder.write("same.yaml", shown).string()).output, shown);
  EXPECT_THAT(
      berthctl(
          "get app/db --scheduler-config " +
          folder.write("other.yaml", absl::StrReplaceAll(shown, {{"managed", "other"}})).string() +
          files)
          .output,
      HasSubstr("profile other (Sticky)"));
  EXPECT_THAT(on_example("config check").errors, HasSubstr("found no ConfigMap berth-config"));
}

TEST(Berthctl, ABrokenConfigurationIsAnErrorThatNamesItsLine) {
  const TempDir folder;
  const std::string file =
      folder.write("config.yaml", "profiles:\n  a:\n    plugins: {Gnag: {}}\n");
  const std::string map =
      absl::StrReplaceAll(must(read_file(kProfiledFleet)), {{"Gang:", "Gnag:"}});
  for (const std::string words :
       {"schedule", "get", "explain app/web", "lint", "diff", "plan --taint oslo:x", "rebalance",
        "drain-status oslo", "config check", "config show"}) {
    for (const auto& [done, place] :
         {std::pair(on_example(fmt::format("{} --scheduler-config {}", words, file)),
                    file + ":3: "),
          {berthctl(words + " -f -", map), "berth-config, config.yaml:13: "}}) {
      EXPECT_EQ(done.exit_code, 1) << words;
      EXPECT_THAT(done.errors,
                  ::testing::AllOf(HasSubstr(place), HasSubstr(R"(did you mean "Gang"?)")))
          << words;
    }
  }
}

TEST(Berthctl, APluginShowsItsConfigAndAnnotations) {
  EXPECT_THAT(berthctl("plugins Preemption").output,
              ::testing::AllOf(HasSubstr("maxVictimsPerCluster  integer  default 20"),
                               HasSubstr("placement.berth/priority-class")));
  EXPECT_THAT(berthctl("plugins Gnag").errors, HasSubstr(R"(did you mean "Gang"?)"));
}

TEST(Berthctl, DrainStatusFollowsADrainToItsEnd) {
  const TempDir folder;
  std::string fleet = must(read_file(kProfiledFleet));
  const auto edit = [&](const char* from, const char* to) {
    fleet = absl::StrReplaceAll(fleet, {{from, to}});
    must(replace_file(folder / "fleet/all.yaml", fleet));
  };
  edit(R"(cpu: "6")", R"(cpu: "5")");
  const std::string program = BERTH_BIN_DIR "/berth";
  const ControllerProcess berth(
      {program, "controller", "--manifests", folder / "fleet", "--state-dir", folder / "state"});
  const std::string server = fmt::format(" --server 127.0.0.1:{} --plaintext", berth.port() + 1);
  const std::string follow = "drain-status berlin" + server;
  ASSERT_TRUE(
      wait_until([&] { return count_of(berthctl("get" + server).output, " Satisfied") == 1; }));
  const net::Finished untainted = berthctl(follow);
  EXPECT_EQ(untainted.exit_code, 2);
  EXPECT_THAT(untainted.output, HasSubstr("keeps 1 decision that can never move"));

  edit("{name: berlin}\nspec: {",
       "{name: berlin}\nspec: {taints: [{key: repair, effect: NoSelectIfNew}], ");
  ASSERT_TRUE(wait_until([&] {
    return count_of(berthctl("rebalance" + server).output, "Blocked: no room (1)") == 1;
  }));
  const net::Finished late = berthctl(follow + " --timeout 1ms");
  EXPECT_EQ(late.exit_code, 1);
  EXPECT_THAT(late.errors, HasSubstr("berlin still has 1 decision to move"));

  const auto plain = spawn(berthctl_command(follow));
  const auto on_terminal =
      spawn({.arguments = {"script", "-qec", BERTH_BIN_DIR "/berthctl " + follow, "/dev/null"},
             .environment = {{"TERM", "xterm"}, {"NO_COLOR", "1"}, {"SHELL", "/bin/sh"}}});
  ASSERT_TRUE(wait_until(
      [&] { return count_of(plain->output() + on_terminal->output(), "0 of 1 moved") == 2; }));
  edit(R"(cpu: "5")", R"(cpu: "6")");
  EXPECT_EQ(plain->wait(60s), 0);
  EXPECT_THAT(plain->output(),
              ::testing::EndsWith("  app/db  has left\n1 of 1 moved\nberlin is drained.\n"));
  EXPECT_THAT(plain->output(), Not(HasSubstr("\x1b")));
  EXPECT_EQ(on_terminal->wait(60s), 0);
  EXPECT_THAT(on_terminal->output(), HasSubstr("■■] 1 of 1 moved"));
  EXPECT_THAT(
      berthctl("history app/db" + server).output,
      HasSubstr("berlin removed: moved to oslo by DrainTainted: taint repair:NoSelectIfNew"));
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
        "plan --lose region=eu", "diff", "plugins", "rebalance", "drain-status dublin --once"}) {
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
