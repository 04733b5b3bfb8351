#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "plugins/builtin/extender/messages.h"

namespace berth::extender {

// Puts questions to one extender, on threads of its own: one for each call that may be in flight.
// While questions queue up, namespaces take turns.
class Caller {
 public:
  struct Call {
    Question question;

    std::weak_ptr<const void> asker;            // Once it is gone, the call is not worth making.
    std::function<void(OrFault<Answer>)> done;  // On one of the threads.
  };

  // The settings must outlive it.
  explicit Caller(const Settings& settings) : settings_(settings), channel_(settings) {}
  // Cancels what is in flight, and waits for the threads.
  ~Caller();

  void start(const std::string& tenant, Call call);
  // On this thread. Once the extender has been silent, the rest of that instant does not wait for
  // it.
  OrFault<Answer> put_now(const Question& question, WallTime now);

 private:
  void run();
  Call take_next();
  void log_fault(const OrFault<Answer>& outcome);
  std::vector<Call> note_outcome(const OrFault<Answer>& outcome, uint64_t heard_before);

  const Settings& settings_;
  Channel channel_;
  std::optional<std::pair<WallTime, Fault>> last_silence_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> turns_;
  StringMap<std::deque<Call>> queued_;
  size_t unfinished_ = 0;
  uint64_t heard_ = 0;  // How many replies there have been.
  StringMap<SteadyTime> next_log_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace berth::extender
