#pragma once

#include "plugins/builtin/extender/caller.h"
#include "plugins/framework/plugin.h"

namespace berth::extender {

// The time for which a placement remembers what its extenders said. It is one for all of them, and
// does not end while any is waited for: slow ones could otherwise outlast each other for ever.
struct Sitting {
  static constexpr std::chrono::seconds kLength{30};

  uint64_t number = 0;
  WallTime ends_at = kZeroTime;
  size_t waiting = 0;

  // Starts the next, if this one is over.
  uint64_t number_at(WallTime now);
};

// One placement's calls to one method of one extender: at most one at a time, with a growing pause
// after each failure.
class Inquiry : public std::enable_shared_from_this<Inquiry> {
 public:
  // So many calls in a sitting are waited for. Later ones only wake the placement, which goes on
  // with what it knows, so that a fleet that keeps changing cannot keep it waiting.
  static constexpr size_t kMostWaits = 3;

  struct Errand {
    Question question;
    std::function<void(Answer)> store;  // Never called once the inquiry is gone.
  };

  Inquiry(const Settings& settings, Caller& caller, std::shared_ptr<Sitting> sitting)
      : settings_(settings), caller_(caller), sitting_(std::move(sitting)) {}
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;
  ~Inquiry() { stop_waiting(); }

  // Call it before anything else. True if the answers so far are too old.
  bool starts_afresh(WallTime now);

  // Success: the answer is stored. Skip: it is on its way, and is not waited for. Warning: there
  // will be none, and the extender is ignorable.
  Status ask(const Handle& handle, const std::function<Errand()>& prepare);

  // When it is worth asking again, after a failure or if an answer was no.
  WallTime next_chance(WallTime now, bool refused) const;

 private:
  class Delivery;

  void start(const Handle& handle, Errand errand);
  void conclude(OrFault<Answer> outcome, const std::function<void(Answer)>& store, WallTime now);
  void stop_waiting();
  Status failure(WallTime now) const;

  const Settings& settings_;
  Caller& caller_;
  std::shared_ptr<Sitting> sitting_;
  uint64_t sitting_number_ = 0;
  size_t waits_ = 0;
  bool waiting_ = false;
  std::function<void(Answer)> store_;  // Set while a call is under way.

  std::string fault_;  // Of the last call.
  Duration pause_{};
  WallTime retry_at_ = kZeroTime;
};

}  // namespace berth::extender
