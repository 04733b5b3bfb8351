#pragma once

#include <absl/container/node_hash_map.h>

#include <optional>
#include <vector>

#include "controller/reconciler/errand.h"
#include "controller/reconciler/journal_writer.h"
#include "controller/reconciler/mirror.h"
#include "controller/reconciler/rebalancer.h"
#include "controller/reconciler/waker.h"

namespace berth {

// Turns a hub's events into writes, in a safe order. It has no sockets and no clock: the shell
// feeds it, calls step() while there is work, and carries out what it asks for.
class Reconciler {
 public:
  struct Options {
    SchedulerOptions scheduler;
    size_t max_in_flight = 16;  // Failovers may use twice as many.
    Probe* probe = nullptr;
    Background* background = nullptr;  // Without one, slow CEL runs to its end within step().
    bool commits = false;  // Its writes go to a real hub, so binders may commit them elsewhere.
  };

  struct Effects {
    std::vector<Write> writes;  // Each must get its on_result(), later.
    std::vector<Report> reports;
  };

  struct Gauges {
    bool current = false;
    size_t clusters = 0;
    size_t placements = 0;
    size_t queued = 0;
    Duration oldest_queued{};
    size_t in_flight = 0;
    size_t held = 0;
    size_t unsatisfied = 0;
    size_t withheld_removals = 0;
  };

  Reconciler(const Registry& registry, const Options& options);
  Reconciler(const Reconciler&) = delete;
  Reconciler& operator=(const Reconciler&) = delete;

  void on_event(const HubEvent& event, const Now& now);
  void on_result(const Write& write, const WriteResult& result, const Now& now);
  // For a background job that has done its last step.
  void on_job_done(Job& job, const Now& now);
  void set_config_file(ConfigFile file);
  // Until it leads, it only follows the hub. A new leader must list kWrittenKinds again first.
  void set_leading(bool leading) { leading_ = leading; }

  // Does one placement's next piece of work. False if there is none to do now.
  bool step(const Now& now);
  Effects take_effects() { return std::exchange(effects_, {}); }
  // How long step() can wait if nothing else happens; nothing for as long as it likes.
  std::optional<Duration> patience(const Now& now) const;

  const Fleet& fleet() const { return scheduler_.fleet(); }
  const Scheduler& scheduler() const { return scheduler_; }
  // Grows whenever the fleet's objects or the configuration change.
  uint64_t version() const { return version_; }
  // Its view of the hub is whole.
  bool is_current() const { return mirror_.is_current(); }
  size_t in_flight() const { return owners_.size() + (journal_writer_.in_flight() ? 1 : 0); }
  // Every placement is as it should be, but for what timers will bring.
  bool is_settled() const;
  Gauges gauges(const Now& now) const;

 private:
  // Where one placement's work stands.
  struct Progress {
    bool dirty = true;  // It must be scheduled before anything more is written.
    Lane lane = Lane::kDecide;
    SteadyTime woken;
    std::optional<SteadyTime> waiting_since;  // For a plugin, the journal or victims.
    bool owes_status = false;                 // It has kept quiet about that so far.

    std::optional<Errand> errand;
    std::vector<Write> repairs;  // They must succeed before any other write of a page.
    size_t pages_in_flight = 0;
    bool round_failed = false;
    int failures = 0;
    int rechecks_left = 0;
    bool recheck = false;

    std::optional<PlacementStatus> status;  // Still to be written.
    bool status_in_flight = false;
    int status_failures = 0;
    std::optional<SteadyTime> status_written;

    std::optional<WallTime> last_score_update;
    // Until when to assume that the hub's CRDs drop these fields.
    SteadyTime drops_scores_until{};
    SteadyTime drops_score_time_until{};
    size_t withheld = 0;
    std::string hold_cause;
  };

  void on_change(const Change& change);
  void forget(const Key& key);
  void wake(const Key& key, Lane lane);
  void enqueue(const Key& key, Lane lane, WorkQueue::Place place = WorkQueue::Place::kLast) {
    queue_.push(key, lane, now_.steady, scheduler_.priority_of(key), place);
  }
  std::optional<Lane> next_lane() const;
  bool is_idle() const { return queue_.empty(Lane::kFailover) && queue_.empty(Lane::kDecide); }
  Turn new_turn() const;
  void work_on(const Key& key, Lane lane);
  bool plan(const Ptr<Placement>& placement, Progress& progress);
  bool waits_silently(const Key& key, const Plan& plan, Progress& progress);
  bool write_pages(const Placement& placement, Progress& progress);
  void write_status(const Placement& placement, Progress& progress, Lane lane);
  void send(const Key& owner, Progress& progress, std::vector<Write> writes);
  void on_page_result(const Key& key, Progress& progress, const Write& write,
                      const WriteResult& result, const Change& change);
  void on_round_end(const Key& key, Progress& progress);
  void on_status_result(const Key& key, Progress& progress, const Write& write,
                        const WriteResult& result);
  void retry_later(const Key& key, const Write& write, const WriteResult& result, int& failures);
  void report_failure(const Write& write, const WriteResult& result, int failures);
  void report_configuration();
  bool keep_books();
  void on_journal_result(const Write& write, const WriteResult& result);
  bool is_busy(const Key& key) const;

  Options options_;
  Scheduler scheduler_;
  Mirror mirror_;
  Waker waker_;
  JournalWriter journal_writer_{scheduler_};
  Rebalancer rebalancer_{scheduler_, [this](const Key& key) { return is_busy(key); }};
  Configured configured_;  // As last reported.
  WorkQueue queue_;
  Alarms<Key, SteadyTime> retries_;
  absl::node_hash_map<Key, Progress> progress_;
  absl::flat_hash_map<ObjectId, Key> owners_;  // The placement behind each request in flight.
  size_t pages_in_flight_ = 0;
  SteadyTime last_status_turn_{};
  uint64_t fences_ = 0;
  uint64_t version_ = 0;
  bool leading_ = false;
  bool has_been_current_ = false;
  Now now_{};  // As last told.
  Effects effects_;
};

}  // namespace berth
