#pragma once

#include <functional>
#include <memory>
#include <string>

#include "kube/client.h"

namespace berth::kube {

struct ElectionOptions {
  std::string name_space;
  std::string name;
  std::string identity;  // From new_identity().
  Duration lease_duration = std::chrono::seconds{137};
  Duration renew_deadline = std::chrono::seconds{107};
  Duration retry_period = std::chrono::seconds{26};
};

// client-go's rule: lease duration > renew deadline > 1.2 x retry period.
Result<> validate(const ElectionOptions& options);

// "<hostname>_<uuid>".
std::string new_identity();

// All run on the elector's own thread, and any may be left empty.
struct ElectionEvents {
  std::function<void()> started_leading;
  // Final: the elector stands no more. Not called after release().
  std::function<void()> lost;
  std::function<void(std::string_view holder)> holder_changed;  // Empty when released.
  std::function<void(const Error&)> failed;                     // It keeps trying.
  RequestObserver observer;
};

// Stands for election on a Lease, beside any of client-go's candidates, from construction on.
// It has a client of its own, so that no other traffic can delay a renewal.
class LeaderElector {
 public:
  // The options must be valid.
  LeaderElector(Endpoint::Shared endpoint, const ElectionOptions& options, ElectionEvents events);
  ~LeaderElector();

  // From any thread. It is in the past unless we lead, and passes by itself, before the renew
  // deadline, even if the elector's thread is stuck.
  SteadyTime write_deadline() const;
  bool may_write() const { return net::steady_now() < write_deadline(); }

  // From any thread, once the writes in flight are done. Stops standing, and gives up the Lease
  // if it is ours. `done` runs on the elector's thread within a few seconds, whatever happens.
  void release(std::function<void(Result<>)> done);

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace berth::kube
