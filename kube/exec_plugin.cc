#include "kube/exec_plugin.h"

#include <absl/strings/escaping.h>
#include <unistd.h>

#include "base/hash_map.h"
#include "base/json.h"
#include "base/text.h"
#include "net/process.h"

namespace berth::kube {
namespace {

std::string without_login(const net::Url& url) {
  return fmt::format("{}://{}{}", url.scheme, to_string(url.address), url.path);
}

void write_cluster_info(const Config& config, std::string_view authorities, JsonBuilder& out) {
  out.field("server", without_login(config.server));
  if (!config.tls_server_name.empty()) out.field("tls-server-name", config.tls_server_name);
  if (config.skip_verification) out.field("insecure-skip-tls-verify", true);
  if (!authorities.empty()) {
    out.field("certificate-authority-data", absl::Base64Escape(to_absl(authorities)));
  }
  if (config.proxy) out.field("proxy-url", without_login(*config.proxy));
  if (const auto extension = parse_json(config.exec->cluster_extension)) {
    out.field("config", extension->root());
  }
}

std::string exec_info(const Config& config, std::string_view authorities, bool interactive) {
  JsonBuilder out;
  out.object([&] {
    out.field("apiVersion", config.exec->api_version);
    out.field("kind", "ExecCredential");
    out.key("spec").object([&] {
      out.field("interactive", interactive);
      if (config.exec->wants_cluster_info) {
        out.key("cluster").object([&] { write_cluster_info(config, authorities, out); });
      }
    });
  });
  return to_json(out.view());
}

Result<ExecCredential> read_exec_credential(std::string_view output, std::string_view api_version) {
  const JsonDocument answer = parse_json(output).value_or(JsonDocument());
  if (answer["kind"].text() != "ExecCredential" || answer["apiVersion"].text() != api_version) {
    return invalid("it did not print an ExecCredential of {}", api_version);
  }
  const Json status = answer["status"];
  ExecCredential credential{.token = status["token"].string(),
                            .identity = {.certificate = status["clientCertificateData"].string(),
                                         .key = status["clientKeyData"].string()}};
  if (credential.token.empty() && credential.identity.certificate.empty()) {
    return invalid("it printed neither a token nor a certificate");
  }
  if (const Json expiry = status["expirationTimestamp"]) {
    const auto time = parse_time(expiry.text());
    if (!time) return invalid("status.expirationTimestamp is not an RFC 3339 time");
    credential.expires_at = *time;
  }
  return credential;
}

}  // namespace

Result<ExecCredential> run_exec_plugin(const Config& config, std::string_view authorities) {
  using Interactive = ExecPlugin::Interactive;
  const ExecPlugin& plugin = *config.exec;
  const bool interactive = plugin.interactive != Interactive::kNever && ::isatty(STDIN_FILENO) == 1;
  if (plugin.interactive == Interactive::kAlways && !interactive) {
    return invalid("it needs a terminal, and there is none");
  }
  net::Command command{.arguments = plugin.arguments,
                       .environment = plugin.environment,
                       .inherit_input = interactive,
                       .inherit_errors = true,
                       .max_output_bytes = size_t{1} << 20};
  command.environment.emplace_back("KUBERNETES_EXEC_INFO",
                                   exec_info(config, authorities, interactive));
  const auto finished = net::run_to_end(command, std::chrono::minutes{interactive ? 10 : 1});
  if (!finished && finished.error().kind == Error::Kind::kNotFound &&
      !plugin.install_hint.empty()) {
    return invalid("{}. {}", finished.error().message, printable(plugin.install_hint));
  }
  if (!finished) return error_of(finished);
  if (finished->exit_code != 0) {
    return unavailable("{} exited with code {}", quote(plugin.arguments[0]), finished->exit_code);
  }
  return read_exec_credential(finished->output, plugin.api_version);
}

}  // namespace berth::kube
