#include "client/session.h"

#include "base/names.h"
#include "base/text.h"
#include "base/yaml.h"
#include "client/output/message_json.h"

namespace berth::client {
namespace {

Result<> check_settings(const Settings& settings) {
  constexpr std::string_view kFormats[] = {"table", "yaml", "json"};
  if (std::ranges::count(kFormats, settings.output) == 0) {
    return invalid("--output: {} is not table, yaml or json{}", quote(settings.output),
                   did_you_mean(settings.output, kFormats));
  }
  if (!settings.now.empty() && !parse_time(settings.now))
    return invalid("--now: {} is not a time such as 2027-01-01T12:00:00Z", quote(settings.now));
  for (const std::string& ns : {settings.ns, settings.hub_namespace}) {
    if (!ns.empty() && !is_dns_label(ns))
      return invalid("the namespace {} must be {}", quote(ns), kDnsLabelRule);
  }
  if (settings.hub_namespace.empty()) return invalid("--hub-namespace: it must not be empty");

  if (!settings.files.empty() && (!settings.server.empty() || settings.names_a_kubeconfig()))
    return invalid(
        "-f is the whole hub, so it cannot go with --server or --kubeconfig; "
        "to try files on a hub, use plan --apply");
  if (!settings.server.empty() && !settings.scheduler_config.empty())
    return invalid(
        "a running Berth has its own configuration, so --scheduler-config cannot go with --server; "
        "to try another, use plan --apply with the ConfigMap");
  const bool has_token = !settings.token.empty() || !settings.token_file.empty();
  const bool has_tls = !settings.certificate_authority.empty() ||
                       !settings.tls_server_name.empty() || settings.skip_tls_verify;
  if (settings.server.empty() && (settings.plaintext || has_token || has_tls))
    return invalid("the flags for tokens, TLS and --plaintext need --server");
  if (settings.plaintext && (has_token || has_tls || settings.names_a_kubeconfig()))
    return invalid("--plaintext cannot go with credentials or TLS flags");
  return {};
}

}  // namespace

Result<> Session::open(bool needs_objects) {
  if (Result<> sound = check_settings(settings_); !sound) return sound;
  Result<std::unique_ptr<Source>> source = !settings_.server.empty() ? open_server(settings_)
                                           : !settings_.files.empty() || !needs_objects
                                               ? open_files(settings_, registry_)
                                               : open_hub(settings_, registry_);
  if (!source) return error_of(source);
  source_ = *std::move(source);
  return {};
}

WallTime Session::now() const { return parse_time(settings_.now).value_or(Now::read().wall); }

std::string Session::default_namespace() const {
  const std::string ns = settings_.ns.empty() ? source_->own_namespace() : settings_.ns;
  return ns.empty() ? "default" : ns;
}

std::string Session::scope() const {
  if (settings_.all_namespaces) return "";
  return settings_.ns.empty() ? source_->own_namespace() : settings_.ns;
}

Result<Key> Session::placement_key(const std::string& text) const {
  const size_t slash = text.find('/');
  Key key = slash == std::string::npos ? Key{default_namespace(), text}
                                       : Key{text.substr(0, slash), text.substr(slash + 1)};
  if (!is_dns_label(key.ns) || !is_dns_subdomain(key.name))
    return invalid("{} is not the name of a placement, such as app/web", quote(text));
  return key;
}

Result<> Session::print(absl::FunctionRef<JsonDocument()> document,
                        absl::FunctionRef<void(Screen&)> show, bool one_of_many) const {
  Screen screen;
  if (settings_.output == "json") {
    screen.verbatim(to_json(document().root(), one_of_many ? 0 : 2) + "\n");
  } else if (settings_.output == "yaml") {
    screen.verbatim((one_of_many ? "---\n" : "") + to_yaml(document().root()));
  } else {
    show(screen);
  }
  return screen.flush();
}

Result<> Session::print(const google::protobuf::Message& answer,
                        absl::FunctionRef<void(Screen&)> show, bool one_of_many) const {
  return print([&] { return to_document(answer); }, show, one_of_many);
}

}  // namespace berth::client
