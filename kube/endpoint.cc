#include "kube/endpoint.h"

#include <absl/strings/ascii.h>

#include "base/files.h"
#include "kube/exec_plugin.h"
#include "net/proxy.h"

namespace berth::kube {
namespace {

constexpr Duration kRereadPeriod = std::chrono::seconds{50};
// A burst of requests must not become a burst of processes.
constexpr Duration kPluginRest = std::chrono::seconds{1};

tl::unexpected<Error> blame(std::string_view origin, const Error& error) {
  return invalid("{}: {}", origin, error.message);
}

// A value given in place stands in for an unreadable file only until there has been a better one.
Result<std::string> read_source(const Source& source, bool is_first) {
  if (source.file.empty()) return source.data;
  auto content = read_file(source.file);
  if (content && absl::StripAsciiWhitespace(*content).empty())
    content = invalid("the file is empty");
  if (content) return content;
  if (is_first && !source.data.empty()) return source.data;
  return blame(source.origin, content.error());
}

}  // namespace

Result<Endpoint::Shared> Endpoint::open(Config config) {
  if (!config.proxy) {
    auto proxy = net::proxy_from_environment(config.server);
    if (!proxy) return error_of(proxy);
    config.proxy = std::move(*proxy);
  }
  if (config.server.scheme == "http")
    config = {.server = config.server,
              .proxy = config.proxy,
              .default_namespace = config.default_namespace};
  // As in client-go, a plugin is the last resort.
  if (!config.token.empty() || !config.certificate.empty() || !config.username.empty()) {
    config.exec.reset();
  }
  auto endpoint = std::make_shared<Endpoint>();
  endpoint->config_ = std::move(config);
  if (auto read = endpoint->read_files(Now::read()); !read) return error_of(read);
  return endpoint;
}

Result<std::shared_ptr<const Credential>> Endpoint::credential(const Now& now) {
  const std::lock_guard lock(mutex_);
  // Files caught in mid-rotation leave the last good credentials in use.
  if (now.steady >= reread_at_) std::ignore = read_files(now);
  if (config_.exec && now.wall >= plugin_expiry_) {
    if (now.steady >= plugin_rests_until_) run_plugin();
    if (!plugin_result_) return error_of(plugin_result_);
  }
  return current_;
}

bool Endpoint::replace(const Credential& rejected, const Now& now) {
  const std::lock_guard lock(mutex_);
  if (current_.get() != &rejected) return true;
  if (!config_.exec) {
    std::ignore = read_files(now);
  } else if (now.steady >= plugin_rests_until_) {
    run_plugin();
    plugin_rests_until_ = Now::read().steady + kPluginRest;
  }
  return current_.get() != &rejected;
}

Result<> Endpoint::read_files(const Now& now) {
  reread_at_ = now.steady + kRereadPeriod;
  const auto authorities = read_source(config_.authorities, !current_);
  const auto token = read_source(config_.token, !current_);
  const auto certificate = read_source(config_.certificate, !current_);
  const auto key = read_source(config_.key, !current_);
  for (const auto* read : {&authorities, &token, &certificate, &key}) {
    if (!*read) return error_of(*read);
  }
  if (!authorities->empty() && *authorities != authorities_) {
    const Result<> checked = net::check_certificates(*authorities);
    if (!checked) return blame(config_.authorities.origin, checked.error());
  }
  if (config_.exec && current_) return adopt(current_->token, current_->identity, *authorities);
  return adopt(std::string(absl::StripAsciiWhitespace(*token)),
               {.certificate = *certificate, .key = *key}, *authorities);
}

void Endpoint::run_plugin() {
  auto answer = run_exec_plugin(config_, authorities_);
  if (answer) {
    plugin_result_ = adopt(std::move(answer->token), std::move(answer->identity), authorities_);
  } else {
    plugin_result_ = blame(config_.exec->origin, answer.error());
  }
  plugin_expiry_ = plugin_result_ ? answer->expires_at : kZeroTime;
  if (!plugin_result_) plugin_rests_until_ = Now::read().steady + kPluginRest;
}

// Keeps the TLS context if it can, since pooled connections last only as long as theirs.
Result<> Endpoint::adopt(std::string token, net::KeyPair identity, const std::string& authorities) {
  const auto origin = [&](const Source& source) {
    return config_.exec ? config_.exec->origin : source.origin;
  };
  if (!net::is_header_safe(token)) {
    return invalid("{}: the token holds a control character", origin(config_.token));
  }
  const bool same_tls = current_ && current_->identity == identity && authorities_ == authorities;
  if (same_tls && current_->token == token) return {};

  net::TlsContext::Shared tls = same_tls ? current_->tls : nullptr;
  if (!same_tls && config_.server.scheme == "https") {
    auto made = net::TlsContext::for_client({.authorities = authorities,
                                             .skip_verification = config_.skip_verification,
                                             .identity = identity});
    if (!made) return blame(origin(config_.certificate), made.error());
    tls = std::move(*made);
  }
  authorities_ = authorities;
  current_ = std::make_shared<const Credential>(Credential{
      .token = std::move(token), .identity = std::move(identity), .tls = std::move(tls)});
  return {};
}

}  // namespace berth::kube
