#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kube/client.h"

namespace berth::kube {

// What a caller presented. Either may be empty.
struct Proof {
  std::string authorization;  // The header: "Bearer ...".
  std::string certificates;   // PEM, from the TLS handshake.
};

struct User {
  std::string name;
  std::string uid;
  std::vector<std::string> groups;
  JsonDocument extra;

  bool is_anonymous() const { return name == "system:anonymous"; }
};

// A verb on a URL path, or else on a resource.
struct Action {
  std::string verb;
  std::string path;
  std::string group;
  std::string resource;
  std::string name_space;  // Empty means all.
  std::string name;
};

// Asks the API server who a caller is and what it may do, and remembers the answers for a while.
// Errors are kUnauthenticated, kForbidden, or kUnavailable when the server could not be asked.
// Any thread may call. Callbacks run on a thread of its own, where the blocking forms may not.
class Access {
 public:
  struct Options {
    Duration allowed_for = std::chrono::seconds{35};
    Duration denied_for = std::chrono::seconds{10};
    size_t max_remembered = 4096;
    size_t max_pending = 256;  // Questions past it fail at once.
    RequestObserver observer;
  };

  explicit Access(Endpoint::Shared endpoint);
  Access(Endpoint::Shared endpoint, Options options);
  ~Access();

  // A caller with no proof is anonymous; one with a bad proof is refused.
  void authenticate(Proof proof, std::function<void(Result<User>)> done);
  Result<User> authenticate(Proof proof);

  void authorize(User user, Action action, std::function<void(Result<>)> done);
  Result<> authorize(User user, Action action);

  // Both, for an HTTP request's method and path. /healthz, /readyz and /livez are open to all;
  // for them, and for a malformed path (kInvalid), `done` runs before this returns.
  void admit(const net::HttpRequest& request, std::function<void(Result<User>)> done);

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace berth::kube
