#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "controller/reconciler/reports.h"
#include "controller/scheduler/cycle.h"
#include "kube/access.h"
#include "net/http_server.h"

namespace berth {

// A hub at one moment.
struct Snapshot {
  std::vector<Object> objects;
  SchedulerOptions options;
  bool current = false;  // Every kind is listed.
  uint64_t version = 0;  // Changes when the objects do.
};

// The gRPC debug API, and OCM's HTTP one. It works on snapshots, on threads of its own.
class DebugServer {
 public:
  struct Options {
    net::Address grpc_address;  // Port 0 picks a free one.
    // Null means plain text, which is served only on loopback.
    std::shared_ptr<net::ServingCertificate> certificate;
    net::TlsPolicy tls;
    kube::Access* access = nullptr;  // Null lets everyone see all, and is only for loopback.
    const Registry* registry = nullptr;
    // Called from any thread, until the server's destructor has returned. It may block briefly.
    std::function<Snapshot()> snapshot;
    bool writes = true;  // False if this process never writes decisions, and so knows no causes.
    Duration deadline = std::chrono::seconds{30};  // For each request but a watch.
    size_t most_moves_behind = 250'000;            // Past it, a watcher is cut off.
  };

  // `access` and `registry` must outlive the server.
  static Result<std::unique_ptr<DebugServer>> start(Options options);

  DebugServer();
  ~DebugServer();

  uint16_t grpc_port() const;

  // These three are quick, and may be called from any thread.
  void on_change(const DecisionChange& change);
  void on_placement_deleted(const Key& placement);
  // For paths under /debug/placements/, once the user has been admitted to the path.
  void serve_http(const kube::User& user, net::HttpRequest request,
                  net::HttpServer::Respond respond);

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace berth
