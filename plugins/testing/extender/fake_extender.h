#pragma once

#include <berth/extender/v1/extender.pb.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "net/tls.h"

namespace berth::testing {

// A real gRPC extender on loopback, in this process, that does as a test says. Any thread may use
// it. Until it is told otherwise it allows everything, and scores 0.
class FakeExtender {
 public:
  struct Options {
    uint16_t port = 0;               // 0 means a free one.
    net::KeyPair identity;           // Empty means plain text.
    std::string client_authorities;  // PEM. If given, a client needs a certificate from one.
  };

  // They run on gRPC's threads, one at a time. A reason refuses; an empty one allows.
  struct Rules {
    std::function<std::string(const extender::v1::Cluster&)> refuse_cluster;
    std::function<int32_t(const extender::v1::Cluster&)> score;
    std::function<std::string(const extender::v1::Eviction&)> refuse_eviction;
    // Calls for these placements are not answered, until the rules change or the caller gives up.
    std::function<bool(const extender::v1::Placement&)> hang;
    int fail_with = 0;          // A gRPC status code. Its message names the address.
    bool omit_answers = false;  // Replies are empty, which is malformed.
  };

  struct Heard {
    std::vector<extender::v1::FilterRequest> filter;
    std::vector<extender::v1::PrioritizeRequest> prioritize;
    std::vector<extender::v1::PreemptRequest> preempt;
    std::vector<extender::v1::BindRequest> bind;
  };

  // Throws if it cannot listen.
  explicit FakeExtender(Rules rules, const Options& options);
  explicit FakeExtender(Rules rules) : FakeExtender(std::move(rules), {}) {}
  FakeExtender() : FakeExtender({}, {}) {}
  ~FakeExtender();

  uint16_t port() const;
  // "127.0.0.1:PORT"
  std::string address() const;

  void follow(Rules rules);
  // The requests since this was last called.
  Heard take_heard();
  // How many calls hang now.
  size_t hanging() const;

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace berth::testing
