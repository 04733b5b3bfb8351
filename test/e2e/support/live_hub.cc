#include "test/e2e/support/live_hub.h"

#include "base/files.h"
#include "model/codec.h"

namespace berth::test {
namespace {

constexpr kube::Resource kEvents{"events.k8s.io/v1", "events"};

kube::Resource resource_for(Kind kind) { return {info(kind).api_version, info(kind).plural}; }

}  // namespace

LiveHub::LiveHub(ApiServer& server) : server_(server) {
  if (!server_.admin()
           .call({.path = "/apis/rbac.authorization.k8s.io/v1/clusterroles/berth"})
           .ok()) {
    install_crds();
  }
  ensure_namespace(std::string(kHubNamespace));
  server_.apply(must(read_file(BERTH_SOURCE_DIR "/manifests/standalone/rbac.yaml")));
  issue_token();
  kube::Client controller(
      must(kube::load_for_controller(kubeconfig()).and_then(kube::Endpoint::open)));
  const auto read = [&] {
    return controller.call({.path = kube::collection_path(resource_for(Kind::kPage))});
  };
  if (!wait_until([&] { return read().ok(); }))
    throw std::runtime_error("the controller's rights did not come to hold: " + read().message);
  consumer_.emplace(server_.endpoint("admin"));
  apply({testing::cluster_set("global"), testing::binding("global")});
}

LiveHub::~LiveHub() {
  controllers_.clear();
  consumer_.reset();
  empty();
}

void LiveHub::empty() {
  const auto remove_all = [&](const kube::Resource& resource, bool namespaced) {
    for (const std::string& name_space : namespaced ? namespaces_ : std::set<std::string>{""}) {
      server_.admin().call(
          {.method = kube::Method::kDelete, .path = kube::collection_path(resource, name_space)});
    }
  };
  for (const KindInfo& kind : kKinds) remove_all(resource_for(kind.kind), kind.namespaced);
  remove_all(kEvents, true);
  remove_all({"coordination.k8s.io/v1", "leases"}, true);
}

void LiveHub::install_crds() {
  server_.apply(must(read_file(BERTH_SOURCE_DIR "/manifests/crds/crds.yaml")));
}

void LiveHub::ensure_namespace(const std::string& name) {
  if (name.empty() || !namespaces_.insert(name).second) return;
  server_.apply(fmt::format("{{apiVersion: v1, kind: Namespace, metadata: {{name: {}}}}}", name));
}

std::string LiveHub::path_of(Kind kind, std::string_view name) {
  const Key key = testing::key(name);
  return kube::object_path(resource_for(kind), info(kind).namespaced ? key.ns : "", key.name);
}

void LiveHub::apply(const Object& object) {
  ensure_namespace(meta_of(object).key.ns);
  const auto* placement = std::get_if<Ptr<Placement>>(&object);
  const JsonDocument document = placement != nullptr ? (*placement)->source : encode(object);
  server_.apply(document.root());
}

void LiveHub::apply(const std::vector<Object>& objects) {
  for (const Object& object : objects) apply(object);
}

void LiveHub::patch(Kind kind, std::string_view name, std::string_view change) {
  server_.patch(path_of(kind, name), change);
}

void LiveHub::remove(Kind kind, std::string_view name) { server_.remove(path_of(kind, name)); }

JsonDocument LiveHub::get(Kind kind, std::string_view name) {
  return server_.get(path_of(kind, name));
}

JsonDocument LiveHub::list(Kind kind) {
  return JsonDocument(server_.get(kube::collection_path(resource_for(kind)))["items"]);
}

JsonDocument LiveHub::await_condition(std::string_view placement, std::string_view type,
                                      std::string_view status) {
  JsonDocument object;
  Json found;
  wait_until([&] {
    object = get(Kind::kPlacement, placement);
    for (const Json condition : object["status"]["conditions"].items()) {
      if (condition["type"].text() == type && condition["status"].text() == status &&
          condition["observedGeneration"] == object["metadata"]["generation"])
        found = condition;
    }
    return static_cast<bool>(found);
  });
  if (found) return JsonDocument(found);
  throw std::runtime_error(fmt::format("no {}={} in {}", type, status, to_json(object.root())));
}

Names LiveHub::events() {
  const JsonDocument all = server_.get(kube::collection_path(kEvents, "app"));
  Names lines;
  for (const Json event : all["items"].items()) {
    lines.push_back(fmt::format("{} {} {} app/{}", event["type"].text(), event["reason"].text(),
                                event["action"].text(), event["regarding"]["name"].text()));
  }
  return lines;
}

// A token that is bound to an object lasts only as long as that does.
void LiveHub::issue_token() {
  const kube::Resource secrets{"v1", "secrets"};
  const JsonDocument anchor = server_.create(kube::collection_path(secrets, kHubNamespace),
                                             "metadata: {generateName: token-}");
  const std::string_view name = anchor["metadata"]["name"].text();
  token_anchor_ = kube::object_path(secrets, kHubNamespace, name);
  const JsonDocument issued =
      server_.create(kube::object_path({"v1", "serviceaccounts"}, kHubNamespace, "berth", "token"),
                     fmt::format("spec: {{expirationSeconds: 86400, boundObjectRef: {{apiVersion: "
                                 "v1, kind: Secret, name: {}}}}}",
                                 name));
  token_ = issued["status"]["token"].string();
  folder_.write("token", token_);
}

void LiveHub::revoke_token() { server_.remove(token_anchor_); }

std::filesystem::path LiveHub::kubeconfig(uint16_t via_port) const {
  return folder_.write(
      fmt::format("{}.kubeconfig", via_port),
      fmt::format(R"(apiVersion: v1
kind: Config
current-context: hub
clusters: [{{name: hub, cluster: {{server: "https://127.0.0.1:{}", certificate-authority: "{}"}}}}]
users: [{{name: me, user: {{tokenFile: "{}"}}}}]
contexts: [{{name: hub, context: {{cluster: hub, user: me}}}}]
)",
                  via_port == 0 ? server_.port() : via_port,
                  folder_.write("ca.crt", server_.authority().certificate).string(),
                  (folder_ / "token").string()));
}

ControllerProcess& LiveHub::start(const Launch& launch) {
  std::vector<std::string> words{launch.binary.empty() ? BERTH_BIN_DIR "/berth" : launch.binary,
                                 launch.command,
                                 "--kubeconfig=" + kubeconfig(launch.via_port).string(),
                                 fmt::format("--namespace={}", kHubNamespace)};
  if (!launch.elect) words.emplace_back("--disable-leader-election");
  words.insert(words.end(), launch.flags.begin(), launch.flags.end());
  return controllers_.emplace_back(std::move(words));
}

Names numbered(size_t count) {
  Names names(count);
  for (size_t i = 0; i < count; ++i) names[i] = fmt::format("m-{:03}", i);
  return names;
}

std::vector<Object> clusters_named(const Names& names) {
  std::vector<Object> clusters;
  clusters.reserve(names.size());
  for (const std::string& name : names) clusters.push_back(testing::cluster(name).build());
  return clusters;
}

}  // namespace berth::test
