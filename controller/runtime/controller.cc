#include "controller/runtime/controller.h"

namespace berth {

Controller::Controller(net::EventLoop& loop, Hub& hub, const Registry& registry,
                       Reconciler::Options options, Events events)
    : loop_(loop),
      hub_(hub),
      events_(std::move(events)),
      background_([this](std::shared_ptr<Job> job) {
        loop_.post([this, job = std::move(job)] {
          reconciler_.on_job_done(*job, Now::read());
          work_soon();
        });
      }),
      reconciler_(registry, with_background(std::move(options))),
      timer_(loop) {}

Reconciler::Options Controller::with_background(Reconciler::Options options) {
  options.background = &background_;
  options.commits = true;
  return options;
}

Result<> Controller::start() {
  return hub_.start([this](const std::vector<HubEvent>& batch) {
    const Now now = Now::read();
    for (const HubEvent& event : batch) reconciler_.on_event(event, now);
    work_soon();
  });
}

void Controller::lead(bool after_another) {
  for (const Kind kind : std::span(kWrittenKinds).first(after_another ? kWrittenKinds.size() : 0)) {
    reconciler_.on_event(ListStarted{kind}, Now::read());
    hub_.relist(kind);
  }
  reconciler_.set_leading(true);
  work_soon();
}

void Controller::set_config_file(ConfigFile file) {
  reconciler_.set_config_file(std::move(file));
  work_soon();
}

void Controller::drain(std::function<void()> done) {
  reconciler_.set_leading(false);
  hub_.abandon_unsent();
  drained_ = std::move(done);
  work_soon();
}

// Whatever has already arrived is taken in first, so that one decision covers it all.
void Controller::work_soon() {
  if (std::exchange(work_posted_, true)) return;
  loop_.post([this] {
    work_posted_ = false;
    work();
  });
}

void Controller::work() {
  constexpr Duration kLongestSpell = std::chrono::microseconds{300};
  Now now = Now::read();
  const SteadyTime end = now.steady + kLongestSpell;
  while (reconciler_.step(now)) {
    carry_out();
    now = Now::read();
    if (now.steady > end) return work_soon();
  }
  carry_out();
  if (const std::optional<Duration> patience = reconciler_.patience(now)) {
    timer_.at(now.steady + *patience, [this] { work(); });
  } else {
    timer_.cancel();
  }
  events_.rested();
  if (drained_ && reconciler_.in_flight() == 0) std::exchange(drained_, nullptr)();
}

void Controller::carry_out() {
  Reconciler::Effects effects = reconciler_.take_effects();
  for (Write& write : effects.writes) {
    hub_.write(std::move(write), [this](const Write& sent, const WriteResult& result) {
      reconciler_.on_result(sent, result, Now::read());
      work_soon();
    });
  }
  for (const Report& report : effects.reports) events_.report(report);
}

}  // namespace berth
