#include "controller/scheduler/score_order.h"

#include "controller/scheduler/conditions.h"

namespace berth {
namespace {

absl::flat_hash_map<ClusterId, int64_t> order_as_scores(const Holding& holding,
                                                        const ClusterBits& held) {
  absl::flat_hash_map<ClusterId, int64_t> scores;
  for (const Group& group : groups_as_they_stand(holding, held)) {
    for (const Pick& pick : group.picks) scores.emplace(pick.cluster, -std::ssize(scores));
  }
  return scores;
}

}  // namespace

void sort_by_score(const Handle& handle, const Occasion& occasion, Plan& plan,
                   std::vector<Pick>& picks) {
  const Holding& holding = handle.fleet.decisions().holding(handle.placement.meta.key);
  const Pipeline& pipeline = *plan.pipeline;
  absl::flat_hash_map<ClusterId, int64_t> written;
  for (const auto& [name, page] : holding.pages()) {
    for (const Pick& pick : picks_in(page)) {
      if (pick.score) written.emplace(pick.cluster, *pick.score);
    }
  }
  bool changed = false;
  for (Pick& pick : picks) {
    const int64_t* old = find_value(written, pick.cluster);
    const bool ranked = !plan.withheld.contains(pick.cluster);
    pick.score = ranked           ? plan.ranking.totals[plan.ranking.position(pick.cluster)]
                 : old != nullptr ? *old
                                  : 0;
    changed |= old == nullptr || *old != pick.score;
  }

  const std::optional<WallTime> last = plan.status.last_score_update;
  // A time in the future, from another's clock, must not put the next write off for longer.
  const WallTime due = last && *last <= occasion.now + pipeline.score_rate_limit
                           ? *last + pipeline.score_rate_limit
                           : occasion.now;
  const bool scores_alone = plan.selected == plan.held && !was_edited(handle.placement) &&
                            (occasion.omit_scores || written.size() == picks.size());
  if (changed && scores_alone && occasion.now < due) {
    plan.requeue.offer(due, "scoreRateLimit");
    // Where the hub keeps no scores, the order that the pages have stands in for them.
    if (occasion.omit_scores) written = order_as_scores(holding, plan.held);
    for (Pick& pick : picks) pick.score = written[pick.cluster];
  } else if (changed) {
    plan.status.last_score_update = std::chrono::floor<std::chrono::seconds>(occasion.now);
  }
  std::ranges::stable_sort(picks, std::greater(), &Pick::score);
  if (occasion.omit_scores) {
    for (Pick& pick : picks) pick.score.reset();
  }
}

}  // namespace berth
