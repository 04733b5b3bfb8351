#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kube/client.h"
#include "test/support/support.h"

namespace berth::test {

// A running controller, Berth's or OCM's. It is killed when this is destroyed.
class ControllerProcess {
 public:
  // The program and its words. --listen is added, with a free port on loopback.
  explicit ControllerProcess(std::vector<std::string> arguments);

  uint16_t port() const { return port_; }
  pid_t id() const { return process_->id(); }
  // Whether a call below has seen it end. A crash that nobody has asked about does not count.
  bool has_ended() const { return ended_; }

  // The exit status, once it has ended by itself, or after SIGTERM. Both throw if it does not end.
  int await_exit();
  int terminate();
  // As kill -9 does. Throws if it had crashed.
  void kill();
  // Kills it if need be, and starts it again on the same port, with an empty log.
  void restart();

  std::string log() const { return process_->errors(); }
  // Throws, with the whole log, unless it comes to have the text so many times.
  void await_log(std::string_view text, size_t times = 1, Duration timeout = 60s);

  // One request to its HTTPS port. The certificate is verified only if an authority is given.
  kube::Reply get(const std::string& path, const std::string& token = {},
                  const std::string& authority = {}) const;
  kube::Reply call(kube::Request request, const std::string& token = {},
                   const std::string& authority = {}) const;
  // The most memory that it has had resident, in bytes.
  size_t peak_memory() const;
  // The sum of the series whose name and labels start with `prefix`.
  double metric(std::string_view prefix, const std::string& token = {}) const;

 private:
  uint16_t port_ = free_port();
  net::Command command_;
  std::unique_ptr<net::Process> process_;
  bool ended_ = false;
};

size_t count_of(std::string_view text, std::string_view part);

}  // namespace berth::test
