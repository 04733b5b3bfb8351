#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "net/tls.h"

namespace berth::test {

// Passes TCP connections on to one port on loopback, and breaks them on demand.
class Relay {
 public:
  // What a client must say first. As a proxy it still connects only to the one port.
  enum class Greeting { kNone, kHttpConnect, kSocks5 };

  // With `tls`, clients reach the relay itself over TLS.
  explicit Relay(uint16_t target_port, Greeting greeting = Greeting::kNone,
                 net::TlsContext::Shared tls = nullptr);
  ~Relay();

  uint16_t port() const;

  // Closes the connections that are open now.
  void cut();
  // The connections that are open now stay open, and pass nothing more.
  void silence();
  // On the connections that are open now, requests still arrive, but a reply closes it instead.
  void lose_replies();
  // While set, new connections are silent from the start.
  void silence_new(bool silent);

  size_t accepted() const;
  // What clients said to it as a proxy.
  std::vector<std::string> greetings() const;

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace berth::test
