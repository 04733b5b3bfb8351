#include "test/simulation/world/world.h"

#include <deque>

#include "controller/hub/rehearsal.h"
#include "model/codec.h"
#include "plugins/builtin/builtin.h"
#include "plugins/testing/builders.h"

namespace berth::simulation {
namespace {

using namespace std::chrono_literals;
using Outcome = WriteResult::Outcome;

// One controller, and what is on its way to and from it.
struct Process {
  explicit Process(const Reconciler::Options& options) : reconciler(builtin_registry(), options) {}

  Reconciler reconciler;
  std::array<std::deque<HubEvent>, kKinds.size()> inbox;
  std::vector<Write> requests;
  std::vector<std::pair<Write, WriteResult>> replies;
};

Kind kind_of_event(const HubEvent& event) {
  const auto* deleted = std::get_if<Deleted>(&event);
  return deleted != nullptr ? deleted->id.kind : kind_of(std::get<Upserted>(event).object);
}

class World {
 public:
  explicit World(const Run& run) : run_(run), dice_(run.seed), story_(choose_story(dice_)) {
    options_ = {.scheduler = story_->options(), .max_in_flight = dice_.one_of<size_t>({1, 2, 16})};
    fault_percent_ = run.faults ? dice_.one_of<size_t>({2, 10, 30}) : 0;
  }

  Verdict run() && {
    story_->begin(hub_, now_.wall);
    hub_.take_events();
    leader_ = start_process();
    standby_ = start_process();
    leader_->reconciler.set_leading(true);
    for (int edits = dice_.between(5, 25); edits > 0 && verdict_.failure.empty(); --edits) {
      story_->edit(hub_, now_.wall);
      broadcast();
      for (int turns = dice_.between(0, 40); turns > 0; --turns) take_turn();
      if (!run_.faults) check_against_fresh_start();
    }
    fault_percent_ = 0;
    check_recovery();
    return std::move(verdict_);
  }

 private:
  std::unique_ptr<Process> start_process() {
    auto process = std::make_unique<Process>(options_);
    for (const KindInfo& kind : kKinds) relist(*process, kind.kind);
    return process;
  }

  void relist(Process& process, Kind kind) {
    const std::vector<HubEvent> list = hub_.list(kind);
    process.reconciler.on_event(list[0], now_);
    process.inbox[static_cast<size_t>(kind)].assign(list.begin() + 1, list.end());
  }

  void broadcast() {
    for (const HubEvent& event : hub_.take_events()) {
      if (run_.trace)
        trace("hub: " + (std::holds_alternative<Deleted>(event)
                             ? "deleted " + std::get<Deleted>(event).id.text()
                             : to_json(encode(std::get<Upserted>(event).object).root())));
      for (Process* process : {leader_.get(), standby_.get()})
        process->inbox[static_cast<size_t>(kind_of_event(event))].push_back(event);
    }
  }

  // Each kind's watch lags by itself, so views go stale in every combination.
  void deliver_events(Process& process, size_t chance) {
    for (std::deque<HubEvent>& events : process.inbox) {
      if (events.empty() || !dice_.percent(chance)) continue;
      for (size_t count = chance == 100 || dice_.percent(60) ? events.size() : 1; count > 0;
           --count) {
        process.reconciler.on_event(events.front(), now_);
        events.pop_front();
      }
    }
  }

  bool step() {
    const bool stepped = leader_->reconciler.step(now_);
    for (Write& write : leader_->reconciler.take_effects().writes)
      leader_->requests.push_back(std::move(write));
    return stepped;
  }

  template <typename T>
  T take_any(std::vector<T>& items) {
    std::swap(dice_.one_of(items), items.back());
    T item = std::move(items.back());
    items.pop_back();
    return item;
  }

  WriteResult land(const Write& write) {
    const Object* known = hub_.find(write.id);
    const std::optional<Object> before = known == nullptr ? std::nullopt : std::optional(*known);
    WriteResult result = hub_.execute(write);
    ++verdict_.counts[result.outcome == Outcome::kConflict ? "conflicts" : "writes"];
    if (run_.trace)
      trace(fmt::format("request {} on {}: outcome {}", static_cast<int>(write.verb),
                        write.id.text(), static_cast<int>(result.outcome)));
    broadcast();
    if (result.outcome == Outcome::kDone)
      fail_if(story_->check_write(hub_, write.id, before ? &*before : nullptr, now_.wall));
    return result;
  }

  void serve_request() {
    Write write = take_any(leader_->requests);
    WriteResult result{Outcome::kUnknown};
    if (strikes("refusals (429, 500)")) {
      result.outcome = dice_.percent(80) ? Outcome::kUnavailable : Outcome::kRefused;
    } else if (strikes("writes that land after their timeout")) {
      late_.push_back(write);
    } else if (strikes("lost replies")) {
      land(write);
    } else {
      result = land(write);
    }
    leader_->replies.emplace_back(std::move(write), std::move(result));
    if (strikes("crashes after a write", 4)) replace_leader(dice_.percent(50));
  }

  void deliver_reply() {
    const auto [write, result] = take_any(leader_->replies);
    leader_->reconciler.on_result(write, result, now_);
  }

  // What the old leader had sent lands or is lost before the new one lists, as the Lease ensures.
  void replace_leader(bool by_standby) {
    for (std::vector<Write>* writes : {&leader_->requests, &late_}) {
      while (!writes->empty()) {
        const Write write = take_any(*writes);
        if (dice_.percent(50)) land(write);
      }
    }
    leader_ = start_process();
    if (by_standby) std::swap(leader_, standby_);
    for (const Kind kind : kWrittenKinds) relist(*leader_, kind);
    leader_->reconciler.set_leading(true);
  }

  void take_turn() {
    deliver_events(*leader_, 50);
    deliver_events(*standby_, 30);
    for (int steps = dice_.between(0, 3); steps > 0; --steps) step();
    if (!leader_->requests.empty() && dice_.percent(70)) serve_request();
    if (!leader_->replies.empty() && dice_.percent(70)) deliver_reply();
    if (!late_.empty() && dice_.percent(10)) land(take_any(late_));
    pass(dice_.percent(3) ? Duration(std::chrono::seconds{dice_.between(1, 90)}) : 4ms);
    if (strikes("expired watches", 8)) relist(*leader_, dice_.one_of(kKinds).kind);
    if (strikes("changes of leader", 30)) replace_leader(true);
    if (story_->allows_clock_steps() && strikes("clock steps", 30))
      clock_error_ = std::chrono::seconds{dice_.between(-120, 120)};
  }

  void pass(Duration time) {
    true_time_ += time;
    now_ = {true_time_ + clock_error_, now_.steady + time};
  }

  // Does all that there is to do at this time.
  void drain() {
    constexpr int kFarTooMany = 20'000;
    for (int turn = 0; verdict_.failure.empty(); ++turn) {
      if (turn == kFarTooMany) return fail_if("the work does not end");
      deliver_events(*leader_, 100);
      if (step()) continue;
      if (!late_.empty()) {
        land(take_any(late_));
      } else if (!leader_->requests.empty()) {
        serve_request();
      } else if (!leader_->replies.empty()) {
        deliver_reply();
      } else {
        return;
      }
    }
  }

  // Lets time pass, and wakes the reconciler only when it asks to be.
  void wait(Duration time) {
    const SteadyTime end = now_.steady + time;
    for (drain(); now_.steady < end && verdict_.failure.empty(); drain()) {
      const Duration left = end - now_.steady;
      const std::optional<Duration> patience = leader_->reconciler.patience(now_);
      if (!patience) return pass(left);
      // A second is the cap on a wait for the wall clock, and to sit through each would be slow.
      pass(std::min(left, *patience == 1s ? 30s : std::max(*patience, 1us)));
    }
  }

  // Returns how many writes it made, and how many of them changed a decision.
  std::pair<size_t, size_t> start_from_scratch() const {
    std::vector<Object> objects;
    for (const KindInfo& kind : kKinds)
      std::ranges::move(hub_.all(kind.kind), std::back_inserter(objects));
    Rehearsal fresh(builtin_registry(), options_.scheduler, objects, now_.wall);
    const std::vector<DecisionChange> changes = fresh.settle();
    for (const DecisionChange& change : changes) {
      for (const auto& entry : change.added)
        trace(fmt::format("afresh: {} +{}", change.placement.text(), entry.cluster));
      for (const auto& entry : change.removed)
        trace(fmt::format("afresh: {} -{} ({})", change.placement.text(), entry.cluster,
                          entry.cause));
    }
    return {fresh.writes(), changes.size()};
  }

  void check_against_fresh_start() {
    drain();
    if (story_->decides_alike_from_scratch() && start_from_scratch().second > 0)
      fail_if("a controller that starts from scratch decides otherwise");
  }

  void check_recovery() {
    trace("the faults stop");
    story_->calm(hub_);
    broadcast();
    const auto is_quiet_for_a_while = [&] {
      const size_t writes = verdict_.counts["writes"];
      wait(story_->time_to_settle());
      return verdict_.counts["writes"] == writes;
    };
    for (int round = 0; round < story_->most_settling_rounds() && !is_quiet_for_a_while();) ++round;
    if (!is_quiet_for_a_while()) fail_if("the writes do not cease");
    verdict_.counts["moves"] = story_->moves();
    if (!leader_->reconciler.is_settled()) fail_if("the reconciler is not settled");
    if (verdict_.failure.empty()) fail_if(story_->check_settled(hub_, now_.wall));
    const auto [writes, changes] = start_from_scratch();
    if ((story_->status_is_exact() ? writes : changes) > 0) fail_if("a restart writes something");
  }

  bool strikes(const char* fault, size_t rarity = 1) {
    if (fault_percent_ == 0 || dice_.below(100 * rarity) >= fault_percent_) return false;
    ++verdict_.counts[fault];
    trace(fault);
    return true;
  }

  void fail_if(const std::string& fault) {
    if (fault.empty() || !verdict_.failure.empty()) return;
    verdict_.failure = fault;
    trace("FAILED: " + fault);
  }

  void trace(const std::string& line) const {
    if (run_.trace) run_.trace(format_micro_time(now_.wall) + " " + line);
  }

  const Run& run_;
  Dice dice_;
  std::unique_ptr<Story> story_;
  Reconciler::Options options_;
  size_t fault_percent_ = 0;

  ObjectStore hub_;
  std::unique_ptr<Process> leader_;
  std::unique_ptr<Process> standby_;
  std::vector<Write> late_;
  WallTime true_time_ = testing::kNoon;
  Duration clock_error_{};
  Now now_{true_time_, SteadyTime{1h}};
  Verdict verdict_;
};

}  // namespace

Verdict simulate(const Run& run) { return World(run).run(); }

}  // namespace berth::simulation
