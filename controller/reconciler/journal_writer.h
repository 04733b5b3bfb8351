#pragma once

#include "controller/reconciler/protocol.h"
#include "controller/scheduler/scheduler.h"

namespace berth {

// Stores the scheduler's journal on the hub, with one request at a time. Every write is guarded
// by the version that it replaces, so one that lands late can never undo a later one.
class JournalWriter {
 public:
  explicit JournalWriter(Scheduler& scheduler) : scheduler_(scheduler) {}

  // The request to send now, if there is one.
  std::optional<Write> next(SteadyTime now);
  // Call it once the fleet has what the reply shows. Returns how many have failed in a row.
  int on_result(const Write& write, const WriteResult& result, SteadyTime now);

  bool in_flight() const { return in_flight_; }
  // SteadyTime::max() if it is not waiting to try again.
  SteadyTime retry_at() const { return is_due() ? not_before_ : SteadyTime::max(); }

 private:
  bool is_due() const { return !in_flight_ && scheduler_.bookkeeper().journal_is_unstored(); }

  Scheduler& scheduler_;
  bool in_flight_ = false;
  bool must_read_ = false;
  int failures_ = 0;
  SteadyTime not_before_{};
};

}  // namespace berth
