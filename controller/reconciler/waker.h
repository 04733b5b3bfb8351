#pragma once

#include <functional>
#include <map>
#include <set>

#include "controller/reconciler/alarms.h"
#include "controller/reconciler/work_queue.h"
#include "controller/scheduler/memo.h"
#include "controller/scheduler/scheduler.h"

namespace berth {

// Decides which placements a change, or the passing of time, may affect. The work is in
// proportion to what changed: a fact that no placement reads wakes none.
class Waker {
 public:
  using Wake = std::function<void(const Key& placement, Lane lane)>;

  Waker(const Scheduler& scheduler, Wake wake) : scheduler_(scheduler), wake_(std::move(wake)) {}

  // The placement sleeps until something that the plan depends on changes.
  void remember(const Ptr<Placement>& placement, const Plan& plan);
  // It is awake for a reason of its own, so the plan no longer says anything.
  void outdate(const Key& placement);

  void on_change(const Change& change, WallTime now);
  void on_news(const News& news);
  // Looks at the clusters that have changed since it was last called, and at the timers.
  void catch_up(WallTime now);
  WallTime next_time() const { return std::min(requeues_.next(), score_checks_.next()); }

 private:
  struct Sleeper {
    Ptr<Placement> placement;
    std::optional<Memo> memo;  // Nothing while it is awake.
    std::vector<Input> inputs;
    // What it held or selected, in order. Nothing once somebody else has written its pages.
    std::optional<std::vector<ClusterId>> concerned;
    uint64_t last_visit = 0;
  };

  void wake(const Key& placement, Lane lane);
  bool concerns(const Sleeper& sleeper, const ClusterBits& clusters,
                std::span<const ClusterId> ids) const;
  void wake_holder(const Key& placement);
  void wake_namespace(const std::string& ns);
  void forget(const Key& placement);
  std::vector<Sleeper*> readers_of(std::span<const Input> inputs);

  void on_cluster_facts(ClusterId id, const std::vector<Input>& inputs);
  void wake_readers(const ClusterBits& clusters, std::span<const Input> inputs, WallTime now);
  void on_score_lifetime(const Change& change, WallTime now);
  void on_outage_change(WallTime now);
  void on_set(const Change& change);
  void on_placement(const Change& change);
  void on_page(const Change& change);

  const Scheduler& scheduler_;
  Wake wake_;
  std::map<Key, Sleeper> sleepers_;
  ReaderIndex<Sleeper*> readers_;
  // Clusters that changed alike are looked at together, so a lost region is one check a placement.
  std::map<std::vector<Input>, ClusterBits> changed_;
  uint64_t visits_ = 0;
  Alarms<Key, WallTime> requeues_;
  Alarms<std::string, WallTime> score_checks_;  // By the name of the AddOnPlacementScore.
  std::set<Key> withholding_;
  std::optional<WallTime> outage_end_;
};

}  // namespace berth
