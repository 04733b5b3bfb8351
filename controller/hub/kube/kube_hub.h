#pragma once

#include <array>
#include <memory>

#include "controller/hub/hub.h"
#include "kube/client.h"
#include "kube/reflector.h"

namespace berth {

// A hub that is a Kubernetes API server. Lists and watches are read and decoded on one thread,
// and writes go out on another, so that neither waits for the other or for the reconciler.
class KubeHub final : public Hub {
 public:
  struct Options {
    std::string hub_namespace;
    kube::ClientOptions writes;
    // These two are called on the watching thread.
    std::function<void(Kind, const Error&)> on_watch_error;
    std::function<void(Kind)> on_watch_restart;
  };

  KubeHub(net::EventLoop& loop, const kube::Endpoint::Shared& endpoint, Options options);
  ~KubeHub() override;

  Result<> start(Listener listener) override;
  void relist(Kind kind) override;
  void write(Write write, Done done) override;
  void abandon_unsent() override { writer_.abandon_unsent(); }

 private:
  class Feed;

  net::EventLoop& loop_;
  Options options_;
  Listener listener_;
  kube::Client reader_;
  kube::Client writer_;
  std::array<std::unique_ptr<Feed>, kKinds.size()> feeds_;
};

}  // namespace berth
