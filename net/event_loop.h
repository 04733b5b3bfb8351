#pragma once

#include <absl/functional/any_invocable.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <thread>

#include "base/time.h"

namespace boost::asio {
class io_context;
}

namespace berth::net {

using Task = absl::AnyInvocable<void()>;

SteadyTime steady_now();

// Runs tasks one at a time, in order. What is built on a loop is used on the loop's thread (or
// while the loop is not running), is destroyed before the loop, and never calls back once it has
// been destroyed.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  // Returns once stop() has been called, even if that came first. It may then be run again.
  void run();

  // These three may be called from any thread.
  void stop();
  void post(Task task);
  bool runs_on_this_thread() const;

  boost::asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<boost::asio::io_context> context_;
};

// Holds one task at most: setting it again replaces the last. Postponing and cancelling make no
// system call, so it suits deadlines that move with every message.
class Timer {
 public:
  explicit Timer(EventLoop& loop);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  void at(SteadyTime when, Task task);
  void after(Duration delay, Task task) { at(steady_now() + delay, std::move(task)); }
  void cancel();
  bool is_set() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Calls `on_signal` on the loop each time that one of the signals arrives.
class SignalWatch {
 public:
  SignalWatch(EventLoop& loop, std::initializer_list<int> signals,
              std::function<void(int)> on_signal);
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;
  ~SignalWatch();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Calls `on_readable` on the loop while there is something to read. The descriptor stays the
// caller's, and must stay open for as long as it is watched.
class ReadableWatch {
 public:
  ReadableWatch(EventLoop& loop, int descriptor, std::function<void()> on_readable);
  ReadableWatch(const ReadableWatch&) = delete;
  ReadableWatch& operator=(const ReadableWatch&) = delete;
  ~ReadableWatch();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// A loop that runs on a thread of its own, from construction until join() or destruction.
class LoopThread {
 public:
  // `name` shows in top and in profiles.
  explicit LoopThread(const std::string& name);
  ~LoopThread() { join(); }

  EventLoop& loop() { return loop_; }

  // Runs the task on the loop and waits for it. On the loop's own thread it runs at once.
  void call(Task task);

  // Ends the thread. Tasks that have not started never will.
  void join();

 private:
  EventLoop loop_;
  std::thread thread_;
};

}  // namespace berth::net
