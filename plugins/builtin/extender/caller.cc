#include "plugins/builtin/extender/caller.h"

#include <pthread.h>

#include "base/log/log.h"

namespace berth::extender {

Caller::~Caller() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  channel_.close();
  for (std::thread& thread : threads_) thread.join();
}

void Caller::start(const std::string& tenant, Call call) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, fresh] = queued_.try_emplace(tenant);
  if (fresh) turns_.push_back(tenant);
  entry->second.push_back(std::move(call));
  if (threads_.size() < std::min(++unfinished_, settings_.most_in_flight))
    threads_.emplace_back([this] { run(); });
  changed_.notify_one();
}

OrFault<Answer> Caller::put_now(const Question& question, WallTime now) {
  if (last_silence_ && last_silence_->first == now) return tl::unexpected(last_silence_->second);
  OrFault<Answer> outcome = put(question, channel_);
  if (!outcome && outcome.error().silent) last_silence_ = {now, outcome.error()};
  const std::scoped_lock lock(mutex_);
  log_fault(outcome);
  return outcome;
}

void Caller::run() {
  pthread_setname_np(pthread_self(), "extender");
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return stopping_ || !turns_.empty(); });
    if (stopping_) return;
    const Call call = take_next();
    if (!call.asker.expired()) {
      const uint64_t heard_before = heard_;
      lock.unlock();
      OrFault<Answer> outcome = put(call.question, channel_);
      lock.lock();
      if (stopping_) return;
      log_fault(outcome);
      for (const Call& hopeless : note_outcome(outcome, heard_before)) hopeless.done(outcome);
      call.done(std::move(outcome));
    }
    --unfinished_;
  }
}

Caller::Call Caller::take_next() {
  std::string tenant = std::move(turns_.front());
  turns_.pop_front();
  std::deque<Call>& calls = queued_.at(tenant);
  Call call = std::move(calls.front());
  calls.pop_front();
  if (calls.empty()) {
    queued_.erase(tenant);
  } else {
    turns_.push_back(std::move(tenant));
  }
  return call;
}

// Each kind of fault is logged once a minute.
void Caller::log_fault(const OrFault<Answer>& outcome) {
  if (outcome) return;
  const Fault& fault = outcome.error();
  const SteadyTime now = Now::read().steady;
  SteadyTime& due = next_log_[fault.summary];
  if (now < due) return;
  due = now + std::chrono::minutes{1};
  log::warning("an extender " + fault.summary, {{"extender", settings_.name},
                                                {"address", net::to_string(settings_.address)},
                                                {"detail", fault.detail}});
}

// If the extender answered nobody for the whole of a call, returns the queue, which fails with it.
// A thousand placements would otherwise sit out their timeouts a few at a time.
std::vector<Caller::Call> Caller::note_outcome(const OrFault<Answer>& outcome,
                                               uint64_t heard_before) {
  if (outcome || !outcome.error().silent) ++heard_;
  std::vector<Call> hopeless;
  while (heard_ == heard_before && !turns_.empty()) hopeless.push_back(take_next());
  unfinished_ -= hopeless.size();
  return hopeless;
}

}  // namespace berth::extender
