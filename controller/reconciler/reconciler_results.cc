// What the reconciler makes of the replies to its requests.

#include "controller/reconciler/reconciler.h"
#include "controller/reconciler/writes.h"

namespace berth {
namespace {

using Outcome = WriteResult::Outcome;

// CRDs may be upgraded under us, so a field that was dropped is tried again after this long.
constexpr Duration kPruningRemembered = std::chrono::hours{1};

bool dropped_scores(const Write& write, const Page* stored) {
  return write.body["status"]["decisions"].item(0)["score"] && stored != nullptr &&
         stored->decisions && !stored->decisions->empty() && !stored->decisions->front().score;
}

}  // namespace

void Reconciler::on_result(const Write& write, const WriteResult& result, const Now& now) {
  now_ = now;
  if (write.id.kind == Kind::kConfigMap) return on_journal_result(write, result);
  const Key key = std::move(owners_.extract(write.id).mapped());
  Progress& progress = progress_.at(key);
  const Change change = mirror_.request_ended(write, result);
  // A reply may show more than our own work: a read always does, and so does a missing object.
  const bool guarded = write.body["metadata"]["resourceVersion"] ||
                       write.verb == Write::Verb::kCreate || write.verb == Write::Verb::kDelete;
  ++version_;
  if ((!guarded || result.outcome != Outcome::kDone) && (change.before || change.after))
    on_change(change);

  if (write.id.kind == Kind::kPlacement) {
    on_status_result(key, progress, write, result);
  } else {
    on_page_result(key, progress, write, result, guarded ? change : Change());
  }
  mirror_.release_held_back(write.id);
}

void Reconciler::on_page_result(const Key& key, Progress& progress, const Write& write,
                                const WriteResult& result, const Change& change) {
  const bool is_repair =
      write.verb == Write::Verb::kRead ||
      (write.verb == Write::Verb::kPatch && !write.body["metadata"]["resourceVersion"]);
  const bool gone = result.outcome == Outcome::kNotFound && write.verb != Write::Verb::kCreate;
  if (result.outcome == Outcome::kDone) {
    const Ptr<Placement>* placement = find_value(fleet().placements(), key);
    if (progress.errand && placement != nullptr && (change.before || change.after)) {
      effects_.reports.emplace_back(progress.errand->describe(*placement, change));
    }
    if (dropped_scores(write, change.is<Page>())) {
      progress.drops_scores_until = now_.steady + kPruningRemembered;
      progress.dirty = true;
    }
  } else if (!gone) {
    if (write.verb == Write::Verb::kRead) {
      progress.repairs.push_back(write);
    } else if (is_repair || result.outcome == Outcome::kUnknown) {
      progress.repairs.push_back(
          fence(write.id, fmt::format("{}.{}", now_.wall.time_since_epoch().count(), ++fences_)));
    } else if (result.outcome == Outcome::kConflict) {
      progress.repairs.push_back({Write::Verb::kRead, write.id});
    }
    if (!std::exchange(progress.round_failed, true))
      retry_later(key, write, result, progress.failures);
  }
  --pages_in_flight_;
  if (--progress.pages_in_flight == 0) on_round_end(key, progress);
}

void Reconciler::on_round_end(const Key& key, Progress& progress) {
  if (progress.errand) {
    DecisionChange change = progress.errand->take_progress(fleet(), key, now_.wall);
    if (!change.added.empty() || !change.removed.empty())
      effects_.reports.emplace_back(std::move(change));
  }
  if (!std::exchange(progress.round_failed, false))
    return enqueue(key, progress.lane,
                   progress.dirty ? WorkQueue::Place::kLast : WorkQueue::Place::kFirst);
  // The retry may have come and gone while the rest of the round was in flight.
  retries_.no_later_than(key, now_.steady + backoff(Outcome::kRefused, progress.failures));
  progress.dirty = true;
}

void Reconciler::on_status_result(const Key& key, Progress& progress, const Write& write,
                                  const WriteResult& result) {
  progress.status_in_flight = false;
  if (result.outcome != Outcome::kDone) {
    progress.dirty = true;
    return retry_later(key, write, result, progress.status_failures);
  }
  progress.status_failures = 0;
  progress.status_written = now_.steady;
  if (write.body["status"]["lastScoreUpdateTime"] &&
      !std::get<Ptr<Placement>>(*result.object)->status.last_score_update) {
    progress.drops_score_time_until = now_.steady + kPruningRemembered;
  }
  // A plan that was made meanwhile started from the status before this one.
  if (progress.status || progress.dirty) {
    progress.dirty = true;
    enqueue(key, progress.lane);
  }
}

void Reconciler::retry_later(const Key& key, const Write& write, const WriteResult& result,
                             int& failures) {
  retries_.no_later_than(key, now_.steady + backoff(result.outcome, ++failures));
  report_failure(write, result, failures);
}

void Reconciler::report_failure(const Write& write, const WriteResult& result, int failures) {
  // A conflict is the API at work, unless it goes on.
  constexpr int kUsualConflicts = 3;
  const bool expected =
      failures == 0 || result.outcome == Outcome::kTerminating ||
      ((result.outcome == Outcome::kConflict || result.outcome == Outcome::kNotFound) &&
       failures <= kUsualConflicts);
  if (!expected) effects_.reports.emplace_back(WriteFailed{write.id, result.message, failures});
}

}  // namespace berth
