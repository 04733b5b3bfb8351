#include "kube/event_sink.h"

#include <atomic>
#include <deque>
#include <mutex>

#include "kube/event_ledger.h"
#include "net/process.h"

namespace berth::kube {

class EventSink::Core {
 public:
  Core(Endpoint::Shared endpoint, Options options)
      : options_(std::move(options)),
        instance_(fmt::format("{}-{}", options_.controller, net::host_name())),
        client_(std::move(endpoint), {.thread_name = "events",
                                      .qps = options_.qps,
                                      .burst = options_.burst,
                                      .may_send = options_.may_send,
                                      .observer = options_.observer}),
        sweeper_(loop()) {
    loop().post([this] { sweep(); });
  }

  ~Core() { client_.thread().join(); }

  void record(Event event) {
    const std::lock_guard lock(mutex_);
    if (queue_.size() >= options_.max_queued) {
      ++dropped;
      return;
    }
    queue_.emplace_back(std::move(event), Now::read());
    wake();
  }

  void set_paused(bool paused) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(paused_, paused) && !queue_.empty()) wake();
  }

  std::atomic<uint64_t> written = 0;
  std::atomic<uint64_t> dropped = 0;

 private:
  net::EventLoop& loop() { return client_.thread().loop(); }

  // With the mutex held.
  void wake() {
    if (!paused_ && !std::exchange(woken_, true)) loop().post([this] { send_more(); });
  }

  // False if nothing may be sent now.
  bool refill() {
    while (true) {
      std::unique_lock lock(mutex_);
      if (paused_) return false;
      if (!ready_.empty()) return true;
      if (queue_.empty()) return false;
      auto [event, time] = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      if (auto write = ledger_.record(std::move(event), time)) ready_.push_back(std::move(*write));
    }
  }

  void send_more() {
    {
      const std::lock_guard lock(mutex_);
      woken_ = false;
    }
    // A series must not overtake the write that creates its event.
    while (in_flight_.size() < options_.max_in_flight && refill() &&
           in_flight_.insert(ready_.front().name).second) {
      const bool creates = ready_.front().count == 1;
      send(std::move(ready_.front()), creates);
      ready_.pop_front();
    }
  }

  void send(EventWrite write, bool creates) {
    Request request = creates ? write.create(options_.controller, instance_) : write.patch_series();
    client_.send(std::move(request), loop(),
                 [this, creates, sent = std::move(write)](const Reply& reply) mutable {
                   if (!creates && reply.status == 404) return send(std::move(sent), true);
                   ++(reply.ok() ? written : dropped);
                   in_flight_.erase(sent.name);
                   send_more();
                 });
  }

  void sweep() {
    for (EventWrite& write : ledger_.sweep(net::steady_now())) ready_.push_back(std::move(write));
    send_more();
    sweeper_.after(std::chrono::minutes{1}, [this] { sweep(); });
  }

  const Options options_;
  const std::string instance_;
  Client client_;
  net::Timer sweeper_;
  EventLedger ledger_;
  std::deque<EventWrite> ready_;
  StringSet in_flight_;

  std::mutex mutex_;  // Guards the rest.
  std::deque<std::pair<Event, Now>> queue_;
  bool paused_ = false;
  bool woken_ = false;
};

EventSink::EventSink(Endpoint::Shared endpoint, Options options)
    : core_(std::make_unique<Core>(std::move(endpoint), std::move(options))) {}

EventSink::~EventSink() = default;

void EventSink::record(Event event) { core_->record(std::move(event)); }

void EventSink::pause() { core_->set_paused(true); }

void EventSink::resume() { core_->set_paused(false); }

EventSink::Counts EventSink::counts() const {
  return {.written = core_->written, .dropped = core_->dropped};
}

}  // namespace berth::kube
