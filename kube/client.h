#pragma once

#include <functional>
#include <memory>
#include <string>

#include "kube/endpoint.h"
#include "kube/request.h"
#include "net/event_loop.h"

namespace berth::kube {

// Told of every attempt, on the client's thread. The status is 0 if no reply came.
using RequestObserver = std::function<void(Method method, int status, Duration took)>;

struct ClientOptions {
  std::string thread_name = "kube";
  size_t max_in_flight = 16;  // Each has a connection. The rest wait in order.
  double qps = 0;             // 0 means no limit.
  int burst = 0;
  size_t max_reply_bytes = size_t{16} << 20;
  // Asked on the client's thread just before a request's first byte leaves. False abandons it.
  std::function<bool()> may_send;
  RequestObserver observer;
};

// Talks to an API server, on a thread and a pool of connections of its own. Give lists and
// watches one client and writes another, and neither delays the other. Destroying a client drops
// what is under way, without calling back.
class Client {
 public:
  using Callback = absl::AnyInvocable<void(Reply)>;

  explicit Client(Endpoint::Shared endpoint, ClientOptions options = {});
  ~Client();

  // From any thread. `done` runs once, later, on `reply_loop`, which must outlive the client.
  void send(Request request, net::EventLoop& reply_loop, Callback done);

  // Blocks. From any thread but the client's own.
  Reply call(Request request);

  // From any thread. Of the requests made so far, none that is yet to be sent or resent will be.
  // Each still gets its reply.
  void abandon_unsent();

  net::LoopThread& thread();

  // A GET whose body is handed over as it arrives, if its status is 2xx. It skips the queue.
  struct Stream {
    std::string path;
    Duration timeout;
    Duration silence_limit;
    std::function<void()> on_open;
    std::function<bool(std::string_view)> on_bytes;  // False ends the stream, as ok().
    Callback on_end;
  };
  // Both only on the client's thread, where the stream's callbacks run too, though never from
  // within these calls. A closed stream does not call back.
  uint64_t open_stream(Stream stream);
  void close_stream(uint64_t id);

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace berth::kube
