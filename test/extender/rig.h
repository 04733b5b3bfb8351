#pragma once

#include <gmock/gmock.h>

#include <condition_variable>
#include <deque>
#include <mutex>

#include "controller/testing/test_bed.h"
#include "plugins/testing/extender/fake_extender.h"
#include "test/support/support.h"

namespace berth::test {

namespace api = extender::v1;
using berth::testing::cluster;
using berth::testing::FakeExtender;
using berth::testing::placement;
using berth::testing::TestBed;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Strings = std::vector<std::string>;

// An entry of `extenders`, named "cost".
inline std::string entry(const FakeExtender& extender, std::string_view fields) {
  return fmt::format("{{name: cost, address: '{}', plaintext: true, {}}}", extender.address(),
                     fields);
}

// The namespace "app" has a profile with these extenders. Others have the default one.
inline Object configuration(std::string_view extenders, std::string_view plugins = "") {
  return berth::testing::config_map("open-cluster-management-hub/berth-config",
                                    {{"config.yaml", fmt::format(R"(
namespaces: [{{match: app, profiles: [extended], priorityClasses: [critical]}}]
priorityClasses: {{critical: {{value: 10, preempts: true}}}}
profiles: {{extended: {{selection: Sticky, plugins: {{{}}}, extenders: [{}]}}}}
)",
                                                                 plugins, extenders)}});
}

inline FakeExtender::Rules refusing(std::string name) {
  return {.refuse_cluster = [name = std::move(name)](const api::Cluster& one) {
    return one.name() == name ? "too dear" : "";
  }};
}

inline FakeExtender::Rules hanging_for(std::string name) {
  return {
      .hang = [name = std::move(name)](const api::Placement& one) { return one.name() == name; }};
}

// The clusters in these requests, in order.
inline Strings asked_about(const auto& requests) {
  Strings names;
  for (const auto& request : requests) {
    for (const api::Cluster& one : request.clusters()) names.push_back(one.name());
  }
  return names;
}

// The reconciler as a controller runs it, but that the test moves its clock, and says when it hears
// of each reply.
class Rig final : private Background {
 public:
  explicit Rig(const std::vector<Object>& objects) {
    for (const KindInfo& kind : kKinds) {
      for (const HubEvent& event : store_.list(kind.kind)) reconciler_.on_event(event, now_);
    }
    reconciler_.set_leading(true);
    store_.apply(berth::testing::cluster_set("global"));
    store_.apply(berth::testing::binding("global"));
    apply(objects);
  }

  void apply(const std::vector<Object>& objects) {
    for (const Object& object : objects) store_.apply(object);
    settle();
  }
  void remove(Kind kind, const Key& key) {
    store_.remove({kind, key});
    settle();
  }
  void advance(Duration time) {
    now_ = {now_.wall + time, now_.steady + time};
    settle();
  }

  // Waits for so many calls to end, one after another, and lets the reconciler act on each.
  void hear(size_t calls = 1) {
    for (; calls > 0; --calls) {
      std::unique_lock lock(mutex_);
      if (!arrived_.wait_for(lock, 60s, [this] { return !jobs_.empty(); }))
        throw std::runtime_error("no call has ended");
      const std::shared_ptr<Job> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      while (!job->step()) continue;
      reconciler_.on_job_done(*job, now_);
      settle();
    }
  }

  Strings clusters(std::string_view name) const {
    return berth::testing::clusters_of(reconciler_.fleet(), berth::testing::key(name));
  }
  // The messages of all its conditions.
  std::string said(std::string_view name) const {
    std::string text;
    for (const Condition& condition :
         reconciler_.fleet().placements().at(berth::testing::key(name))->status.conditions)
      text += condition.message + "\n";
    return text;
  }

  // Those in events.
  const std::string& warnings() const { return warnings_; }

 private:
  void start(const std::string& /*tenant*/, std::shared_ptr<Job> job) override {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    arrived_.notify_one();
  }

  void settle() {
    for (bool worked = true; worked;) {
      for (const HubEvent& event : store_.take_events()) reconciler_.on_event(event, now_);
      worked = false;
      while (reconciler_.step(now_)) worked = true;
      const Reconciler::Effects effects = reconciler_.take_effects();
      for (const Report& report : effects.reports) {
        if (const auto* written = std::get_if<PageWritten>(&report)) warnings_ += written->warning;
      }
      for (const Write& write : effects.writes)
        reconciler_.on_result(write, store_.execute(write), now_);
    }
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<std::shared_ptr<Job>> jobs_;

  Now now_{berth::testing::kNoon, SteadyTime{1h}};
  std::string warnings_;
  ObjectStore store_;
  Reconciler reconciler_{builtin_registry(), {.background = this, .commits = true}};
};

}  // namespace berth::test
