#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "controller/app/flags.h"
#include "controller/server/debug_server.h"
#include "kube/access.h"
#include "net/http_server.h"

namespace berth {

// What the process serves: health, metrics and OCM's debug path over HTTPS, and the gRPC API.
class Endpoints {
 public:
  struct Sources {
    const Registry* registry;
    kube::Endpoint::Shared hub;  // Null on the embedded hub, where there is nobody to ask.
    std::function<Snapshot()> snapshot;
    std::function<void(std::function<void(std::string)> done)> metrics;
  };

  static Result<std::unique_ptr<Endpoints>> start(const Flags& flags, Sources sources);

  ~Endpoints();

  DebugServer& debug() { return *debug_; }

 private:
  void route(net::HttpRequest request, const net::HttpServer::Respond& respond);
  void serve(const kube::User& user, net::HttpRequest request,
             const net::HttpServer::Respond& respond);

  Sources sources_;
  // Access checks end on a thread of their own, which has to outlast the servers.
  std::mutex closing_mutex_;
  bool closing_ = false;
  std::unique_ptr<kube::Access> access_;
  std::unique_ptr<DebugServer> debug_;
  std::unique_ptr<net::HttpServer> http_;
};

}  // namespace berth
