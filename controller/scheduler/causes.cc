#include "controller/scheduler/causes.h"

namespace berth {
namespace {

std::string why_outranked(const Plan& plan, ClusterId id) {
  const size_t wanted = plan.pipeline->count.value_or(SIZE_MAX);
  if (wanted == 0) return "numberOfClusters is 0";
  if (!plan.selection.shortfall.empty()) return plan.selection.shortfall;
  if (plan.pipeline->terms.profile->sticky && !plan.held.contains(id) && plan.added().empty())
    return plan.pending.empty()
               ? "the placement is full, and its profile is Sticky: scores only fill vacancies"
               : plan.pending;
  if (plan.ranking.last_resort.contains(id))
    return "a last resort, for its PreferNoSelect taint, and others fit";
  std::string text = fmt::format("not among the best {}", wanted);
  if (plan.ranking.complete)
    text += fmt::format(", with a total of {}", plan.ranking.totals[plan.ranking.position(id)]);
  return plan.pipeline->picker
             ? fmt::format("{}, once {} has its say", text, plan.pipeline->picker->name)
             : text;
}

std::string why_not_on_hold(const Plan& plan, const Handle& handle, ClusterId id) {
  if (!plan.held.contains(id)) return "the placement holds, and gains no clusters";
  for (const Stage<Filter>& stage : plan.pipeline->filters) {
    ClusterBits one{id};
    if (stage.plugin->applies_on_hold() && run_filter(*stage.plugin, handle, one).ok() &&
        one.empty()) {
      return stage.plugin->why_not(handle, id);
    }
  }
  return "no longer permitted";
}

}  // namespace

std::string why_left_out(const Fleet& fleet, const Placement& placement, const Plan& plan,
                         ClusterId id, WallTime now, Turn& turn) {
  const Ptr<Cluster>& cluster = fleet.clusters().get(id);
  if (!cluster) return "the cluster does not exist";
  if (cluster->meta.deleting) return "the cluster is being deleted";
  if (members_of(fleet, plan.funnel.reach.bound, {id}, BrokenSets::kHaveAll).empty()) {
    return "in no cluster set that is bound to the namespace";
  }
  const Handle handle{fleet, placement, plan.held, now, turn};
  if (const std::string* cause = find_value(plan.causes, id)) return *cause;
  if (plan.holds() && !plan.failed_only_to_pick) return why_not_on_hold(plan, handle, id);
  if (!plan.funnel.candidates.contains(id)) return "in none of spec.clusterSets";
  if (const std::optional<size_t> step = plan.funnel.rejected_at(id)) {
    const Status& refusal = plan.funnel.steps[*step].refusal;
    return refusal.ok() ? plan.pipeline->filters[*step].plugin->why_not(handle, id)
                        : refusal.message;
  }
  return plan.holds() ? why_not_on_hold(plan, handle, id) : why_outranked(plan, id);
}

std::string why_added(const Plan& plan, ClusterId id) {
  if (const std::string* cause = find_value(plan.causes, id)) return *cause;
  if (!plan.pipeline->count) return "it fits";
  if (!plan.ranking.complete) return "it fits, and there is room for all that do";
  return fmt::format("among the best {}, with a total of {}", *plan.pipeline->count,
                     plan.ranking.totals[plan.ranking.position(id)]);
}

}  // namespace berth
