#include "controller/inspect/contest.h"

namespace berth {

Contest::Contest(const Plan& plan, const Handle& handle)
    : plan_(plan), name_ranks_(handle.fleet.ids().name_ranks()) {
  ClusterBits winners = plan.selected;
  for (const Claim& claim : plan.claims) {
    const std::optional<ClusterId> id = handle.fleet.ids().find(claim.cluster);
    if (!id || plan.selected.contains(*id)) continue;
    promised.insert(*id);
    if (claim.revision == 0 && !claim.is_move()) winners.insert(*id);
  }
  if (plan.holds() || !plan.ranking.complete) return;
  for (const ClusterId id : plan.ranking.clusters) ranked_.insert(id);
  for (const Stage<Prioritizer>& stage : plan.pipeline->prioritizers) {
    if (!tie_breaker_) tie_breaker_ = stage.plugin->tie_breaker(handle);
  }

  ClusterBits losers = ranked_ - plan.selected - promised;
  if (plan.pipeline->terms.profile->sticky) {
    winners.keep_if(
        [&](ClusterId id) { return !plan.held.contains(id) && !plan.causes.contains(id); });
    losers -= plan.held;
  }
  (ranked_ & winners).for_each([&](ClusterId id) {
    if (!last_in || last_in->beats(rank_of(id))) last_in = rank_of(id);
  });
  losers.for_each([&](ClusterId id) {
    if (!first_out || rank_of(id).beats(*first_out)) first_out = rank_of(id);
  });
}

Rank Contest::rank_of(ClusterId id) const {
  if (!is_ranked(id)) return {.name_rank = name_ranks_[id], .cluster = id};
  return {plan_.ranking.last_resort.contains(id), plan_.ranking.totals[plan_.ranking.position(id)],
          (tie_breaker_ ? uint64_t{tie_breaker_(id)} << 32 : 0) | name_ranks_[id], id};
}

}  // namespace berth
