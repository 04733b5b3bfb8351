#pragma once

#include <functional>
#include <span>
#include <vector>

#include "controller/reconciler/protocol.h"

namespace berth {

// Where objects come from and decisions go. It is called on the controller's loop, and calls back
// on it, though never from within a call.
class Hub {
 public:
  // The events of one batch belong together: nothing is decided between them.
  using Listener = std::function<void(std::vector<HubEvent>)>;
  using Done = std::function<void(const Write&, const WriteResult&)>;

  virtual ~Hub() = default;

  // Lists every kind, and follows it from then on.
  virtual Result<> start(Listener listener) = 0;
  // Lists the kind again, with every write that was acknowledged, to anyone, before this call.
  // No list from before the call completes after it, unless this process is the only writer.
  virtual void relist(Kind kind) = 0;
  virtual void write(Write write, Done done) = 0;
  // Writes that have not left yet never will, if the hub can still stop them. Each gets its reply.
  virtual void abandon_unsent() {}
};

}  // namespace berth
