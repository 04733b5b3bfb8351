#include <sstream>

#include "base/files.h"
#include "test/e2e/e2e.h"

namespace berth::test {
namespace {

using DropIn = OnHub;

bool shakes_hands(int port, const Names& options) {
  Names words{"openssl", "s_client",   "-connect", fmt::format("127.0.0.1:{}", port),
              "-alpn",   "h2,http/1.1"};
  words.insert(words.end(), options.begin(), options.end());
  const std::string said = run({.arguments = words}).output;
  return said.find("Cipher is ") != said.npos && said.find("Cipher is (NONE)") == said.npos;
}

TEST_F(DropIn, FailsOverAndSaysWhyInOcmsEvents) {
  hub().apply({cluster("a"), cluster("b"), placement("web", "{numberOfClusters: 1}")});
  ControllerProcess& berth = hub().start();
  ASSERT_TRUE(comes_to_hold("web", {"a"}));
  hub().apply(cluster("a").taint("outage"));
  ASSERT_TRUE(comes_to_hold("web", {"b"}));
  EXPECT_THAT(consumer().removals(), ElementsAre("app/web -a"));
  berth.await_log("cluster removed placement=app/web cluster=a cause=");
  EXPECT_THAT(berth.log(), HasSubstr("outage"));

  hub().apply(
      {cluster("c"),
       placement("web", "{decisionStrategy: {groupStrategy: {clustersPerDecisionGroup: 1}}}")});
  ASSERT_TRUE(comes_to_hold("web", {"b", "c"}));
  hub().remove(Kind::kCluster, "c");
  const auto all_four = ::testing::IsSupersetOf({"Normal DecisionCreate DecisionCreated app/web",
                                                 "Normal DecisionUpdate DecisionUpdated app/web",
                                                 "Normal DecisionDelete DecisionDeleted app/web",
                                                 "Normal ScoreUpdate ScoreUpdated app/web"});
  wait_until([&] { return ::testing::Value(hub().events(), all_four); });
  EXPECT_THAT(hub().events(), all_four);
}

TEST_F(DropIn, SignsItsEventsAsOcmDoes) {
  hub().apply({cluster("a"), cluster("b"), placement("web", "{numberOfClusters: 1}")});
  hub().start();
  const auto events = [&] {
    return hub().server().get("/apis/events.k8s.io/v1/namespaces/app/events");
  };
  ASSERT_TRUE(wait_until([&] { return count_of(to_json(events().root()), "ScoreUpdated") > 0; }));
  const JsonDocument all = events();
  for (const Json event : all["items"].items()) {
    EXPECT_EQ(event["reportingController"].text(), "placement-controller");
    EXPECT_EQ(event["reportingInstance"].text(), "placement-controller-" + net::host_name());
    EXPECT_EQ(event["regarding"]["kind"].text(), "Placement");
    EXPECT_EQ(event["related"]["name"].text(), "web-decision-1");
    if (event["reason"].text() == "ScoreUpdate") {
      EXPECT_EQ(event["note"].text(), "a:100 b:100 ");
    }
  }
}

TEST_F(DropIn, MendsAPageAndKeepsWhatOthersAddedToIt) {
  start_with_web();
  const std::string page = LiveHub::path_of(Kind::kPage, "web-decision-1");
  const auto first_entry = [&] {
    return hub()
        .server()
        .admin()
        .call({.path = page})
        .body["status"]["decisions"]
        .item(0)["clusterName"]
        .string();
  };
  hub().server().patch(page, "metadata: {labels: {team: blue}, annotations: {note: kept}}");
  hub().server().patch(page + "/status", "status: {decisions: [{clusterName: x, reason: ''}]}");
  ASSERT_TRUE(wait_until([&] { return first_entry() == "a"; }));
  const JsonDocument mended = hub().server().get(page);
  EXPECT_EQ(mended["metadata"]["labels"]["team"].text(), "blue");
  EXPECT_EQ(mended["metadata"]["annotations"]["note"].text(), "kept");

  hub().server().remove(page);
  EXPECT_TRUE(wait_until([&] { return first_entry() == "a"; }));
}

TEST_F(DropIn, TheShippedManifestsAreAcceptedAndTheirArgumentsRun) {
  for (const char* file : {"deployment", "disruption-budget", "service"})
    hub().server().apply(
        must(read_file(fmt::format(BERTH_SOURCE_DIR "/manifests/standalone/{}.yaml", file))));
  const JsonDocument deployment =
      hub().server().get(kube::object_path({"apps/v1", "deployments"}, kHubNamespace, "berth"));
  const Json container = deployment["spec"]["template"]["spec"]["containers"].item(0);
  Names words;
  for (const Json word : container["args"].items()) words.push_back(word.string());
  ASSERT_EQ(words.at(0), "/placement");

  const TempDir root;
  std::filesystem::create_symlink(kBerth, root / "placement");
  const ControllerProcess& berth = start_with_web({.binary = root / "placement",
                                                   .command = words.at(1),
                                                   .elect = true,
                                                   .flags = {words.begin() + 2, words.end()}});
  for (const char* probe : {"livenessProbe", "readinessProbe"})
    EXPECT_TRUE(berth.get(container[probe]["httpGet"]["path"].string()).ok()) << probe;
}

TEST_F(DropIn, TakesOcmsFlagsInBothForms) {
  const TempDir folder;
  const std::string watched = folder.write("watched", "");
  const std::pair<std::string, std::string> flags[] = {
      {"--kube-api-qps", "50"},
      {"--kube-api-burst", "100"},
      {"--leader-election-lease-duration", "2m17s"},
      {"--leader-election-renew-deadline", "107s"},
      {"--leader-election-retry-period", "26s"},
      {"--tls-min-version", "VersionTLS12"},
      {"--tls-cipher-suites", "TLS_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"},
      {"--config", folder.write("config.yaml", "kind: GenericOperatorConfig")},
      {"--terminate-on-files", watched},
      {"--v", "2"},
      {"-v", "2"},
      {"--vmodule", "scheduler=4"},
      {"--log-flush-frequency", "5s"}};
  Names joined;
  Names apart;
  for (const auto& [name, value] : flags) {
    joined.push_back(fmt::format("{}={}", name, value));
    apart.insert(apart.end(), {name, value});
  }
  hub().apply(cluster("a"));
  for (const auto& [name, words] : {std::pair("joined", joined), std::pair("apart", apart)}) {
    hub().apply(placement(name));
    ControllerProcess& berth = hub().start({.elect = true, .flags = words});
    ASSERT_TRUE(comes_to_hold(name, {"a"}));
    folder.write("watched", name);
    EXPECT_EQ(berth.await_exit(), 0);
  }
}

TEST(Flags, AreRefusedByName) {
  const std::pair<const char*, const char*> cases[] = {
      {"--tls-min-version=1.2", "VersionTLS10 to VersionTLS13"},
      {"--tls-cipher-suites=TLS_NONSENSE", "TLS_NONSENSE"},
      {"--listen=localhost", "--listen"},
      {"--leader-election-retry-period=soon", "--leader-election-retry-period"},
      {"--namespace=Upper", "--namespace"},
      {"--manifests=fleet", "--state-dir"},
      {"--no-such-flag", "--no-such-flag"}};
  const TempDir empty;
  for (const auto& [flag, named] : cases) {
    const net::Finished finished = run({.arguments = {kBerth, "controller", flag},
                                        .environment = {{"KUBERNETES_SERVICE_HOST", ""}},
                                        .folder = empty.path()});
    EXPECT_EQ(finished.exit_code, 2) << flag;
    EXPECT_THAT(finished.errors, HasSubstr(named));
  }
}

TEST_F(DropIn, KeepsToTheTlsVersionAndCiphersOnBothPorts) {
  const TempDir folder;
  const std::string config =
      folder.write("config.yaml", "servingInfo: {minTLSVersion: VersionTLS13}");
  const Names aes128{"-tls1_2", "-cipher", "ECDHE-ECDSA-AES128-GCM-SHA256"};
  const Names aes256{"-tls1_2", "-cipher", "ECDHE-ECDSA-AES256-GCM-SHA384"};
  const struct {
    Names flags;
    Names accepted;
    Names refused;
  } cases[] = {
      {{}, {"-tls1_2"}, {"-tls1_1", "-cipher", "ALL:@SECLEVEL=0"}},
      {{"--tls-min-version=VersionTLS13"}, {"-tls1_3"}, {"-tls1_2"}},
      {{"--tls-cipher-suites=TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384"}, aes256, aes128},
      {{"--tls-min-version=VersionTLS12", "--config", config}, {"-tls1_3"}, {"-tls1_2"}},
  };
  for (const auto& row : cases) {
    ControllerProcess& berth = hub().start({.flags = row.flags});
    berth.await_log("started");
    for (const int above : {0, 1}) {
      SCOPED_TRACE(::testing::PrintToString(row.flags) + (above == 0 ? " HTTPS" : " gRPC"));
      EXPECT_TRUE(shakes_hands(berth.port() + above, row.accepted));
      EXPECT_FALSE(shakes_hands(berth.port() + above, row.refused));
    }
  }
}

TEST_F(DropIn, TakesUpACertificateThatIsMountedLater) {
  const TempDir mount;
  ControllerProcess& berth = hub().start({.flags = {"--serving-cert-dir", mount.path()}});
  berth.await_log("started");
  const net::KeyPair authority =
      must(net::make_certificate({.subject = {.common_name = "issuer"}}));
  EXPECT_FALSE(berth.get("/healthz", "", authority.certificate).ok());

  const net::KeyPair pair = must(net::make_certificate(
      {.subject = {.common_name = "berth"}, .hosts = {"127.0.0.1"}, .issuer = &authority}));
  mount.write("tls.key", pair.key);
  mount.write("tls.crt", pair.certificate);
  EXPECT_TRUE(wait_until([&] { return berth.get("/healthz", "", authority.certificate).ok(); }));
  const Names verified{"-verify_return_error", "-CAfile",
                       mount.write("ca.crt", authority.certificate)};
  EXPECT_TRUE(wait_until([&] { return shakes_hands(berth.port() + 1, verified); }));
}

TEST_F(DropIn, ServesHealthToAllAndMetricsToThoseWithTheRight) {
  const ControllerProcess& berth = start_with_web();
  for (const char* path : {"/healthz", "/readyz", "/livez"}) EXPECT_EQ(berth.get(path).text, "ok");
  EXPECT_EQ(berth.get("/metrics").status, 401);
  EXPECT_EQ(berth.get("/metrics", "not-a-token").status, 401);
  EXPECT_EQ(berth.get("/metrics", hub().server().token("nobody")).status, 403);

  hub().server().grant("tenant", "[{nonResourceURLs: [/metrics], verbs: [get]}]");
  const std::string metrics = berth.get("/metrics", hub().server().token("tenant")).text;
  for (const char* step : {"scheduling", "bind", "plugin", "cel_runtime"}) {
    EXPECT_THAT(
        metrics,
        HasSubstr(fmt::format(
            R"(scheduling_{}_duration_seconds_bucket{{name="placement_scheduling",)", step)));
  }
  EXPECT_THAT(metrics, HasSubstr(R"(plugin_name="TaintToleration",plugin_type="filter")"));

  const std::string alerts = must(read_file(BERTH_SOURCE_DIR "/manifests/monitoring/alerts.yaml"));
  Names watched;
  std::istringstream words(alerts);
  for (std::string word; words >> word;) {
    const size_t start = std::min(word.find("berth_"), word.find("leader_"));
    if (start != word.npos)
      watched.push_back(word.substr(start, word.find_first_of("[{)", start) - start));
  }
  EXPECT_THAT(watched, Contains("berth_hub_synced"));
  for (const std::string& name : watched) EXPECT_THAT(metrics, HasSubstr("\n" + name));
}

TEST_F(DropIn, DebugExplainsAndNeverWrites) {
  hub().apply({cluster("a"), placement("web", "{numberOfClusters: 1}")});
  ControllerProcess& debug = hub().start({.command = "debug", .elect = true});
  debug.await_log("the hub is listed");
  const kube::Reply reply = debug.get("/debug/placements/app/web", admin_token());
  const JsonDocument answer = must(parse_json(reply.text));
  EXPECT_EQ(answer["aggregatedScores"].item(0)["clusterName"].text(), "a") << reply.text;
  EXPECT_EQ(debug.get("/debug/placements/app/web", hub().server().token("nobody")).status, 403);
  EXPECT_EQ(debug.terminate(), 0);

  EXPECT_EQ(hub().list(Kind::kPage).root().size(), 0);
  EXPECT_FALSE(hub().get(Kind::kPlacement, "web")["status"]);
  EXPECT_THAT(hub().events(), IsEmpty());
  EXPECT_EQ(
      hub()
          .server()
          .get(
              "/apis/coordination.k8s.io/v1/namespaces/open-cluster-management-hub/leases")["items"]
          .size(),
      0);
}

TEST_F(DropIn, LogsJsonLinesWithoutSecrets) {
  ControllerProcess& berth = start_with_web({.flags = {"--log-format=json", "-v=9"}});
  hub().apply(placement(
      "odd",
      R"({prioritizerPolicy: {configurations: [{scoreCoordinate: {type: BuiltIn, builtIn: "a\"\n}"}}]}})"));
  berth.await_log("placement holds its clusters");
  berth.get("/metrics", "a-callers-secret");
  berth.get("/metrics", admin_token());
  EXPECT_EQ(berth.terminate(), 0);

  Names changes;
  std::istringstream lines(berth.log());
  for (std::string line; std::getline(lines, line);) {
    const JsonDocument entry = must(parse_json(line));
    EXPECT_TRUE(parse_time(entry["time"].text()) && entry["level"] && entry["msg"]) << line;
    if (entry["cluster"] && entry["cause"])
      changes.push_back(fmt::format("{}: {} {}", entry["msg"].text(), entry["placement"].text(),
                                    entry["cluster"].text()));
  }
  EXPECT_THAT(changes, ElementsAre("cluster added: app/web a"));
  EXPECT_THAT(berth.log(),
              AllOf(Not(HasSubstr("a-callers-secret")), Not(HasSubstr(admin_token()))));
}

}  // namespace
}  // namespace berth::test
