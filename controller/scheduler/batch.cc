#include "controller/scheduler/batch.h"

namespace berth {

namespace {

// There is no journal to wait for here, so what is claimed is taken at once.
Plan take_turn(Scheduler& scheduler, const Ptr<Placement>& placement, WallTime now) {
  constexpr int kMostPlans = 3;
  for (int plans = 1;; ++plans) {
    Plan plan = scheduler.schedule(placement, {now});
    scheduler.promise(placement->meta.key, plan, now);
    const bool claims = std::ranges::any_of(plan.claims, [](const Claim& claim) {
      return claim.revision == 0 && claim.victims.empty();
    });
    if (claims && plans < kMostPlans) {
      scheduler.bookkeeper().assume_journal_stored();
      continue;
    }
    scheduler.commit(*placement, plan);
    // After a placement's first picks, all that another plan would do is end the claims.
    if (plan.provisional && plan.pending.empty() && plan.held.empty()) {
      scheduler.bookkeeper().refresh(now);
      scheduler.bookkeeper().set_claims(placement->meta.key, {}, now);
      plan.provisional = false;
    }
    return plan;
  }
}

}  // namespace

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
      const Plan plan = take_turn(scheduler, placement, now);
      if (plan.provisional) due.insert(key);
      const bool lacks =
          !plan.pending.empty() || plan.selected.count() < plan.pipeline->count.value_or(0);
      if (lacks && !plan.topics.empty()) wanting.insert(key);
    }
    scheduler.bookkeeper().refresh(now);
    scheduler.bookkeeper().assume_journal_stored();
    News news = scheduler.bookkeeper().take_news();
    if (!news.freed.empty() || !news.topics.empty()) due.merge(std::exchange(wanting, {}));
    std::erase_if(news.promised,
                  [&](const Key& key) { return scheduler.books().claims_of(key).empty(); });
    due.merge(news.promised);
    due.merge(news.preempted);
  }
}

}  // namespace berth
