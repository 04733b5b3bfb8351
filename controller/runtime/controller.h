#pragma once

#include <functional>

#include "controller/hub/hub.h"
#include "controller/reconciler/reconciler.h"
#include "controller/runtime/background_thread.h"
#include "net/event_loop.h"

namespace berth {

// The shell around the reconciler: it gives it events, replies and the time, and sends its writes.
// All of it runs on one loop, which it never keeps for long.
class Controller {
 public:
  struct Events {
    std::function<void(const Report&)> report;
    // After each spell of work.
    std::function<void()> rested;
  };

  Controller(net::EventLoop& loop, Hub& hub, const Registry& registry, Reconciler::Options options,
             Events events);

  // Follows the hub, and writes nothing.
  Result<> start();
  // Starts to write. After another process has led, its last writes are read first.
  void lead(bool after_another);
  void set_config_file(ConfigFile file);
  // Stops writing. `done` is called once the writes in flight have ended.
  void drain(std::function<void()> done);

  const Reconciler& reconciler() const { return reconciler_; }

 private:
  Reconciler::Options with_background(Reconciler::Options options);
  void work_soon();
  void work();
  void carry_out();

  net::EventLoop& loop_;
  Hub& hub_;
  Events events_;
  BackgroundThread background_;
  Reconciler reconciler_;
  net::Timer timer_;
  bool work_posted_ = false;
  std::function<void()> drained_;
};

}  // namespace berth
