#include "controller/inspect/advice.h"

#include <fmt/format.h>

#include "base/text.h"

namespace berth {
namespace {

using Advice = std::vector<std::string>;

std::string names_of(std::span<const Ptr<ClusterSet>> sets) {
  std::vector<std::string_view> names;
  for (const Ptr<ClusterSet>& set : sets) names.push_back(set->meta.key.name);
  return shorten(fmt::to_string(fmt::join(names, ", ")), 200);
}

constexpr const char* kEndTheHold =
    "It keeps its clusters, and gains none, until the fault is put right.";

std::string close_the_gap(const Plan& plan, const Handle& handle, const Rank& out, const Rank& in) {
  const std::string& name = handle.fleet.ids().name(out.cluster);
  const std::string& rival = handle.fleet.ids().name(in.cluster);
  if (out.last_resort && !in.last_resort)
    return fmt::format("{} ranks last while it has a PreferNoSelect taint.", name);
  if (plan.pipeline->picker) {
    return fmt::format("{} fits, but {} decides which of those that fit are taken.", name,
                       plan.pipeline->picker->name);
  }
  if (out.beats(in)) {
    return fmt::format(
        "{} has the better total, but only through scores that steer new picks, so {} stays.", name,
        rival);
  }
  const int64_t gap = in.total - out.total + (out.name_rank < in.name_rank ? 0 : 1);
  return fmt::format("{} needs {} to pass {}.", name,
                     count_of(static_cast<size_t>(gap), "more point"), rival);
}

// The filter that removes the most clusters.
std::string loosen_a_filter(const Funnel& funnel) {
  std::string_view worst;
  size_t most = 0;
  size_t before = funnel.candidates.count();
  for (const Funnel::Step& step : funnel.steps) {
    const size_t removed = before - step.survivors.count();
    if (removed > most) std::tie(worst, most) = std::pair(std::string_view(step.filter), removed);
    before -= removed;
  }
  if (most == 0) return "Bind more clusters to the namespace, or lower spec.numberOfClusters.";
  return fmt::format("More clusters must fit. {} turns away the most: {}.", worst, most);
}

}  // namespace

Rank rank_in(const Plan& plan, const Fleet& fleet, ClusterId id) {
  return {plan.ranking.last_resort.contains(id), plan.ranking.totals[plan.ranking.position(id)],
          fleet.ids().name_ranks()[id], id};
}

Advice advise(const Plan& plan, const Handle& handle, const std::optional<Cut>& cut) {
  const Reach& reach = plan.funnel.reach;
  const size_t wanted = plan.pipeline->count.value_or(1);
  Advice advice;
  if (handle.placement.left_alone())
    advice.emplace_back("Berth leaves this placement alone. This is what it would otherwise do.");
  if (plan.holds()) {
    advice.emplace_back(kEndTheHold);
  } else if (reach.bound.empty()) {
    advice.push_back(fmt::format(
        "Create a ManagedClusterSetBinding in the namespace {}, named after a ManagedClusterSet.",
        handle.placement.meta.key.ns));
  } else if (reach.eligible.empty()) {
    advice.push_back(fmt::format("Bind a set that spec.clusterSets names, or name a bound one: {}.",
                                 names_of(reach.bound)));
  } else if (plan.funnel.candidates.empty()) {
    advice.push_back(fmt::format("Label some clusters into a set: {}.", names_of(reach.eligible)));
  } else if (wanted == 0) {
    advice.emplace_back("Raise spec.numberOfClusters, or remove it to take all that fit.");
  } else if (!plan.selection.shortfall.empty()) {
    advice.push_back(fmt::format("More clusters fit, but {}.", plan.selection.shortfall));
  } else if (plan.selection.clusters.size() < wanted) {
    advice.push_back(loosen_a_filter(plan.funnel));
  } else if (cut) {
    advice.push_back(close_the_gap(plan, handle, cut->first_out, cut->last_in));
  }
  return advice;
}

Advice advise_on_cluster(const Plan& plan, const Handle& handle, const std::optional<Cut>& cut,
                         ClusterId id) {
  if (!handle.fleet.clusters().live().contains(id)) return {};
  if (plan.holds()) return {kEndTheHold};
  if (plan.selected.contains(id)) {
    if (!cut || plan.withheld.contains(id)) return {};
    return {close_the_gap(plan, handle, cut->first_out, rank_in(plan, handle.fleet, id))};
  }

  Advice advice;
  if (!plan.funnel.candidates.contains(id)) {
    advice.emplace_back(members_of(handle.fleet, plan.funnel.reach.bound, {id}).empty()
                            ? "Bind a ManagedClusterSet that has it to the namespace."
                            : "Add a set that has it to spec.clusterSets.");
  }
  // The funnel stops at the first obstacle, but all must be cleared.
  for (const Stage<Filter>& stage : plan.pipeline->filters) {
    if (ClusterBits one{id}; stage.plugin->filter(handle, one).ok() && one.empty()) {
      advice.push_back(fmt::format("It must {}pass {} ({}).", advice.empty() ? "" : "also ",
                                   stage.name, stage.plugin->why_not(handle, id)));
    }
  }
  if (!plan.funnel.feasible().contains(id)) return advice;
  if (!cut || !plan.selection.shortfall.empty()) return advise(plan, handle, cut);
  return {close_the_gap(plan, handle, rank_in(plan, handle.fleet, id), cut->last_in)};
}

}  // namespace berth
