#include "controller/server/debug_server.h"

#include "controller/server/grpc_listener.h"
#include "controller/server/ocm_endpoint.h"

namespace berth {

class DebugServer::Core {
 public:
  explicit Core(Options given) : options(std::move(given)) {}
  ~Core() { debug.close(); }

  const Options options;
  DebugApi debug{options};
  std::unique_ptr<GrpcListener> grpc;
  Quota http_quota{32, 8};
  // The API's calls block, which neither the HTTP server's thread nor that of access checks may.
  net::LoopThread http_thread{"debug-http"};
};

DebugServer::DebugServer() = default;
DebugServer::~DebugServer() = default;

Result<std::unique_ptr<DebugServer>> DebugServer::start(Options options) {
  if ((!options.certificate || options.access == nullptr) &&
      !net::is_loopback(options.grpc_address.host)) {
    return invalid("without TLS and a hub to vouch for callers, gRPC serves on loopback, not on {}",
                   net::to_string(options.grpc_address));
  }
  auto server = std::make_unique<DebugServer>();
  server->core_ = std::make_unique<Core>(std::move(options));
  auto listener = GrpcListener::start(server->core_->options, server->core_->debug);
  if (!listener) return error_of(listener);
  server->core_->grpc = *std::move(listener);
  return server;
}

uint16_t DebugServer::grpc_port() const { return core_->grpc->port(); }

void DebugServer::on_change(const DecisionChange& change) { core_->debug.on_change(change); }

void DebugServer::on_placement_deleted(const Key& placement) {
  core_->debug.on_placement_deleted(placement);
}

void DebugServer::serve_http(const kube::User& user, net::HttpRequest request,
                             net::HttpServer::Respond respond) {
  Quota::Ticket ticket = core_->http_quota.take(user.name);
  if (!ticket) return respond(ocm_refusal(Refusal::busy("too many requests are waiting").value()));
  core_->http_thread.loop().post(
      [&debug = core_->debug, user, asked = std::move(request), reply = std::move(respond),
       held = std::move(ticket)] { reply(answer_ocm_request(debug, user, asked)); });
}

}  // namespace berth
