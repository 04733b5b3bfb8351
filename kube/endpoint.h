#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/time.h"
#include "kube/config.h"
#include "net/tls.h"

namespace berth::kube {

struct Credential {
  std::string token;  // The bearer token, if there is one.
  net::KeyPair identity;
  net::TlsContext::Shared tls;  // Null for http://, to which no credentials go.
};

// An API server and our current credentials for it, shared by all its clients and threads.
class Endpoint {
 public:
  using Shared = std::shared_ptr<Endpoint>;

  // Reads and checks the files that the config names. It neither connects nor runs a plugin.
  static Result<Shared> open(Config config);

  // With the proxy settled.
  const Config& config() const { return config_; }

  // Rereads files every 50 seconds, and blocks to run the exec plugin when its answer expires.
  Result<std::shared_ptr<const Credential>> credential(const Now& now);

  // After a 401: looks for other credentials at once, and says whether there are any.
  bool replace(const Credential& rejected, const Now& now);

 private:
  Result<> read_files(const Now& now);
  void run_plugin();
  Result<> adopt(std::string token, net::KeyPair identity, const std::string& authorities);

  Config config_;
  std::string authorities_;
  std::mutex mutex_;
  std::shared_ptr<const Credential> current_;
  SteadyTime reread_at_;
  WallTime plugin_expiry_ = kZeroTime;
  SteadyTime plugin_rests_until_;
  Result<> plugin_result_;
};

}  // namespace berth::kube
