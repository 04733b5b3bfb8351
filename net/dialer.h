#pragma once

#include <optional>
#include <string>

#include "net/connection.h"
#include "net/proxy.h"

namespace berth::net {

// How to reach a server.
struct Route {
  Address server;
  std::string tls_name;  // Empty means the server's host.
  std::optional<Url> proxy;
};

// Connects along a route, with a deadline on each step. Without `tls` the server is spoken to in
// plain text. `done` runs later, and may destroy the dialer; on failure it must destroy the
// connection.
class Dialer {
 public:
  Dialer(EventLoop& loop, Connection& connection, const Route& route, TlsContext::Shared tls,
         Connection::Done done);

 private:
  Connection::Done step(std::string what, Duration limit, void (Dialer::*next)());
  void secure_proxy();
  void open_tunnel();
  void talk_to_proxy(Result<std::string> message);
  void secure_server();
  void succeed() { finish({}); }
  void finish(const Result<>& result);

  Connection& connection_;
  const Route& route_;
  TlsContext::Shared tls_;
  Connection::Done done_;
  Timer deadline_;
  std::string doing_;
  std::optional<Tunnel> tunnel_;
  Connection::Done tunnel_opened_;
};

}  // namespace berth::net
