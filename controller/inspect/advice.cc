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

std::string as_it_is_sticky(const Handle& handle, ClusterId outsider) {
  return fmt::format(
      "Its profile is Sticky, so a better score changes nothing: {} needs a vacancy, or a move.",
      handle.fleet.ids().name(outsider));
}

std::string make_room(const Plan& plan) {
  return fmt::format(
      "Only room is lacking on {}. Lower its requests, or free some{}.",
      count_of(plan.funnel.full.count(), "cluster"),
      plan.pipeline->terms.priority.preempts ? ": what it may preempt there is not enough" : "");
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

Advice advise(const Plan& plan, const Handle& handle, const Contest& contest) {
  const Profile& profile = *plan.pipeline->terms.profile;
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
  } else if (!plan.selection.shortfall.empty() &&
             (!profile.configured || plan.funnel.feasible().count() >= wanted)) {
    advice.push_back(fmt::format("More clusters fit, but {}{}.",
                                 plan.selection.shortfall.starts_with("waiting") ? "it is " : "",
                                 plan.selection.shortfall));
  } else if (plan.selection.clusters.size() + contest.promised.count() < wanted) {
    advice.push_back(loosen_a_filter(plan.funnel));
    if (!plan.funnel.full.empty()) advice.push_back(make_room(plan));
  } else if (contest.last_in && contest.first_out) {
    advice.push_back(close_the_gap(plan, handle, *contest.first_out, *contest.last_in));
  } else if (profile.sticky && contest.first_out && plan.pending.empty()) {
    advice.push_back(as_it_is_sticky(handle, contest.first_out->cluster));
  }
  if (!plan.holds() && !plan.pending.empty())
    advice.push_back(fmt::format("The controller goes on by itself: {}.", plan.pending));
  return advice;
}

Advice advise_on_cluster(const Plan& plan, const Handle& handle, const Contest& contest,
                         ClusterId id) {
  if (!handle.fleet.clusters().live().contains(id)) return {};
  if (plan.holds()) return {kEndTheHold};
  if (contest.promised.contains(id) || plan.causes.contains(id) || plan.withheld.contains(id))
    return {};
  const bool sticky = plan.pipeline->terms.profile->sticky;
  if (plan.selected.contains(id)) {
    if (sticky && plan.held.contains(id))
      return {
          "Its profile is Sticky, so it stays until a filter, a move or preemption removes it."};
    if (!contest.first_out) return {};
    return {close_the_gap(plan, handle, *contest.first_out, contest.rank_of(id))};
  }

  Advice advice;
  if (!plan.funnel.candidates.contains(id)) {
    advice.emplace_back(members_of(handle.fleet, plan.funnel.reach.bound, {id}).empty()
                            ? "Bind a ManagedClusterSet that has it to the namespace."
                            : "Add a set that has it to spec.clusterSets.");
  }
  // The funnel stops at the first obstacle, but all must be cleared.
  for (const Stage<Filter>& stage : plan.pipeline->filters) {
    ClusterBits one{id};
    const Status status = run_filter(*stage.plugin, handle, one);
    if (status.fails() || !one.empty()) continue;
    advice.push_back(
        fmt::format("It must {}pass {} ({}).", advice.empty() ? "" : "also ", stage.name,
                    status.declines() ? status.message : stage.plugin->why_not(handle, id)));
  }
  if (!plan.funnel.feasible().contains(id)) return advice;
  if (!plan.selection.shortfall.empty() || !contest.is_ranked(id))
    return advise(plan, handle, contest);
  if (sticky && plan.held.contains(id)) return {"Raise spec.numberOfClusters."};
  if (contest.last_in) return {close_the_gap(plan, handle, contest.rank_of(id), *contest.last_in)};
  return sticky ? Advice{as_it_is_sticky(handle, id)} : advise(plan, handle, contest);
}

}  // namespace berth
