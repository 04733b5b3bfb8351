#include "plugins/builtin/extender/inquiry.h"

namespace berth::extender {
namespace {

constexpr Duration kFirstPause = std::chrono::seconds{1};
constexpr Duration kLongestPause = std::chrono::seconds{30};

}  // namespace

uint64_t Sitting::number_at(WallTime now) {
  const bool clock_went_back = now + 2 * kLength < ends_at;
  if (waiting == 0 && (now >= ends_at || clock_went_back)) {
    ++number;
    ends_at = now + kLength;
  }
  return number;
}

// Carries an outcome to the fleet's thread.
class Inquiry::Delivery final : public Job {
 public:
  Delivery(std::weak_ptr<Inquiry> inquiry, Key placement, OrFault<Answer> outcome, WallTime arrived)
      : inquiry_(std::move(inquiry)),
        placement_(std::move(placement)),
        outcome_(std::move(outcome)),
        arrived_(arrived) {}

  bool step() override { return true; }

  std::vector<Key> finish() override {
    const std::shared_ptr<Inquiry> inquiry = inquiry_.lock();
    if (!inquiry) return {};
    WallTime& ends_at = inquiry->sitting_->ends_at;
    if (inquiry->waiting_) ends_at = std::max(ends_at, arrived_ + Sitting::kLength);
    inquiry->stop_waiting();
    inquiry->conclude(std::move(outcome_), std::exchange(inquiry->store_, nullptr), arrived_);
    return {placement_};
  }

 private:
  std::weak_ptr<Inquiry> inquiry_;
  Key placement_;
  OrFault<Answer> outcome_;
  WallTime arrived_;
};

bool Inquiry::starts_afresh(WallTime now) {
  const uint64_t number = sitting_->number_at(now);
  if (std::exchange(sitting_number_, number) == number) return false;
  waits_ = 0;
  retry_at_ = std::min(retry_at_, now + pause_);
  if (retry_at_ + Sitting::kLength < now) fault_.clear();
  return true;
}

Status Inquiry::ask(const Handle& handle, const std::function<Errand()>& prepare) {
  if (!store_ && handle.now < retry_at_) return failure(handle.now);
  if (handle.turn.background == nullptr) {
    if (!handle.turn.unlimited()) return Status::yield("has yet to be asked");
    const Errand errand = prepare();
    conclude(caller_.put_now(errand.question, handle.now), errand.store, handle.now);
    return fault_.empty() ? Status() : failure(handle.now);
  }

  if (!store_) start(handle, prepare());
  if (!waiting_ && waits_ < kMostWaits) {
    waiting_ = true;
    ++waits_;
    ++sitting_->waiting;
  }
  // What holds the placement anyway stays in its conditions while it is tried again.
  if (!fault_.empty() && !(waiting_ && settings_.ignorable)) return failure(handle.now);
  return waiting_ ? Status::wait("has yet to answer") : Status::skip();
}

WallTime Inquiry::next_chance(WallTime now, bool refused) const {
  if (retry_at_ > now) return retry_at_;
  return refused && sitting_number_ == sitting_->number && sitting_->ends_at > now
             ? sitting_->ends_at
             : kNever;
}

void Inquiry::start(const Handle& handle, Errand errand) {
  store_ = std::move(errand.store);
  const Key& key = handle.placement.meta.key;
  const auto done = [self = weak_from_this(), key, background = handle.turn.background,
                     asked = handle.now, started = Now::read().steady](OrFault<Answer> outcome) {
    const WallTime arrived = asked + (Now::read().steady - started);
    background->start(key.ns, std::make_shared<Delivery>(self, key, std::move(outcome), arrived));
  };
  caller_.start(key.ns, {std::move(errand.question), weak_from_this(), done});
}

void Inquiry::conclude(OrFault<Answer> outcome, const std::function<void(Answer)>& store,
                       WallTime now) {
  fault_ = outcome ? "" : outcome.error().summary;
  pause_ = outcome ? Duration::zero() : std::clamp(2 * pause_, kFirstPause, kLongestPause);
  retry_at_ = outcome ? kZeroTime : now + pause_;
  if (outcome) store(*std::move(outcome));
}

void Inquiry::stop_waiting() {
  if (std::exchange(waiting_, false)) --sitting_->waiting;
}

Status Inquiry::failure(WallTime now) const {
  if (settings_.ignorable) return Status::warning(fault_ + ", and is ignored");
  Status status = Status::error(fault_);
  status.retry_at = retry_at_ > now ? retry_at_ : kNever;
  return status;
}

}  // namespace berth::extender
