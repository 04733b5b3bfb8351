#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>

#include "base/time.h"
#include "net/tls.h"

namespace berth::net {

// A server's certificate: the mounted one, or until there is one, a self-signed one for localhost
// that is kept in memory. It is looked at again when it is asked for. Any thread may use it.
class ServingCertificate {
 public:
  struct Options {
    // Holds tls.crt and tls.key, or may do later.
    std::filesystem::path folder = "/var/run/secrets/serving-cert";
    TlsPolicy policy;
    Duration recheck = std::chrono::seconds{5};
    // Told once of each change in the files. After an error the last good pair stays in use.
    std::function<void(const Result<>&)> on_reload;
  };

  // Fails on a bad policy, or on files that are there and cannot be used.
  static Result<std::shared_ptr<ServingCertificate>> open(Options options);

  KeyPair key_pair();
  TlsContext::Shared context();

 private:
  void recheck();
  Result<> adopt(const Result<KeyPair>& pair);

  Options options_;
  std::mutex mutex_;
  SteadyTime checked_at_;
  Result<KeyPair> last_read_;
  KeyPair pair_;
  TlsContext::Shared context_;
};

}  // namespace berth::net
