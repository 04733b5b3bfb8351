#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/url.h"

namespace berth::net {

// Whether a NO_PROXY list covers the address, by Go's rules.
bool bypasses_proxy(const Address& address, std::string_view no_proxy);

// From HTTPS_PROXY, HTTP_PROXY and NO_PROXY, in either case. Loopback never has a proxy.
Result<std::optional<Url>> proxy_from_environment(const Url& server);

// The value of an Authorization header.
std::string basic_authorization(std::string_view user, std::string_view password);

// The exchange that turns a connection to a proxy into one to `target`. It does no I/O.
class Tunnel {
 public:
  Tunnel(Url proxy, Address target) : proxy_(std::move(proxy)), target_(std::move(target)) {}

  // Each returns what to send next, which may be nothing.
  Result<std::string> start();
  Result<std::string> receive(std::string_view bytes);

  bool is_open() const { return awaiting_ == Awaiting::kNothing; }

 private:
  enum class Awaiting { kHttpReply, kSocksMethod, kSocksLogin, kSocksReply, kNothing };

  Result<std::string> read_http_reply();
  Result<std::string> read_socks_reply();
  std::string ask(Awaiting answer, std::string message);
  std::string socks_connect();

  Url proxy_;
  Address target_;
  Awaiting awaiting_ = Awaiting::kHttpReply;
  std::string received_;
};

}  // namespace berth::net
