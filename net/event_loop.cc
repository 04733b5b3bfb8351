#include "net/event_loop.h"

#include <pthread.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <future>
#include <optional>

namespace berth::net {

namespace asio = boost::asio;
using boost::system::error_code;

SteadyTime steady_now() {
  return std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now());
}

EventLoop::EventLoop() : context_(std::make_unique<asio::io_context>(1)) {}

EventLoop::~EventLoop() = default;

void EventLoop::run() {
  {
    const auto keep_running = asio::make_work_guard(*context_);
    context_->run();
  }
  context_->restart();
}

void EventLoop::stop() { context_->stop(); }

void EventLoop::post(Task task) { asio::post(*context_, std::move(task)); }

bool EventLoop::runs_on_this_thread() const {
  return context_->get_executor().running_in_this_thread();
}

struct Timer::State : std::enable_shared_from_this<State> {
  explicit State(EventLoop& loop) : timer(loop.context()) {}

  void arm() {
    // Asio counts nanoseconds, which the ends of SteadyTime overflow.
    wakes_at = std::clamp(due, SteadyTime(), steady_now() + std::chrono::hours{24});
    timer.expires_at(*wakes_at);
    timer.async_wait([self = shared_from_this(), wait = ++latest_wait](error_code) {
      if (wait == self->latest_wait) self->wake();
    });
  }

  void wake() {
    wakes_at.reset();
    if (!task) return;
    if (steady_now() < due) return arm();
    std::exchange(task, nullptr)();
  }

  asio::steady_timer timer;
  Task task;
  SteadyTime due;
  std::optional<SteadyTime> wakes_at;  // Never after `due`, while there is a task.
  uint64_t latest_wait = 0;
};

Timer::Timer(EventLoop& loop) : state_(std::make_shared<State>(loop)) {}

Timer::~Timer() {
  cancel();
  state_->timer.cancel();
}

void Timer::at(SteadyTime when, Task task) {
  state_->task = std::move(task);
  state_->due = when;
  if (!state_->wakes_at || when < *state_->wakes_at) state_->arm();
}

void Timer::cancel() { state_->task = nullptr; }

bool Timer::is_set() const { return state_->task != nullptr; }

struct SignalWatch::State : std::enable_shared_from_this<State> {
  State(EventLoop& loop, std::function<void(int)> callback)
      : signals(loop.context()), on_signal(std::move(callback)) {}

  void wait() {
    signals.async_wait([self = shared_from_this()](error_code error, int number) {
      if (error || self->ended) return;
      self->wait();
      self->on_signal(number);
    });
  }

  asio::signal_set signals;
  std::function<void(int)> on_signal;
  bool ended = false;
};

SignalWatch::SignalWatch(EventLoop& loop, std::initializer_list<int> signals,
                         std::function<void(int)> on_signal)
    : state_(std::make_shared<State>(loop, std::move(on_signal))) {
  for (const int number : signals) state_->signals.add(number);
  state_->wait();
}

SignalWatch::~SignalWatch() {
  state_->ended = true;
  state_->signals.clear();
  state_->signals.cancel();
}

struct ReadableWatch::State : std::enable_shared_from_this<State> {
  State(EventLoop& loop, int number, std::function<void()> callback)
      : descriptor(loop.context(), number), on_readable(std::move(callback)) {}

  void wait() {
    descriptor.async_wait(asio::posix::descriptor_base::wait_read,
                          [self = shared_from_this()](error_code error) {
                            if (error || !self->descriptor.is_open()) return;
                            self->on_readable();
                            if (self->descriptor.is_open()) self->wait();
                          });
  }

  asio::posix::stream_descriptor descriptor;
  std::function<void()> on_readable;
};

ReadableWatch::ReadableWatch(EventLoop& loop, int descriptor, std::function<void()> on_readable)
    : state_(std::make_shared<State>(loop, descriptor, std::move(on_readable))) {
  state_->wait();
}

ReadableWatch::~ReadableWatch() { state_->descriptor.release(); }

LoopThread::LoopThread(const std::string& name)
    : thread_([this, name] {
        constexpr size_t kLongestThreadName = 15;
        ::pthread_setname_np(::pthread_self(), name.substr(0, kLongestThreadName).c_str());
        loop_.run();
      }) {}

void LoopThread::call(Task task) {
  if (loop_.runs_on_this_thread()) return task();
  std::packaged_task<void()> job(std::move(task));
  std::future<void> finished = job.get_future();
  loop_.post(std::move(job));
  finished.get();
}

void LoopThread::join() {
  if (!thread_.joinable()) return;
  loop_.stop();
  thread_.join();
}

}  // namespace berth::net
