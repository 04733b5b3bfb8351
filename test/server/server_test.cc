// The server as a real gRPC client sees it, with a real API server to vouch for callers.

#include <berth/debug/v1/debug.grpc.pb.h>
#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <future>
#include <list>

#include "controller/inspect/api.h"
#include "controller/server/debug_server.h"
#include "controller/testing/test_bed.h"
#include "model/codec.h"
#include "plugins/testing/extender/fake_extender.h"
#include "test/support/api_server.h"

namespace berth::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Stub = api::Debug::Stub;
using testing::cluster;

template <typename Request>
Request about(const std::string& ns, const std::string& name) {
  Request request;
  request.set_namespace_(ns);
  request.set_name(name);
  return request;
}

std::string placement_in(const std::string& ns) {
  return fmt::format(R"({{"apiVersion": "cluster.open-cluster-management.io/v1beta1",
      "kind": "Placement", "metadata": {{"name": "new", "namespace": "{}"}}, "spec": {{}}}})",
                     ns);
}

std::string manifest_of(const Object& object) { return to_json(encode(object).root()); }

Object hub_map(std::string_view name, std::string_view data_key, const std::string& text) {
  return testing::config_map(fmt::format("open-cluster-management-hub/{}", name),
                             {{std::string(data_key), text}});
}

std::string config_with_extender(const testing::FakeExtender& extender,
                                 std::string_view more = "") {
  return fmt::format(R"(
namespaces: [{{match: app, profiles: [priced]}}]
profiles:
  priced:
    selection: Sticky
    extenders: [{{name: cost, address: "{}", plaintext: true, filter: true, bind: true, {}}}])",
                     extender.address(), more);
}

// app/web has every cluster. The namespace "eu" is bound to berlin and dublin, which eu/shop has.
class Server : public ::testing::Test {
 protected:
  void serve(const std::shared_ptr<grpc::ChannelCredentials>& credentials =
                 grpc::InsecureChannelCredentials()) {
    server = must(DebugServer::start(options));
    connect(credentials);
  }

  void connect(const std::shared_ptr<grpc::ChannelCredentials>& credentials) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetSslTargetNameOverride("localhost");
    stub = api::Debug::NewStub(grpc::CreateCustomChannel(
        fmt::format("ipv4:127.0.0.1:{}", server->grpc_port()), credentials, arguments));
  }

  grpc::ClientContext& context() {
    grpc::ClientContext& made = contexts.emplace_back();
    made.set_deadline(std::chrono::system_clock::now() + 120s);
    if (!token.empty()) made.AddMetadata("authorization", "Bearer " + token);
    return made;
  }

  template <typename Request, typename Reply>
  grpc::StatusCode code(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
                        const Request& request = {}) {
    Reply reply;
    return (stub.get()->*method)(&context(), request, &reply).error_code();
  }

  template <typename Request, typename Reply>
  Reply ask(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
            const Request& request = {}) {
    Reply reply;
    const grpc::Status status = (stub.get()->*method)(&context(), request, &reply);
    if (!status.ok()) throw std::runtime_error(status.error_message());
    return reply;
  }

  std::unique_ptr<grpc::ClientReader<api::Change>> watch(const std::string& ns) {
    auto reader = stub->WatchChanges(&context(), about<api::WatchChangesRequest>(ns, ""));
    reader->WaitForInitialMetadata();
    return reader;
  }

  // The status of every method, for questions about one placement.
  std::vector<grpc::StatusCode> codes_for(const std::string& ns, const std::string& name) {
    api::ListPlacementsRequest list;
    list.set_namespace_(ns);
    api::LintRequest lint;
    lint.set_namespace_(ns);
    api::ExplainRequest tried;
    tried.set_manifest(placement_in(ns));
    api::SimulateRequest trial;
    trial.set_manifests(placement_in(ns));
    const auto reader = watch(ns);
    const bool watching = contexts.back().GetServerInitialMetadata().contains("berth-watch");
    if (watching) contexts.back().TryCancel();
    const grpc::StatusCode watch_ended = reader->Finish().error_code();
    return {code(&Stub::ListPlacements, list),
            code(&Stub::GetDecisions, about<api::GetDecisionsRequest>(ns, name)),
            code(&Stub::GetHistory, about<api::GetHistoryRequest>(ns, name)),
            code(&Stub::Explain, about<api::ExplainRequest>(ns, name)),
            code(&Stub::Explain, tried),
            code(&Stub::Simulate, trial),
            code(&Stub::Lint, lint),
            watching ? grpc::OK : watch_ended};
  }

  net::HttpResponse http(net::HttpRequest request, const kube::User& user = {}) {
    const auto reply = std::make_shared<std::promise<net::HttpResponse>>();
    server->serve_http(user, std::move(request),
                       [reply](net::HttpResponse given) { reply->set_value(std::move(given)); });
    return reply->get_future().get();
  }

  // Before anything is asked.
  void add_to_hub(const std::vector<Object>& objects) {
    bed.apply(objects);
    snapshot.objects = bed.fleet().snapshot();
  }

  const Registry registry = builtin_registry();
  testing::TestBed bed{
      {cluster("berlin").label("region", "eu"), cluster("dublin").label("region", "eu"),
       cluster("secret"), testing::cluster_set("eu", "{matchLabels: {region: eu}}"),
       testing::binding("eu/eu"), testing::placement("web"), testing::placement("eu/shop")}};
  Snapshot snapshot{.objects = bed.fleet().snapshot(), .current = true};
  std::optional<kube::Access> access;
  DebugServer::Options options{.grpc_address = {"127.0.0.1", 0},
                               .registry = &registry,
                               .snapshot = [this] { return snapshot; }};
  std::unique_ptr<DebugServer> server;
  std::unique_ptr<Stub> stub;
  std::list<grpc::ClientContext> contexts;
  std::string token;
};

TEST_F(Server, ExplainComesInPages) {
  serve();
  auto request = about<api::ExplainRequest>("app", "web");
  request.set_page_size(2);
  const api::Explanation first = ask(&Stub::Explain, request);
  request.set_page_token(first.next_page_token());
  const api::Explanation second = ask(&Stub::Explain, request);
  EXPECT_EQ(first.state().selected(), 3);
  EXPECT_EQ(first.clusters_size(), 2);
  EXPECT_EQ(second.clusters_size(), 1);
  EXPECT_EQ(second.next_page_token(), "");
  request.set_page_token("gone:2");
  EXPECT_EQ(code(&Stub::Explain, request), grpc::ABORTED);
}

TEST_F(Server, BadRequestsGetTheirOwnCodes) {
  serve();
  EXPECT_EQ(code(&Stub::Explain, about<api::ExplainRequest>("app", "wbe")), grpc::NOT_FOUND);
  EXPECT_EQ(code(&Stub::Explain, about<api::ExplainRequest>("", "web")), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(code(&Stub::Explain, about<api::ExplainRequest>("a/b", "c")), grpc::INVALID_ARGUMENT);
  api::SimulateRequest trial;
  trial.set_manifests("kind: [");
  EXPECT_EQ(code(&Stub::Simulate, trial), grpc::INVALID_ARGUMENT);
  trial.set_manifests(std::string(size_t{5} << 20, ' '));
  EXPECT_EQ(code(&Stub::Simulate, trial), grpc::RESOURCE_EXHAUSTED);
}

TEST_F(Server, APartialViewIsNotExplained) {
  options.snapshot = [] { return Snapshot(); };
  serve();
  EXPECT_EQ(code(&Stub::ListPlacements), grpc::UNAVAILABLE);
}

TEST_F(Server, AnAnswerThatTakesTooLongIsGivenUp) {
  std::promise<void> release;
  options.deadline = 10ms;
  options.snapshot = [this, released = release.get_future().share()] {
    released.wait();
    return snapshot;
  };
  serve();
  EXPECT_EQ(code(&Stub::Diff), grpc::DEADLINE_EXCEEDED);
  release.set_value();
}

TEST_F(Server, PlainTextIsForLoopbackOnly) {
  options.grpc_address.host = "0.0.0.0";
  EXPECT_THAT(DebugServer::start(options).error().message, HasSubstr("loopback"));
}

TEST_F(Server, ATakenPortIsAnError) {
  serve();
  options.grpc_address.port = server->grpc_port();
  EXPECT_THAT(DebugServer::start(options).error().message, HasSubstr("--grpc-listen"));
}

TEST_F(Server, ChangesReachTheirWatchersAndTheHistory) {
  serve();
  const auto reader = watch("app");
  server->on_change({.placement = {"eu", "shop"}, .added = {{"berlin", "it fits"}}});
  server->on_change({.placement = {"app", "web"}, .removed = {{"dublin", "a taint"}}});
  api::Change change;
  ASSERT_TRUE(reader->Read(&change));
  EXPECT_EQ(change.removed(0).cause(), "a taint");

  const auto request = about<api::GetHistoryRequest>("app", "web");
  EXPECT_EQ(ask(&Stub::GetHistory, request).changes(0).DebugString(), change.DebugString());
  server->on_placement_deleted({"app", "web"});
  EXPECT_EQ(ask(&Stub::GetHistory, request).changes_size(), 0);

  server.reset();
  EXPECT_EQ(reader->Finish().error_code(), grpc::UNAVAILABLE);
}

TEST_F(Server, ASlowReaderIsCutOff) {
  options.most_moves_behind = 100;
  serve();
  const auto reader = watch("");
  constexpr int kChanges = 2000;  // More than gRPC and the kernel buffer between them.
  const DecisionChange big{.placement = {"app", "web"},
                           .added = {{"berlin", std::string(size_t{100} << 10, 'x')}}};
  for (int i = 0; i < kChanges; ++i) server->on_change(big);
  int received = 0;
  for (api::Change change; received < kChanges && reader->Read(&change);) ++received;
  ASSERT_LT(received, kChanges);
  const grpc::Status status = reader->Finish();
  EXPECT_EQ(status.error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(status.error_message(), HasSubstr("100 moves behind"));
}

TEST_F(Server, OcmsEndpointHasOcmsShape) {
  serve();
  const JsonDocument got = must(parse_json(http({.target = "/debug/placements/eu/shop"}).body));
  EXPECT_EQ(got["placement"]["metadata"]["name"].text(), "shop");
  EXPECT_EQ(to_json(got["filteredPipelineResults"].item(1)),
            R"({"name":"Predicate,TaintToleration","filteredClusters":["berlin","dublin"]})");
  EXPECT_EQ(to_json(got["prioritizeResults"].item(1)),
            R"({"name":"Steady","weight":1,"scores":{"berlin":100,"dublin":100}})");
  EXPECT_EQ(to_json(got["aggregatedScores"].item(0)), R"({"clusterName":"berlin","score":0})");

  const std::pair<net::HttpRequest, int> cases[] = {
      {{"POST", "/debug/placements/", {}, placement_in("eu")}, 200},
      {{"POST", "/debug/placements/", {}, R"({"metadata": {"name": "bare"}, "spec": {}})"}, 200},
      {{"POST", "/debug/placements/", {}, "{"}, 400},
      {{"GET", "/debug/placements/shop"}, 400},
      {{"GET", "/debug/placements/eu/shop/more"}, 400},
      {{"GET", "/debug/placements/eu/gone"}, 404},
      {{"DELETE", "/debug/placements/eu/shop"}, 405}};
  for (const auto& [request, status] : cases) {
    const net::HttpResponse reply = http(request);
    EXPECT_EQ(reply.status, status) << request.target << request.body << reply.body;
    EXPECT_EQ(must(parse_json(reply.body))["error"].is_string(), status != 200);
  }
}

TEST_F(Server, QuestionsAskExtendersButNeverBind) {
  testing::FakeExtender extender(
      {.refuse_cluster = [](const auto& one) { return one.name() == "berlin" ? "too dear" : ""; }});
  add_to_hub({hub_map(kConfigName, "config.yaml", config_with_extender(extender))});
  extender.take_heard();
  serve();
  api::ExplainRequest tried;
  tried.set_manifest(placement_in("app"));
  tried.set_cluster("berlin");
  EXPECT_EQ(ask(&Stub::Explain, tried).clusters(0).reason(), "too dear");
  api::SimulateRequest trial;
  trial.set_manifests(placement_in("app"));
  EXPECT_EQ(ask(&Stub::Simulate, trial).additions(), 2);
  const testing::FakeExtender::Heard heard = extender.take_heard();
  EXPECT_GE(heard.filter.size(), 2);
  EXPECT_EQ(heard.bind.size(), 0);
}

TEST_F(Server, AFaultOfAnExtenderThatTheControllerWouldNotAskIsOnlyAWarning) {
  testing::FakeExtender extender;
  add_to_hub({hub_map(kConfigName, "config.yaml", config_with_extender(extender)),
              testing::placement("full", "numberOfClusters: 1")});
  extender.follow({.fail_with = grpc::INTERNAL});
  serve();
  const api::Explanation answer = ask(&Stub::Explain, about<api::ExplainRequest>("app", "full"));
  EXPECT_EQ(answer.state().phase(), api::PHASE_SATISFIED);
  EXPECT_THAT(answer.warning(), HasSubstr("cost"));
}

TEST_F(Server, ATrialCannotBringItsOwnExtender) {
  const testing::FakeExtender known;
  testing::FakeExtender other;
  add_to_hub({hub_map(kConfigName, "config.yaml", config_with_extender(known))});
  serve();
  const auto try_out = [&](const std::vector<Object>& maps) {
    api::SimulateRequest trial;
    trial.set_manifests(placement_in("app"));
    for (const Object& map : maps) trial.mutable_manifests()->append("\n---\n" + manifest_of(map));
    return code(&Stub::Simulate, trial);
  };
  const Journal journal{.revision = 99, .configuration = config_with_extender(other)};
  EXPECT_EQ(try_out({hub_map(kConfigName, "config.yaml", config_with_extender(other))}),
            grpc::PERMISSION_DENIED);
  EXPECT_EQ(try_out({hub_map(kConfigName, "config.yaml", "broken"),
                     hub_map(kJournalName, "journal.json", journal.encode())}),
            grpc::PERMISSION_DENIED);
  EXPECT_EQ(try_out({hub_map(kConfigName, "config.yaml",
                             config_with_extender(known, "ignorable: true"))}),
            grpc::OK);
  EXPECT_EQ(other.take_heard().filter.size(), 0);
}

// "tenant" may do anything with placements in the namespace "eu".
class GuardedServer : public Server {
 protected:
  void SetUp() override {
    BERTH_NEEDS_API_SERVER();
    static std::once_flag granted;
    std::call_once(granted, [] {
      hub().apply("{apiVersion: v1, kind: Namespace, metadata: {name: eu}}");
      hub().grant("tenant", R"([{apiGroups: [cluster.open-cluster-management.io],
                                 resources: [placements], verbs: [get, list, watch, create]}])",
                  "eu");
    });
    options.access = &access.emplace(hub().endpoint("admin"));
    options.certificate =
        must(net::ServingCertificate::open({.folder = folder.path(), .recheck = 0s}));
    serve(tls());
  }

  static ApiServer& hub() { return ApiServer::shared(); }
  std::shared_ptr<grpc::ChannelCredentials> tls(const net::KeyPair& own = {}) const {
    return grpc::SslCredentials(
        {options.certificate->key_pair().certificate, own.key, own.certificate});
  }

  TempDir folder;
};

TEST_F(GuardedServer, StrangersAreToldNothing) {
  for (const char* presented : {"", "not-a-token"}) {
    token = presented;
    EXPECT_THAT(codes_for("eu", "shop"), ::testing::Each(grpc::UNAUTHENTICATED));
    EXPECT_EQ(code(&Stub::Diff), grpc::UNAUTHENTICATED);
    EXPECT_EQ(code(&Stub::ListPlugins), grpc::UNAUTHENTICATED);
  }
  EXPECT_EQ(http({.target = "/debug/placements/eu/shop"}, {.name = "system:anonymous"}).status,
            401);
}

TEST_F(GuardedServer, AnAdminMayAskAnything) {
  token = hub().token("admin");
  EXPECT_THAT(codes_for("app", "web"), ::testing::Each(grpc::OK));
  EXPECT_EQ(code(&Stub::Diff), grpc::OK);
  EXPECT_EQ(code(&Stub::Rebalance), grpc::OK);
  EXPECT_EQ(ask(&Stub::ListPlacements).placements_size(), 2);
}

TEST_F(GuardedServer, ATenantStaysInItsNamespace) {
  token = hub().token("tenant");
  EXPECT_THAT(codes_for("eu", "shop"), ::testing::Each(grpc::OK));
  // Whether a placement exists must not show.
  EXPECT_THAT(codes_for("app", "web"), ::testing::Each(grpc::PERMISSION_DENIED));
  EXPECT_THAT(codes_for("app", "missing"), ::testing::Each(grpc::PERMISSION_DENIED));
  EXPECT_EQ(code(&Stub::ListPlacements), grpc::PERMISSION_DENIED);
  EXPECT_EQ(code(&Stub::Diff), grpc::PERMISSION_DENIED);
  EXPECT_EQ(code(&Stub::Rebalance), grpc::PERMISSION_DENIED);
  EXPECT_EQ(code(&Stub::GetDrainStatus), grpc::PERMISSION_DENIED);
  api::SimulateRequest regrant;
  regrant.set_manifests(
      manifest_of(testing::config_map("eu/berth-config", {{"config.yaml", "{}"}})));
  EXPECT_EQ(code(&Stub::Simulate, regrant), grpc::PERMISSION_DENIED);
  api::SimulateRequest loss;
  loss.add_lost("region=eu");
  EXPECT_EQ(code(&Stub::Simulate, loss), grpc::PERMISSION_DENIED);

  EXPECT_EQ(http({.target = "/debug/placements/eu/shop"}, {.name = "tenant"}).status, 200);
  EXPECT_EQ(http({.target = "/debug/placements/app/gone"}, {.name = "tenant"}).status, 403);
  EXPECT_EQ(
      http({"POST", "/debug/placements/", {}, placement_in("app")}, {.name = "tenant"}).status,
      403);
}

TEST_F(GuardedServer, ATenantNeverHearsAnotherClustersName) {
  token = hub().token("tenant");
  const auto reader = watch("eu");
  server->on_change({.placement = {"eu", "shop"},
                     .added = {{"berlin", "it fits"}},
                     .removed = {{"secret", "secret left the set"}}});
  api::Change change;
  ASSERT_TRUE(reader->Read(&change));
  const auto history = about<api::GetHistoryRequest>("eu", "shop");
  for (const std::string& told :
       {change.DebugString(), ask(&Stub::GetHistory, history).DebugString(),
        ask(&Stub::Explain, about<api::ExplainRequest>("eu", "shop")).DebugString()}) {
    EXPECT_THAT(told, HasSubstr("berlin"));
    EXPECT_THAT(told, Not(HasSubstr("secret")));
  }
  token = hub().token("admin");
  EXPECT_THAT(ask(&Stub::GetHistory, history).DebugString(), HasSubstr("secret"));
}

TEST_F(GuardedServer, ATenantsTrialKeepsToItsGrantsAndLearnsNoOtherNames) {
  add_to_hub({hub_map(kConfigName, "config.yaml", R"(
namespaces:
  - {match: eu, profiles: [managed], priorityClasses: [high]}
  - {match: app, profiles: [managed, gold], priorityClasses: [top], idPools: [asn]}
priorityClasses: {high: {value: 10, preempts: true}, top: {value: 99, preempts: true}}
idPools: {asn: {range: 1-9}}
profiles:
  managed: &all {selection: Sticky, plugins: {ResourceFit: {}, Preemption: {}, IdRange: {}}}
  gold: *all)"),
              cluster("berlin").label("region", "eu").allocatable("cpu", "8"),
              testing::placement("secret-plan", "numberOfClusters: 1",
                                 {{"placement.berth/requests", "{cpu: 8}"}})});
  token = hub().token("tenant");
  const auto try_with = [&](const std::string& annotation, const std::string& value) {
    const std::string manifest = manifest_of(testing::placement(
        "eu/new", "numberOfClusters: 1",
        {{"placement.berth/requests", "{cpu: 8}"}, {"placement.berth/" + annotation, value}}));
    api::ExplainRequest tried;
    tried.set_manifest(manifest);
    api::SimulateRequest trial;
    trial.set_manifests(manifest);
    auto answers = std::pair(ask(&Stub::Explain, tried), ask(&Stub::Simulate, trial));
    EXPECT_THAT(answers.first.DebugString() + answers.second.DebugString(),
                Not(HasSubstr("secret")));
    return answers;
  };
  for (const auto& [annotation, value] :
       {std::pair("profile", "gold"), {"priority-class", "top"}, {"ids", "{pool: asn}"}}) {
    const auto [explanation, forecast] = try_with(annotation, value);
    EXPECT_THAT(explanation.state().message(), HasSubstr("is not granted to this namespace"));
    EXPECT_EQ(explanation.claims_size(), 0);
    EXPECT_EQ(forecast.additions() + forecast.other_removals(), 0);
  }
  const auto [explanation, forecast] = try_with("priority-class", "high");
  EXPECT_EQ(explanation.claims(0).hidden_victims(), 1);
  EXPECT_EQ(forecast.other_removals(), 1);
}

TEST_F(GuardedServer, AClientCertificateCountsOnlyIfTheHubVouchesForIt) {
  const net::Subject admin{"someone", {"system:masters"}};
  connect(tls(must(net::make_certificate({.subject = admin, .issuer = &hub().authority()}))));
  EXPECT_EQ(code(&Stub::Diff), grpc::OK);
  connect(tls(must(net::make_certificate({.subject = admin}))));
  EXPECT_EQ(code(&Stub::Diff), grpc::UNAUTHENTICATED);
}

TEST_F(GuardedServer, ANewServingCertificateIsUsedWithoutARestart) {
  token = hub().token("admin");
  const net::KeyPair renewed =
      must(net::make_certificate({.subject = {"berth"}, .hosts = {"localhost"}}));
  connect(grpc::SslCredentials({renewed.certificate}));
  EXPECT_EQ(code(&Stub::ListPlugins), grpc::UNAVAILABLE);
  folder.write("tls.crt", renewed.certificate);
  folder.write("tls.key", renewed.key);
  connect(grpc::SslCredentials({renewed.certificate}));
  EXPECT_EQ(code(&Stub::ListPlugins), grpc::OK);
}

}  // namespace
}  // namespace berth::test
