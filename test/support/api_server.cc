#include "test/support/api_server.h"

#include <algorithm>
#include <cstdio>

#include "base/files.h"
#include "base/yaml.h"
#include "kube/uuid.h"

namespace berth::test {
namespace {

namespace fs = std::filesystem;
using kube::Method;

fs::path find_server_program(const std::string& name) {
  const fs::path assets = net::environment_variable("KUBEBUILDER_ASSETS");
  if (!assets.empty() && fs::exists(assets / name)) return assets / name;
  const fs::path on_path = net::find_program(name);
  return on_path.empty() ? net::find_program(fs::path(BERTH_TOOLS_DIR) / name) : on_path;
}

std::string loopback_url(std::string_view scheme, int port) {
  return fmt::format("{}://127.0.0.1:{}", scheme, port);
}

std::vector<YamlDocument> yaml_documents(std::string_view text) { return must(parse_yaml(text)); }

std::string json_from_yaml(std::string_view text) {
  const auto json = parse_json(text);
  return to_json(json ? json->root() : yaml_documents(text).at(0).content.root());
}

kube::Client etcd_client(uint16_t port) {
  return kube::Client(must(kube::Endpoint::open(
      {.server = {.scheme = "http", .address = {.host = "127.0.0.1", .port = port}}})));
}

void await_ready(net::Process& process, kube::Client& client, const std::string& path) {
  const bool ended = wait_until(
      [&] {
        return process.wait(0s) ||
               client.call({.path = path, .max_retries = 0, .expects_text = true}).ok();
      },
      180s);
  if (ended && !process.wait(0s)) return;
  const std::string log = process.errors();
  throw std::runtime_error("a server did not start:\n" +
                           log.substr(log.size() - std::min<size_t>(log.size(), 2000)));
}

bool is_crd(Json object) { return object["kind"].text() == "CustomResourceDefinition"; }

}  // namespace

bool ApiServer::skip() {
  for (const char* name : {"etcd", "kube-apiserver"}) {
    if (!find_server_program(name).empty()) continue;
    const std::string problem =
        fmt::format("{} is not in $KUBEBUILDER_ASSETS, on PATH or in {}", name, BERTH_TOOLS_DIR);
    if (net::environment_variable("CI") == "true") throw std::runtime_error(problem);
    fmt::print(stderr, "\n*** SKIPPED A TEST ON A REAL API SERVER: {} ***\n\n", problem);
    return true;
  }
  return false;
}

ApiServer& ApiServer::shared() {
  static ApiServer server;
  return server;
}

ApiServer::ApiServer()
    : etcd_port_(free_port()),
      authority_(must(net::make_certificate({.subject = {.common_name = "test authority"}}))),
      secret_(kube::new_uuid()) {
  const net::KeyPair serving = must(net::make_certificate({.subject = {.common_name = "hub"},
                                                           .hosts = {"127.0.0.1", "hub.test"},
                                                           .issuer = &authority_}));
  folder_.write("ca.crt", authority_.certificate);
  folder_.write("tls.crt", serving.certificate);
  folder_.write("tls.key", serving.key);
  std::string tokens = token("admin") + ",admin,admin,system:masters\n";
  for (const char* user : {"controller", "tenant", "nobody"}) {
    tokens += fmt::format("{0},{1},{1}\n", token(user), user);
  }
  folder_.write("tokens.csv", tokens);

  const std::string clients = loopback_url("http", etcd_port_);
  const std::string peers = loopback_url("http", etcd_port_ + 1);
  etcd_ =
      spawn({.arguments = {find_server_program("etcd"), "--data-dir=etcd", "--unsafe-no-fsync",
                           "--listen-client-urls=" + clients, "--advertise-client-urls=" + clients,
                           "--listen-peer-urls=" + peers, "--initial-advertise-peer-urls=" + peers,
                           "--initial-cluster=default=" + peers, "--heartbeat-interval=20",
                           "--election-timeout=100"},
             .folder = folder_.path()});
  kube::Client etcd = etcd_client(etcd_port_);
  await_ready(*etcd_, etcd, "/health");
  admin_ = std::make_unique<kube::Client>(endpoint("admin"));
  start();
}

ApiServer::~ApiServer() = default;

void ApiServer::stop() { server_.reset(); }

void ApiServer::start() {
  server_ = spawn({
      .arguments = {find_server_program("kube-apiserver"),
                    "--etcd-servers=" + loopback_url("http", etcd_port_),
                    "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
                    "--endpoint-reconciler-type=none", fmt::format("--secure-port={}", port_),
                    "--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key",
                    "--client-ca-file=ca.crt", "--token-auth-file=tokens.csv",
                    "--authorization-mode=RBAC", "--service-account-key-file=tls.crt",
                    "--service-account-signing-key-file=tls.key",
                    "--service-account-issuer=https://127.0.0.1",
                    "--service-cluster-ip-range=127.100.0.0/24",
                    "--disable-admission-plugins=ServiceAccount"},
      // Memory is cheaper here than the time that Go's collector takes.
      .environment = {{"GOGC", "400"}},
      .folder = folder_.path(),
  });
  await_ready(*server_, *admin_, "/readyz");
}

void ApiServer::restart() {
  stop();
  start();
}

void ApiServer::compact() {
  kube::Client etcd = etcd_client(etcd_port_);
  const auto post = [&](const char* path, std::string body) {
    return etcd.call({.method = Method::kPost, .path = path, .body = std::move(body)});
  };
  // A write of our own, since etcd refuses to compact twice at one revision.
  const kube::Reply put = post("/v3/kv/put", R"({"key": "AQ=="})");
  const kube::Reply compaction =
      post("/v3/kv/compaction",
           fmt::format(R"({{"revision": "{}"}})", put.body["header"]["revision"].text()));
  if (!compaction.ok()) throw std::runtime_error(compaction.message);
}

std::string ApiServer::token(std::string_view user) const {
  return fmt::format("{}-{}", user, secret_);
}

fs::path ApiServer::kubeconfig(std::string_view user, uint16_t via_port) const {
  return folder_.write(fmt::format("{}-{}.kubeconfig", user, via_port),
                       fmt::format(R"(apiVersion: v1
kind: Config
current-context: hub
clusters: [{{name: hub, cluster: {{server: "{}", certificate-authority: "{}"}}}}]
users: [{{name: me, user: {{token: "{}"}}}}]
contexts: [{{name: hub, context: {{cluster: hub, user: me}}}}]
)",
                                   loopback_url("https", via_port == 0 ? port_ : via_port),
                                   (folder_ / "ca.crt").string(), token(user)));
}

kube::Config ApiServer::config(std::string_view user, uint16_t via_port) const {
  return must(kube::load_for_controller(kubeconfig(user, via_port)));
}

kube::Endpoint::Shared ApiServer::endpoint(std::string_view user, uint16_t via_port) const {
  return must(kube::Endpoint::open(config(user, via_port)));
}

JsonDocument ApiServer::expect_ok(kube::Request request) {
  kube::Reply reply = admin_->call(std::move(request));
  if (!reply.ok()) throw std::runtime_error(reply.message);
  return std::move(reply.body);
}

JsonDocument ApiServer::get(const std::string& path) { return expect_ok({.path = path}); }

JsonDocument ApiServer::create(const std::string& collection, std::string_view object) {
  return expect_ok({.method = Method::kPost, .path = collection, .body = json_from_yaml(object)});
}

JsonDocument ApiServer::patch(const std::string& path, std::string_view merge_patch) {
  return expect_ok({.method = Method::kPatch, .path = path, .body = json_from_yaml(merge_patch)});
}

void ApiServer::remove(const std::string& path) {
  expect_ok({.method = Method::kDelete, .path = path});
}

void ApiServer::apply(std::string_view documents) {
  for (const YamlDocument& document : yaml_documents(documents)) apply(document.content.root());
}

void ApiServer::apply(Json object) {
  if (object["kind"].text() == "List") {
    for (const Json item : object["items"].items()) apply(item);
    return;
  }
  const std::string path =
      collection_of(object) + "/" + net::url_escape(object["metadata"]["name"].text());
  expect_ok({.method = Method::kPatch,
             .path = path + "?fieldManager=test&force=true",
             .body = to_json(object),
             .content_type = "application/apply-patch+yaml"});
  if (is_crd(object)) return await_crd(object);
  if (object["status"].size() > 0) {
    patch(path + "/status", fmt::format(R"({{"status": {}}})", to_json(object["status"])));
  }
}

std::string ApiServer::collection_of(Json object) {
  const std::string_view api_version = object["apiVersion"].text();
  const std::string_view kind = object["kind"].text();
  const JsonDocument served =
      get(fmt::format("/{}/{}", api_version == "v1" ? "api" : "apis", api_version));
  for (const Json resource : served["resources"].items()) {
    const std::string_view plural = resource["name"].text();
    if (resource["kind"].text() != kind || plural.find('/') != plural.npos) continue;
    return kube::collection_path(
        {api_version, plural},
        resource["namespaced"].boolean() ? object["metadata"]["namespace"].text("default") : "");
  }
  throw std::runtime_error(fmt::format("{} has no kind {}", api_version, kind));
}

void ApiServer::await_crd(Json crd) {
  const Json spec = crd["spec"];
  const std::string_view plural = spec["names"]["plural"].text();
  for (const Json version : spec["versions"].items()) {
    const std::string path =
        fmt::format("/apis/{}/{}", spec["group"].text(), version["name"].text());
    const auto is_served = [&] {
      const kube::Reply served = admin_->call({.path = path});
      return std::ranges::any_of(
                 served.body["resources"].items(),
                 [&](Json resource) { return resource["name"].text() == plural; }) &&
             admin_->call({.path = fmt::format("{}/{}?limit=1", path, plural), .max_retries = 0})
                 .ok();
    };
    if (version["served"].boolean() && !wait_until(is_served)) {
      throw std::runtime_error(fmt::format("{} does not serve {}", path, plural));
    }
  }
}

void ApiServer::install_crds(const fs::path& folder) {
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    if (file.path().extension() != ".yaml") continue;
    for (const YamlDocument& document : yaml_documents(must(read_file(file.path())))) {
      if (is_crd(document.content.root())) apply(document.content.root());
    }
  }
}

std::string ApiServer::new_namespace() {
  std::string name = fmt::format("test-{}", ++names_made_);
  create("/api/v1/namespaces", fmt::format("metadata: {{name: {}}}", name));
  return name;
}

void ApiServer::grant(std::string_view user, std::string_view rules, std::string_view name_space) {
  constexpr std::string_view kRbac = "rbac.authorization.k8s.io/v1";
  const std::string name = fmt::format("grant-{}", ++names_made_);
  const JsonDocument role =
      create(kube::collection_path({kRbac, "clusterroles"}),
             fmt::format("{{metadata: {{name: {}}}, rules: {}}}", name, json_from_yaml(rules)));
  create(kube::collection_path({kRbac, name_space.empty() ? "clusterrolebindings" : "rolebindings"},
                               name_space),
         fmt::format("{{metadata: {{name: {0}}}, roleRef: {{kind: ClusterRole, name: {0}}},"
                     " subjects: [{{kind: User, name: '{1}'}}]}}",
                     name, user));

  const Json rule = role["rules"].item(0);
  const auto first = [&](std::string_view list) { return rule[list].item(0).text(); };
  const std::string attributes =
      rule["nonResourceURLs"] ? fmt::format("nonResourceAttributes: {{verb: '{}', path: '{}'}}",
                                            first("verbs"), first("nonResourceURLs"))
                              : fmt::format(
                                    "resourceAttributes: {{verb: '{}', group: '{}', resource: "
                                    "'{}', name: '{}', namespace: '{}'}}",
                                    first("verbs"), first("apiGroups"), first("resources"),
                                    first("resourceNames"), name_space);
  const bool holds = wait_until([&] {
    return create("/apis/authorization.k8s.io/v1/subjectaccessreviews",
                  fmt::format("spec: {{user: '{}', {}}}", user, attributes))["status"]["allowed"]
        .boolean();
  });
  if (!holds) throw std::runtime_error(name + " did not come to hold");
}

}  // namespace berth::test
