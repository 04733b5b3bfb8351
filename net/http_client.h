#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "net/dialer.h"
#include "net/http_parser.h"

namespace berth::net {

// One request and its response. Its methods may start and cancel exchanges.
class Exchange {
 public:
  struct Failure {
    bool sent = false;  // The server may have seen the request.
    std::string message;
  };

  virtual ~Exchange() = default;

  // Called when a connection is ready. Returns the request's bytes, or nothing to withdraw it.
  virtual std::optional<std::string> request_bytes() = 0;
  virtual void on_head(const HttpHead& head) = 0;
  // False ends the exchange early, with no failure.
  virtual bool on_body(std::string_view piece) = 0;
  virtual void on_end(std::optional<Failure> failure) = 0;

  TlsContext::Shared tls;  // Null for plain HTTP.
  Duration timeout{};
  Duration silence_limit{};
  bool repeatable = false;  // May be sent again if a pooled connection turns out to be dead.
};

// HTTP/1.1 to one server, over as many connections as there are exchanges, kept open for the next.
class HttpClient {
 public:
  HttpClient(EventLoop& loop, Route route);
  ~HttpClient();

  // It may end before this returns.
  void start(std::shared_ptr<Exchange> exchange);
  // The exchange hears nothing more.
  void cancel(const Exchange& exchange);

 private:
  class Channel;

  void close_idle();

  EventLoop& loop_;
  Route route_;
  std::vector<std::shared_ptr<Channel>> channels_;
};

}  // namespace berth::net
