#include "kube/config.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>

#include <deque>

#include "base/files.h"
#include "base/hash_map.h"
#include "base/text.h"
#include "base/yaml.h"
#include "net/process.h"

namespace berth::kube {
namespace {

namespace fs = std::filesystem;

struct Kubeconfig {
  fs::path path;
  fs::path base;  // What relative paths in it follow.
  YamlDocument yaml;
};

// A value in a kubeconfig, which knows its place. The first complaint about any is the one kept.
// Complaints never repeat a value that could be a secret.
class Setting {
 public:
  Setting(const Kubeconfig& file, Result<>& verdict)
      : file_(&file), verdict_(&verdict), value_(file.yaml.content.root()), nearest_(value_) {}

  explicit operator bool() const {
    return value_ && !(value_.is_string() && value_.text().empty());
  }
  Json json() const { return value_; }

  Setting operator[](std::string_view key) const {
    expect(Json::Type::kObject);
    return child(value_[key],
                 fmt::format("{}{}{}", field_, field_.empty() ? "" : ".", printable(key)));
  }

  std::vector<Setting> items() const {
    expect(Json::Type::kList);
    std::vector<Setting> all;
    for (const Json item : value_.items()) {
      all.push_back(child(item, fmt::format("{}[{}]", field_, all.size())));
    }
    return all;
  }

  std::string text() const {
    expect(Json::Type::kString);
    return value_.string();
  }

  std::string header() const {
    if (!net::is_header_safe(text())) complain("must not hold control characters");
    return text();
  }

  bool flag() const {
    expect(Json::Type::kBool);
    return value_.boolean();
  }

  fs::path path() const { return *this ? file_->base / text() : fs::path(); }

  net::Url url(std::string_view default_scheme) const {
    auto url = net::parse_url(text(), default_scheme);
    if (!url) complain(*this ? url.error().message : "is missing");
    return url.value_or(net::Url());
  }

  // From the file that `key` names, or in base64 from `key`-data.
  Source source(std::string_view key) const {
    const Setting file = (*this)[key];
    const Setting data = (*this)[fmt::format("{}-data", key)];
    Source source{.file = file.path(), .origin = (file ? file : data).origin()};
    if (file && data) data.complain(fmt::format("cannot be given together with {}", key));
    if (!absl::Base64Unescape(data.text(), &source.data)) data.complain("is not base64");
    return source;
  }

  std::string origin() const {
    return fmt::format("{}:{}: {}", printable(file_->path.string()),
                       nearest_ ? file_->yaml.line_of(nearest_) : 1,
                       field_.empty() ? "the kubeconfig" : field_);
  }

  void complain(std::string_view problem) const {
    if (*verdict_) *verdict_ = invalid("{}: {}", origin(), problem);
  }

 private:
  Setting child(Json value, std::string field) const {
    Setting made = *this;
    made.value_ = value;
    made.field_ = std::move(field);
    if (value) made.nearest_ = value;
    return made;
  }

  void expect(Json::Type type) const {
    if (value_ && value_.type() != type) {
      complain(fmt::format("must be {}, not {}", describe(type), describe(value_.type())));
    }
  }

  const Kubeconfig* file_;
  Result<>* verdict_;
  Json value_;
  Json nearest_;  // The value, or the closest thing around it that is there.
  std::string field_;
};

void read_cluster(const Setting& cluster, Config& config) {
  config.server = cluster["server"].url("https");
  if (config.server.scheme == "socks5") cluster["server"].complain("must be https:// or http://");
  config.authorities = cluster.source("certificate-authority");
  const Setting skip = cluster["insecure-skip-tls-verify"];
  config.skip_verification = skip.flag();
  if (config.skip_verification && !config.authorities.empty()) {
    skip.complain("cannot be given together with a certificate authority");
  }
  config.tls_server_name = cluster["tls-server-name"].header();
  if (const Setting proxy = cluster["proxy-url"]) config.proxy = proxy.url("http");
}

ExecPlugin::Interactive read_interactive_mode(const Setting& mode, bool required) {
  using enum ExecPlugin::Interactive;
  if (mode.text() == "Never") return kNever;
  if (mode.text() == "Always") return kAlways;
  if (mode.text() != "IfAvailable" && (mode || required)) {
    mode.complain("must be Never, IfAvailable or Always");
  }
  return kIfAvailable;
}

ExecPlugin read_exec(const Setting& exec, const Setting& cluster) {
  constexpr std::string_view kStable = "client.authentication.k8s.io/v1";
  constexpr std::string_view kBeta = "client.authentication.k8s.io/v1beta1";
  ExecPlugin plugin{.api_version = exec["apiVersion"].text(),
                    .wants_cluster_info = exec["provideClusterInfo"].flag(),
                    .install_hint = exec["installHint"].text(),
                    .origin = exec.origin()};
  if (plugin.api_version != kStable && plugin.api_version != kBeta) {
    exec["apiVersion"].complain(fmt::format("must be {} or {}", kStable, kBeta));
  }
  plugin.interactive =
      read_interactive_mode(exec["interactiveMode"], plugin.api_version == kStable);

  const Setting command = exec["command"];
  if (!command) command.complain("is missing");
  const bool is_path = command.text().find('/') != std::string::npos;
  plugin.arguments.push_back(is_path ? command.path().string() : command.text());
  for (const Setting& argument : exec["args"].items()) plugin.arguments.push_back(argument.text());
  for (const Setting& variable : exec["env"].items()) {
    if (!variable["name"]) variable["name"].complain("is missing");
    plugin.environment.emplace_back(variable["name"].text(), variable["value"].text());
  }
  for (const Setting& extension : cluster["extensions"].items()) {
    if (extension["name"].text() == "client.authentication.k8s.io/exec") {
      plugin.cluster_extension = to_json(extension["extension"].json());
    }
  }
  return plugin;
}

net::Headers read_impersonation(const Setting& user) {
  net::Headers headers;
  if (user["as"]) headers.emplace_back("Impersonate-User", user["as"].header());
  if (user["as-uid"]) headers.emplace_back("Impersonate-Uid", user["as-uid"].header());
  for (const Setting& group : user["as-groups"].items()) {
    headers.emplace_back("Impersonate-Group", group.header());
  }
  const Setting extras = user["as-user-extra"];
  for (const Json::Field extra : extras.json().fields()) {
    for (const Setting& value : extras[extra.key].items()) {
      headers.emplace_back("Impersonate-Extra-" + net::url_escape(extra.key), value.header());
    }
  }
  return headers;
}

void read_user(const Setting& user, const Setting& cluster, Config& config) {
  const Setting token_file = user["tokenFile"];
  config.token = {.data = user["token"].text(),
                  .file = token_file.path(),
                  .origin = (token_file ? token_file : user["token"]).origin()};
  config.certificate = user.source("client-certificate");
  config.key = user.source("client-key");
  if (config.certificate.empty() != config.key.empty()) {
    user[config.key.empty() ? "client-key" : "client-certificate"].complain(
        "is missing: a client certificate and its key go together");
  }
  config.username = user["username"].text();
  config.password = user["password"].text();
  if (!config.username.empty() && !config.token.empty()) {
    user["username"].complain("cannot be given together with a token");
  }
  if (user["auth-provider"]) user["auth-provider"].complain("is not supported; use an exec plugin");
  if (user["exec"]) config.exec = read_exec(user["exec"], cluster);
  config.impersonation = read_impersonation(user);
}

// Of several files, the first to define something wins.
class Kubeconfigs {
 public:
  Result<> add(const fs::path& path, const fs::path& base) {
    const auto text = read_file(path);
    if (!text) return error_of(text);
    auto documents = parse_yaml(*text);
    if (!documents) return invalid("{}:{}", printable(path.string()), documents.error().message);
    files_.push_back(
        {path, base, documents->empty() ? YamlDocument() : std::move(documents->front())});
    roots_.emplace_back(files_.back(), verdict_);
    return {};
  }

  bool empty() const { return files_.empty(); }

  Result<Config> select(std::string_view context_name) {
    Config config;
    const Setting current = current_context();
    const Setting context = context_name.empty()
                                ? find("context", current.text(), current)
                                : find("context", context_name, roots_.front()["contexts"]);
    config.default_namespace = context["namespace"].text();
    const Setting cluster = find("cluster", context["cluster"].text(), context["cluster"]);
    read_cluster(cluster, config);
    if (const Setting user = context["user"]) {
      read_user(find("user", user.text(), user), cluster, config);
    }
    if (!verdict_) return error_of(verdict_);
    return config;
  }

 private:
  Setting current_context() const {
    for (const Setting& root : roots_) {
      if (root["current-context"]) return root["current-context"];
    }
    return roots_.front()["current-context"];
  }

  // If there is none, blames and returns `reference`.
  Setting find(std::string_view kind, std::string_view name, const Setting& reference) const {
    std::vector<std::string_view> names;
    for (const Setting& root : roots_) {
      for (const Setting& entry : root[fmt::format("{}s", kind)].items()) {
        if (entry["name"].text() == name) return entry[kind];
        names.push_back(entry["name"].json().text());
      }
    }
    reference.complain(name.empty() ? "is missing"
                                    : fmt::format("there is no {} named {}{}", kind, quote(name),
                                                  did_you_mean(name, names)));
    return reference;
  }

  Result<> verdict_;
  std::deque<Kubeconfig> files_;
  std::vector<Setting> roots_;
};

std::vector<fs::path> default_kubeconfigs() {
  const std::string listed = net::environment_variable("KUBECONFIG");
  if (listed.empty()) return {fs::path(net::environment_variable("HOME")) / ".kube/config"};
  const std::vector<std::string> names = absl::StrSplit(listed, ':', absl::SkipEmpty());
  return {names.begin(), names.end()};
}

}  // namespace

std::string pod_namespace(const fs::path& folder) {
  return std::string(absl::StripAsciiWhitespace(read_file(folder / "namespace").value_or("")));
}

Result<Config> load_in_cluster(const fs::path& folder) {
  const std::string host = net::environment_variable("KUBERNETES_SERVICE_HOST");
  const std::string port = net::environment_variable("KUBERNETES_SERVICE_PORT");
  if (host.empty() || port.empty()) {
    return failure(Error::Kind::kNotFound,
                   "no kubeconfig was found, and this is not a pod (KUBERNETES_SERVICE_HOST and "
                   "KUBERNETES_SERVICE_PORT are not set); use --kubeconfig");
  }
  const bool is_ipv6 = host.find(':') != std::string::npos;
  auto server = net::parse_url((is_ipv6 ? "[" + host + "]" : host) + ":" + port, "https");
  if (!server) return invalid("$KUBERNETES_SERVICE_HOST and _PORT: {}", server.error().message);
  return Config{.server = std::move(*server),
                .authorities = {.file = folder / "ca.crt", .origin = "the service account's CA"},
                .token = {.file = folder / "token", .origin = "the service account's token"},
                .default_namespace = pod_namespace(folder)};
}

Result<Config> load_for_controller(const fs::path& kubeconfig) {
  if (kubeconfig.empty()) return load_in_cluster();
  Kubeconfigs files;
  if (auto added = files.add(kubeconfig, {}); !added) return error_of(added);
  return files.select({});
}

Result<Config> load_like_kubectl(const fs::path& kubeconfig, std::string_view context) {
  Kubeconfigs files;
  for (const fs::path& path :
       kubeconfig.empty() ? default_kubeconfigs() : std::vector{kubeconfig}) {
    const Result<> added = files.add(path, path.parent_path());
    if (!added && (!kubeconfig.empty() || added.error().kind != Error::Kind::kNotFound)) {
      return error_of(added);
    }
  }
  if (!files.empty()) return files.select(context);
  if (context.empty()) return load_in_cluster();
  return failure(Error::Kind::kNotFound, "there is no kubeconfig to hold the context {}",
                 quote(context));
}

}  // namespace berth::kube
