#include "controller/app/endpoints.h"

namespace berth {
namespace {

net::HttpResponse refusal(const Error& error, bool anonymous) {
  const int status = error.kind == Error::Kind::kUnavailable                    ? 503
                     : error.kind == Error::Kind::kUnauthenticated || anonymous ? 401
                                                                                : 403;
  return {.status = status, .body = error.message + "\n"};
}

// A page in a browser can reach loopback under a name of its own, so the name must be checked too.
bool names_loopback(const net::HttpRequest& request) {
  const Result<net::Url> url = net::parse_url(net::find_header(request.headers, "Host"), "https");
  return url && net::is_loopback(url->address.host);
}

void log_reload(const Result<>& reloaded) {
  if (reloaded) return log::info("serving certificate reloaded");
  log::warning("serving certificate not reloaded", {{"error", reloaded.error().message}});
}

}  // namespace

Result<std::unique_ptr<Endpoints>> Endpoints::start(const Flags& flags, Sources sources) {
  auto endpoints = std::make_unique<Endpoints>();
  Endpoints& self = *endpoints;
  self.sources_ = std::move(sources);
  if (self.sources_.hub) self.access_ = std::make_unique<kube::Access>(self.sources_.hub);

  const auto certificate = net::ServingCertificate::open(
      {.folder = flags.serving_cert_dir, .policy = flags.tls, .on_reload = log_reload});
  if (!certificate) return error_of(certificate);
  auto debug = DebugServer::start({.grpc_address = flags.grpc_listen,
                                   .certificate = flags.embedded() ? nullptr : *certificate,
                                   .tls = flags.tls,
                                   .access = self.access_.get(),
                                   .registry = self.sources_.registry,
                                   .snapshot = self.sources_.snapshot,
                                   .writes = flags.writes});
  if (!debug) return error_of(debug);
  self.debug_ = *std::move(debug);
  auto http = net::HttpServer::start(
      {.address = flags.listen, .certificate = *certificate},
      [&self](net::HttpRequest request, const net::HttpServer::Respond& respond) {
        self.route(std::move(request), respond);
      });
  if (!http) return error_of(http);
  self.http_ = *std::move(http);
  return endpoints;
}

Endpoints::~Endpoints() {
  const std::lock_guard lock(closing_mutex_);
  closing_ = true;
}

void Endpoints::route(net::HttpRequest request, const net::HttpServer::Respond& respond) {
  // Standbys must pass these, so they say nothing of leadership or of the hub.
  const std::string_view path = request.path();
  if (path == "/healthz" || path == "/readyz" || path == "/livez") return respond({.body = "ok"});
  if (!access_) {
    if (!names_loopback(request))
      return respond({.status = 403, .body = "ask for localhost, or a loopback address\n"});
    return serve({}, std::move(request), respond);
  }
  const auto shared = std::make_shared<net::HttpRequest>(std::move(request));
  access_->admit(*shared, [this, shared, respond](const Result<kube::User>& user) {
    const std::lock_guard lock(closing_mutex_);
    if (closing_) return;
    if (user) return serve(*user, std::move(*shared), respond);
    respond(refusal(user.error(), net::find_header(shared->headers, "Authorization").empty() &&
                                      shared->peer_certificates.empty()));
  });
}

void Endpoints::serve(const kube::User& user, net::HttpRequest request,
                      const net::HttpServer::Respond& respond) {
  if (request.path().starts_with("/debug/placements/"))
    return debug_->serve_http(user, std::move(request), respond);
  if (request.path() != "/metrics") return respond({.status = 404, .body = "not found\n"});
  if (request.method != "GET") return respond({.status = 405, .body = "use GET\n"});
  sources_.metrics([respond](std::string text) {
    respond({.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = std::move(text)});
  });
}

}  // namespace berth
