// berthctl on a real hub, with the real controller. This includes the commands in the docs.

#include <regex>

#include "model/manifest/manifest.h"
#include "test/client/berthctl.h"

namespace berth::test {
namespace {

// A command of a page's `console` blocks, and what it is shown to print.
struct ShownCommand {
  std::string command;
  std::string output;
};

// What follows this heading shows another hub.
constexpr std::string_view kProfilesHeading = "\n## Under a profile\n";

std::vector<ShownCommand> commands_in(const std::string& page, std::string_view from) {
  std::vector<ShownCommand> shown;
  const std::string text = must(read_file(BERTH_SOURCE_DIR "/docs/" + page));
  const size_t start = text.find(from);
  std::istringstream lines(text.substr(start, text.find(kProfilesHeading, start + 1) - start));
  bool in_block = false;
  bool in_document = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_block = line == "```console";
    } else if (in_document) {
      shown.back().command += "\n" + line;
      in_document = line != "EOF";
    } else if (in_block && line.starts_with("$ ")) {
      shown.push_back({line.substr(2)});
      in_document = line.ends_with("<<'EOF'");
    } else if (in_block) {
      shown.back().output += line + "\n";
    }
  }
  return shown;
}

// "..." stands for any text, and any time for any other.
bool prints_as_shown(const std::string& output, const std::string& shown) {
  const auto timeless = [](const std::string& text) {
    return std::regex_replace(text, std::regex(R"(\d{4}-\d\d-\d\dT[\d:]{8}Z)"), "TIME");
  };
  const std::string special = R"([.^$|()\[\]{}*+?\\])";
  const std::string literal = std::regex_replace(timeless(shown), std::regex(special), R"(\$&)");
  const std::string pattern =
      std::regex_replace(literal, std::regex(R"(\\\.\\\.\\\.\n?)"), R"([\s\S]*)");
  return std::regex_match(timeless(output), std::regex(pattern));
}

class OnHub : public ::testing::Test {
 protected:
  void SetUp() override {
    BERTH_NEEDS_API_SERVER();
    hub.emplace();
    kubeconfig = hub->server().kubeconfig("admin");
  }

  void start_with(const std::vector<std::string>& paths, size_t placements) {
    const net::KeyPair pair = must(net::make_certificate(
        {.subject = {"berth"}, .hosts = {"127.0.0.1"}, .issuer = &hub->server().authority()}));
    folder.write("tls.crt", pair.certificate);
    folder.write("tls.key", pair.key);
    hub->apply(must(load_manifests(paths, "default")).objects);
    const uint16_t port =
        hub->start({.flags = {"--serving-cert-dir=" + folder.path().string()}}).port();
    server = fmt::format("--server 127.0.0.1:{} --certificate-authority {}", port + 1,
                         folder.write("ca.crt", hub->server().authority().certificate).string());
    ASSERT_TRUE(wait_until([&] {
      const std::string table = as_admin("get -A " + server).output;
      return count_of(table, "\n") == placements + 1 && count_of(table, "Pending") == 0;
    })) << as_admin("get -A " + server).errors;
  }

  net::Finished as_admin(const std::string& words) const {
    return berthctl(words + " --kubeconfig " + kubeconfig);
  }

  void run_page(const std::string& page, std::string_view from = "") const {
    const std::vector<ShownCommand> shown = commands_in(page, from);
    ASSERT_FALSE(shown.empty());
    const std::string path =
        fmt::format("{}:{}:{}:{}", BERTH_BIN_DIR, net::environment_variable("PATH"),
                    BERTH_TOOLS_DIR, net::environment_variable("KUBEBUILDER_ASSETS"));
    for (const ShownCommand& step : shown) {
      const net::Command command{.arguments = {"bash", "-c", "exec 2>&1\n" + step.command},
                                 .environment = {{"PATH", path},
                                                 {"HOME", folder.path()},
                                                 {"KUBECONFIG", kubeconfig},
                                                 {"BERTH", server + " --kubeconfig " + kubeconfig}},
                                 .folder = folder.path()};
      std::string output;
      const auto matches = [&] {
        return prints_as_shown(output = run(command).output, step.output);
      };
      // What only reads may have to wait for the controller.
      EXPECT_TRUE(step.command.starts_with("berthctl") ? wait_until(matches, 20s) : matches())
          << "$ " << step.command << "\n"
          << output;
    }
  }

  TempDir folder;
  std::optional<LiveHub> hub;
  std::string kubeconfig;
  std::string server;
};

TEST_F(OnHub, PlanPredictsWhatTheControllerThenDoes) {
  start_with({kExampleFleet}, 2);
  const std::string plan = "plan --taint dublin:repair -o json ";
  const net::Finished predicted = as_admin(plan);
  EXPECT_EQ(predicted.exit_code, 2);
  EXPECT_EQ(as_admin(plan + server).output, predicted.output);

  const JsonDocument forecast = must(parse_json(predicted.output));
  std::map<std::string, Names> after;
  Names removals;
  for (const Json placement : forecast["placements"].items()) {
    const std::string name = placement["name"].string();
    Names& clusters = after[name] = hub->consumer().clusters(name);
    for (const Json move : placement["added"].items()) clusters.push_back(move["cluster"].string());
    for (const Json move : placement["removed"].items()) {
      std::erase(clusters, move["cluster"].text());
      removals.push_back(fmt::format("app/{} -{}", name, move["cluster"].text()));
    }
    std::ranges::sort(clusters);
  }
  ASSERT_THAT(after["web"], ElementsAre("berlin", "oregon"));

  const auto watch = spawn(berthctl_command("watch app/web --kubeconfig " + kubeconfig));
  ASSERT_TRUE(wait_until([&] { return !watch->errors().empty(); }));
  hub->patch(Kind::kCluster, "dublin", "spec: {taints: [{key: repair, effect: NoSelect}]}");
  for (const auto& [name, clusters] : after)
    EXPECT_EQ(hub->consumer().await(name, clusters), clusters);
  EXPECT_THAT(hub->consumer().removals(), ::testing::UnorderedElementsAreArray(removals));
  EXPECT_TRUE(wait_until([&] { return count_of(watch->output(), "dublin removed") == 1; }));
}

TEST_F(OnHub, RefusalsSayWhatIsMissing) {
  start_with({kExampleFleet}, 2);
  const std::string nobody = " --token " + hub->server().token("nobody");
  EXPECT_THAT(berthctl("explain app/web " + server).errors, HasSubstr("give --token-file"));
  EXPECT_THAT(berthctl("explain app/web --token bad " + server).errors, HasSubstr("not valid"));
  EXPECT_THAT(berthctl("explain app/web " + server + nobody).errors, HasSubstr("may not get"));
  const std::string address = server.substr(0, server.find(" --certificate"));
  EXPECT_THAT(as_admin("get " + address).errors, HasSubstr("--certificate-authority"));
  EXPECT_EQ(as_admin("get --insecure-skip-tls-verify " + address).exit_code, 0);
  EXPECT_THAT(berthctl("diff --kubeconfig " + hub->server().kubeconfig("nobody").string()).errors,
              HasSubstr("ask Berth itself with --server"));
}

TEST_F(OnHub, GrpcKeepsToTheLeastVersionOfTls) {
  for (const std::string least : {"VersionTLS12", "VersionTLS13"}) {
    ControllerProcess& berth =
        hub->start({.command = "debug", .flags = {"--tls-min-version=" + least}});
    berth.await_log("started");
    const auto connects = [&](const char* version) {
      const std::string address = fmt::format("127.0.0.1:{}", berth.port() + 1);
      const net::Finished done =
          run({.arguments = {"openssl", "s_client", "-alpn", "h2", version, "-connect", address}});
      return count_of(done.output, "BEGIN CERTIFICATE") > 0;
    };
    EXPECT_EQ(connects("-tls1_2"), least == "VersionTLS12");
    EXPECT_TRUE(connects("-tls1_3"));
  }
}

TEST_F(OnHub, TheTroubleshootingPageIsTrue) {
  start_with({kExampleFleet}, 2);
  hub->apply(must(parse_manifests(must(read_file(BERTH_SOURCE_DIR "/test/client/troubled.yaml")),
                                  "troubled.yaml", "default"))
                 .objects);
  run_page("troubleshooting.md");
}

TEST_F(OnHub, TheProfilesSectionOfTheTroubleshootingPageIsTrue) {
  start_with({kProfiledFleet}, 4);
  run_page("troubleshooting.md", kProfilesHeading);
}

TEST_F(OnHub, AHubsConfigurationMayBeBrokenOrForbidden) {
  start_with({kProfiledFleet}, 4);
  hub->server().grant(
      "tenant",
      "[{apiGroups: [cluster.open-cluster-management.io], resources: ['*'], verbs: [list]}]");
  const net::Finished blind =
      berthctl("get -A --kubeconfig " + hub->server().kubeconfig("tenant").string());
  EXPECT_EQ(blind.exit_code, 0);
  EXPECT_EQ(count_of(blind.errors, "may not list ConfigMaps in open-cluster-management-hub"), 1);

  ASSERT_TRUE(
      wait_until([&] { return count_of(as_admin("get app/db").output, "Satisfied") == 1; }));
  hub->patch(Kind::kConfigMap, "open-cluster-management-hub/berth-config",
             "data: {config.yaml: 'oops: 1'}");
  const net::Finished explained = as_admin("explain app/db");
  EXPECT_THAT(explained.output, HasSubstr("profile managed"));
  EXPECT_THAT(explained.errors, ::testing::AllOf(HasSubstr("config.yaml:1: oops"),
                                                 HasSubstr("the last good configuration stands")));
  EXPECT_THAT(as_admin("config show").output, HasSubstr("managed"));
  EXPECT_EQ(as_admin("config check").exit_code, 1);
}

TEST_F(OnHub, TheAddOnScoresPageIsTrue) {
  start_with({kExampleFleet}, 2);
  run_page("add-on-scores.md");
}

}  // namespace
}  // namespace berth::test
