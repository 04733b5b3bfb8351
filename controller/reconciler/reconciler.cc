#include "controller/reconciler/reconciler.h"

#include "controller/reconciler/page_moves.h"
#include "controller/reconciler/writes.h"
#include "controller/scheduler/conditions.h"

namespace berth {
namespace {

using namespace std::chrono_literals;

// About a millisecond, after which another namespace has its turn.
constexpr uint64_t kTurnWork = 100'000;
// How long a placement waits for a slow plugin before it says so, and makes its hard removals.
constexpr Duration kSilentWait = 1s;
// Statuses give way to decisions, but one goes out at least this often.
constexpr Duration kStatusTurn = 100ms;
constexpr Duration kCauseInterval = 1min;
// A step of the wall clock is noticed within this.
constexpr Duration kLongestSleep = 1s;
constexpr int kMostRechecks = 3;

}  // namespace

Reconciler::Reconciler(const Registry& registry, const Options& options)
    : options_(options),
      scheduler_(registry, options.scheduler),
      mirror_(scheduler_, [this](const Change& change) { on_change(change); }),
      waker_(scheduler_, [this](const Key& key, Lane lane) { wake(key, lane); }) {
  report_configuration();
}

void Reconciler::on_event(const HubEvent& event, const Now& now) {
  now_ = now;
  mirror_.observe(event);
  if (!has_been_current_ && mirror_.is_current()) report_configuration();
  has_been_current_ = has_been_current_ || mirror_.is_current();
}

void Reconciler::on_change(const Change& change) {
  ++version_;
  waker_.on_change(change, now_.wall);
  if (const auto* gone = change.was<Placement>(); gone != nullptr && !change.after) {
    effects_.reports.emplace_back(PlacementDeleted{gone->meta.key});
    // A standby never works its queue, so nothing else would let go of these.
    if (!leading_) forget(gone->meta.key);
  }
  if (!has_been_current_) return;
  if (change.is<ConfigMap>() != nullptr || change.was<ConfigMap>() != nullptr)
    report_configuration();
  for (DecisionChange& seen : changes_by_another(fleet(), change, now_.wall))
    effects_.reports.emplace_back(std::move(seen));
}

void Reconciler::forget(const Key& key) {
  scheduler_.drop_intent(key);
  queue_.erase(key);
  retries_.clear(key);
  const Progress* progress = find_value(progress_, key);
  if (progress != nullptr && progress->pages_in_flight == 0 && !progress->status_in_flight)
    progress_.erase(key);
}

void Reconciler::on_job_done(Job& job, const Now& now) {
  now_ = now;
  for (const Key& key : job.finish()) wake(key, Lane::kDecide);
}

void Reconciler::wake(const Key& key, Lane lane) {
  const auto [entry, fresh] = progress_.try_emplace(key);
  Progress& progress = entry->second;
  if (fresh || !progress.dirty) progress.woken = now_.steady;
  progress.dirty = true;
  progress.rechecks_left = kMostRechecks;
  progress.lane = std::min(progress.lane, lane);
  waker_.outdate(key);
  enqueue(key, lane);
}

Turn Reconciler::new_turn() const {
  return {options_.background != nullptr ? kTurnWork : Turn::kUnlimited, options_.background};
}

std::optional<Lane> Reconciler::next_lane() const {
  const size_t most = options_.max_in_flight;
  if (!queue_.empty(Lane::kFailover) && in_flight() < 2 * most) return Lane::kFailover;
  if (in_flight() >= most) return std::nullopt;
  const bool has_status = !queue_.empty(Lane::kStatus);
  if (has_status && now_.steady >= last_status_turn_ + kStatusTurn) return Lane::kStatus;
  if (!queue_.empty(Lane::kDecide)) return Lane::kDecide;
  if (has_status && pages_in_flight_ == 0 && 2 * in_flight() < most) return Lane::kStatus;
  return std::nullopt;
}

bool Reconciler::step(const Now& now) {
  now_ = now;
  if (!leading_ || !mirror_.is_current()) return false;
  if (keep_books()) return true;
  waker_.catch_up(now.wall);
  while (const std::optional<Key> key = retries_.pop_due(now.steady)) {
    if (const Progress* progress = find_value(progress_, *key)) enqueue(*key, progress->lane);
  }
  if (queue_.empty(Lane::kStatus)) last_status_turn_ = now.steady;
  const std::optional<Lane> lane = next_lane();
  if (!lane)
    return is_idle() && rebalancer_.step({now.wall, new_turn()}, now.steady, effects_.reports);
  if (lane == Lane::kStatus) last_status_turn_ = now.steady;
  work_on(queue_.pop(*lane), *lane);
  return true;
}

std::optional<Duration> Reconciler::patience(const Now& now) const {
  if (!leading_ || !mirror_.is_current()) return std::nullopt;
  Duration least = Duration::max();
  const WallTime by_wall = std::min(waker_.next_time(), scheduler_.bookkeeper().next_time());
  if (by_wall != kNever) least = std::min(by_wall - now.wall, kLongestSleep);
  const SteadyTime by_steady = std::min({retries_.next(), journal_writer_.retry_at(),
                                         is_idle() ? rebalancer_.next_time() : SteadyTime::max()});
  if (by_steady != SteadyTime::max()) least = std::min(least, by_steady - now.steady);
  if (!queue_.empty(Lane::kStatus) && in_flight() < options_.max_in_flight) {
    least = std::min(least, last_status_turn_ + kStatusTurn - now.steady);
  }
  return least == Duration::max() ? std::nullopt : std::optional(std::max(least, Duration::zero()));
}

void Reconciler::work_on(const Key& key, Lane lane) {
  Progress* const progress = find_value(progress_, key);
  // The end of a round puts it back in the queue.
  if (progress == nullptr || progress->pages_in_flight > 0) return;
  const Ptr<Placement>* found = find_value(fleet().placements(), key);
  const bool gone = found == nullptr || (*found)->left_alone();
  // What it has reserved stays so until a write whose reply was lost can no longer land.
  const bool reserves = !scheduler_.books().ledger.account(key).sources[Ledger::kReserved].empty();
  if (!progress->repairs.empty() && (!gone || reserves))
    return send(key, *progress, std::exchange(progress->repairs, {}));
  if (gone) return forget(key);
  const Ptr<Placement>& placement = *found;
  progress->dirty |= progress->owes_status && now_.steady >= *progress->waiting_since + kSilentWait;
  if (progress->dirty && !plan(placement, *progress)) return;
  if (progress->errand && write_pages(*placement, *progress)) return;

  progress->lane = Lane::kDecide;
  if (std::exchange(progress->recheck, false)) {
    progress->dirty = true;
    return enqueue(key, Lane::kDecide);
  }
  write_status(*placement, *progress, lane);
}

// False if there is nothing to act on yet.
bool Reconciler::plan(const Ptr<Placement>& placement, Progress& progress) {
  const Key& key = placement->meta.key;
  Turn turn = new_turn();
  Plan plan =
      scheduler_.schedule(placement, {.now = now_.wall,
                                      .turn = turn,
                                      .probe = options_.probe,
                                      .omit_scores = now_.steady < progress.drops_scores_until,
                                      .last_score_update = progress.last_score_update,
                                      .commits = options_.commits});
  waker_.remember(placement, plan);
  progress.errand.reset();
  progress.status.reset();
  progress.recheck = false;
  progress.dirty = plan.problem.code == Status::Code::kYield;
  if (progress.dirty) enqueue(key, Lane::kDecide);
  const bool silent = waits_silently(key, plan, progress);
  // A wait for a new cluster never keeps one that must go.
  const bool acts = !silent ||
                    ((!plan.holds() || plan.failed_only_to_pick) && plan.selected != plan.held) ||
                    plan.provisional;
  const bool writes = acts && !next_page_writes(fleet(), *placement, plan.pages).empty();
  if (writes) {
    scheduler_.intend(key, plan);
    progress.errand.emplace(fleet(), *placement, plan, now_, turn);
  } else {
    scheduler_.drop_intent(key);
  }
  scheduler_.promise(key, plan, now_.wall);
  progress.recheck = writes && plan.provisional;
  if (silent) return writes;

  const std::string cause = plan.holds() ? plan.problem.text() : "";
  if (std::exchange(progress.hold_cause, cause) != cause && plan.holds())
    effects_.reports.emplace_back(Held{placement, cause});
  progress.withheld = plan.withheld.count();
  progress.last_score_update = plan.status.last_score_update;
  // New picks gain Steady's score, which can change who is kept. That must show now, and not at
  // some later restart.
  progress.recheck |= plan.pipeline->protects_held && !plan.pipeline->terms.profile->sticky &&
                      plan.pipeline->count && !plan.held.empty() && !plan.added().empty() &&
                      progress.rechecks_left-- > 0;
  progress.status = std::move(plan.status);
  return true;
}

// Most waits end in a moment, and are not worth a status.
bool Reconciler::waits_silently(const Key& key, const Plan& plan, Progress& progress) {
  if (!plan.problem.unfinished() && plan.pending.empty()) {
    progress.waiting_since.reset();
    return progress.owes_status = false;
  }
  progress.waiting_since = progress.waiting_since.value_or(now_.steady);
  const SteadyTime end = *progress.waiting_since + kSilentWait;
  progress.owes_status = now_.steady < end;
  if (progress.owes_status) retries_.no_later_than(key, end);
  return progress.owes_status;
}

// False once the pages are as planned.
bool Reconciler::write_pages(const Placement& placement, Progress& progress) {
  const Key& key = placement.meta.key;
  std::vector<Write> writes = next_page_writes(fleet(), placement, progress.errand->pages());
  if (writes.empty()) {
    effects_.reports.emplace_back(
        Settled{now_.steady - progress.woken, now_.steady - progress.errand->started()});
    scheduler_.drop_intent(key);
    progress.errand.reset();
    progress.failures = 0;
    return false;
  }
  if (!progress.errand->next_round()) {
    progress.dirty = true;
    retry_later(
        key, writes[0],
        {WriteResult::Outcome::kRefused, {}, "the hub does not store what is written to it"},
        progress.failures);
    return true;
  }
  // Any part of a round is as safe as the whole.
  writes.resize(std::min(writes.size(), 2 * options_.max_in_flight));
  send(key, progress, std::move(writes));
  return true;
}

void Reconciler::write_status(const Placement& placement, Progress& progress, Lane lane) {
  const Key& key = placement.meta.key;
  // An earlier retry may have taken the place of the one that ends the silence.
  if (progress.owes_status)
    return retries_.no_later_than(key, *progress.waiting_since + kSilentWait);
  if (!progress.status || progress.status_in_flight) return;
  if (now_.steady < progress.drops_score_time_until)
    progress.status->last_score_update = placement.status.last_score_update;
  if (*progress.status == placement.status) return progress.status.reset();
  if (progress.status_written && differ_only_in_cause(*progress.status, placement.status)) {
    const SteadyTime due = *progress.status_written + kCauseInterval;
    if (now_.steady < due) return retries_.no_later_than(key, due);
  }
  // One that keeps yielding never gets to the status lane.
  if (lane != Lane::kStatus && !progress.dirty) return enqueue(key, Lane::kStatus);
  send(key, progress, {set_status(placement, *std::exchange(progress.status, std::nullopt))});
}

void Reconciler::send(const Key& owner, Progress& progress, std::vector<Write> writes) {
  for (Write& write : writes) {
    // A page that was relabelled for another placement may still have that one's request on it.
    if (!owners_.try_emplace(write.id, owner).second) {
      retries_.no_later_than(owner, now_.steady + kStatusTurn);
      continue;
    }
    if (write.id.kind == Kind::kPlacement) {
      progress.status_in_flight = true;
    } else {
      ++progress.pages_in_flight;
      ++pages_in_flight_;
      write.urgent = progress.lane == Lane::kFailover;
    }
    mirror_.request_sent(write.id);
    effects_.writes.push_back(std::move(write));
  }
}

bool Reconciler::is_settled() const {
  return is_current() && queue_.size() == 0 && in_flight() == 0 &&
         !scheduler_.bookkeeper().journal_is_unstored() &&
         std::ranges::none_of(progress_, [](const auto& entry) {
           return entry.second.dirty || entry.second.waiting_since;
         });
}

Reconciler::Gauges Reconciler::gauges(const Now& now) const {
  Gauges gauges{.current = is_current(),
                .clusters = fleet().clusters().live().count(),
                .placements = fleet().placements().size(),
                .in_flight = in_flight()};
  if (leading_) {
    gauges.queued = queue_.size();
    gauges.oldest_queued = now.steady - queue_.oldest().value_or(now.steady);
  }
  for (const auto& [key, progress] : progress_) gauges.withheld_removals += progress.withheld;
  for (const auto& [key, placement] : fleet().placements()) {
    const Condition* satisfied = placement->status.condition(kSatisfiedCondition);
    gauges.unsatisfied += satisfied != nullptr && satisfied->status != "True" ? 1 : 0;
    gauges.held += placement->status.condition(kHeldCondition) != nullptr ? 1 : 0;
  }
  return gauges;
}

}  // namespace berth
