#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "net/event_loop.h"
#include "net/tls.h"
#include "net/url.h"

namespace berth::net {

// A TCP connection that notices a dead peer within 25 seconds, under up to two layers of TLS (a
// proxy's, then the server's). It takes one read and one write at a time, and has no deadlines:
// to give up, destroy it.
class Connection {
 public:
  using Done = absl::AnyInvocable<void(Result<>)>;
  // The bytes last until the next read. There are none at the end of the stream.
  using Received = absl::AnyInvocable<void(Result<std::string_view>)>;

  explicit Connection(EventLoop& loop);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  void connect(const Address& address, Done done);
  // As the client of `server_name`, or with no name, as a server.
  void start_tls(const TlsContext& context, const std::string& server_name, Done done);
  void read(Received done);
  void write(std::string bytes, Done done);
  // The peer sees the end of the stream, and can still send.
  void stop_writing();

  // Whether bytes, or the peer's goodbye, have arrived and the loop has yet to notice.
  bool has_unread_input() const;
  std::string peer_certificates() const;

 private:
  friend class Listener;
  struct State;
  std::shared_ptr<State> state_;
};

class Listener {
 public:
  using Accepted = std::function<void(std::unique_ptr<Connection>)>;

  Listener(EventLoop& loop, Accepted on_accepted);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  // Returns the port.
  Result<uint16_t> listen(const Address& address);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace berth::net
