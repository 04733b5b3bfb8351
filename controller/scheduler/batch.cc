#include "controller/scheduler/batch.h"

namespace berth {

void schedule_all(Scheduler& scheduler, WallTime now) {
  constexpr int kMostRounds = 1000;
  std::set<Key> due;
  std::set<Key> wanting;
  for (const auto& [key, placement] : scheduler.fleet().placements()) due.insert(due.end(), key);
  for (int round = 0; round < kMostRounds && !due.empty(); ++round) {
    std::vector<std::pair<int32_t, Ptr<Placement>>> turns;
    for (const Key& key : std::exchange(due, {})) {
      const Ptr<Placement>* placement = find_value(scheduler.fleet().placements(), key);
      if (placement != nullptr && !(*placement)->left_alone())
        turns.emplace_back(scheduler.priority_of(key), *placement);
    }
    std::ranges::stable_sort(turns, std::greater(), [](const auto& turn) { return turn.first; });
    for (const auto& [priority, placement] : turns) {
      const Key& key = placement->meta.key;
      const Plan plan = scheduler.schedule(placement, {now});
      scheduler.promise(key, plan, now);
      scheduler.commit(*placement, plan);
      if (plan.provisional) due.insert(key);
      const bool lacks =
          !plan.pending.empty() || plan.selected.count() < plan.pipeline->count.value_or(0);
      if (lacks && !plan.topics.empty()) wanting.insert(key);
    }
    scheduler.bookkeeper().refresh(now);
    scheduler.bookkeeper().assume_journal_stored();
    News news = scheduler.bookkeeper().take_news();
    if (!news.freed.empty() || !news.topics.empty()) due.merge(std::exchange(wanting, {}));
    due.merge(news.promised);
    due.merge(news.preempted);
  }
}

}  // namespace berth
