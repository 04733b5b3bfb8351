#pragma once

#include <functional>
#include <memory>

#include "base/time.h"
#include "net/http_message.h"
#include "net/serving_certificate.h"
#include "net/url.h"

namespace berth::net {

// An HTTP/1.1 server on a thread of its own.
class HttpServer {
 public:
  struct Options {
    Address address;  // Port 0 picks a free one.
    // Without one the server speaks plain HTTP, and only on loopback.
    std::shared_ptr<ServingCertificate> certificate;
    size_t max_header_bytes = size_t{32} << 10;  // Past it: 431.
    size_t max_body_bytes = size_t{1} << 20;     // Past it: 413.
    // Past it, the connection that has kept us waiting longest is closed, so probes still pass.
    size_t max_connections = 64;
    Duration read_timeout = std::chrono::seconds{10};   // For a handshake, and for a request.
    Duration reply_timeout = std::chrono::seconds{30};  // For the handler (504), and for sending.
    Duration idle_timeout = std::chrono::seconds{90};
  };

  // May be called from any thread, even after the server has gone. Only the first call counts.
  using Respond = std::function<void(HttpResponse)>;
  // Runs on the server's thread.
  using Handler = std::function<void(HttpRequest, Respond)>;

  static Result<std::unique_ptr<HttpServer>> start(Options options, Handler handler);

  HttpServer();
  ~HttpServer();

  uint16_t port() const;

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace berth::net
