#include "controller/scheduler/conditions.h"

#include <absl/strings/str_join.h>

#include "base/text.h"

namespace berth {
namespace {

constexpr size_t kLongestMessage = 2000;
constexpr std::string_view kNotAllScheduled = "NotAllDecisionsScheduled";

struct Verdict {
  bool holds;
  std::string_view reason;
  std::string message;
};

std::string set_names(std::span<const Ptr<ClusterSet>> sets) {
  return absl::StrJoin(
      sets, ", ", [](std::string* out, const Ptr<ClusterSet>& set) { *out += set->meta.key.name; });
}

// "0 of 12 clusters fit: 9 have the taint x, 3 fail predicates[0]"
std::string funnel_summary(const Plan& plan, const Handle& handle) {
  constexpr size_t kMostReasons = 5;
  std::vector<Tally> tallies;
  const ClusterBits* before = &plan.funnel.candidates;
  for (size_t i = 0; i < plan.funnel.steps.size(); ++i) {
    const Funnel::Step& step = plan.funnel.steps[i];
    const ClusterBits rejected = *std::exchange(before, &step.survivors) - step.survivors;
    if (rejected.empty()) continue;
    std::vector<Tally> own =
        step.refusal.ok()
            ? plan.pipeline->filters[i].plugin->tally(handle, rejected)
            : std::vector<Tally>{
                  {fmt::format("turned away ({})", step.refusal.message), rejected.count()}};
    if (own.empty()) own.push_back({"turned away by " + step.filter, rejected.count()});
    tallies.insert(tallies.end(), own.begin(), own.end());
  }
  std::ranges::stable_sort(tallies, std::greater(), &Tally::count);

  std::string text = fmt::format("{} of {} fit", before->count(),
                                 count_of(plan.funnel.candidates.count(), "cluster"));
  for (size_t i = 0; i < std::min(tallies.size(), kMostReasons); ++i) {
    text += fmt::format("{} {} {}", i == 0 ? ":" : ",", tallies[i].count, tallies[i].phrase);
  }
  if (tallies.size() > kMostReasons) text += ", and the rest have other faults";
  for (const std::string* more : {&plan.selection.shortfall, &plan.pending}) {
    if (!more->empty()) text += "; " + *more;
  }
  return text;
}

Verdict satisfaction(const Plan& plan, const Handle& handle) {
  const Reach& reach = plan.funnel.reach;
  if (reach.bound.empty()) {
    return {
        false, "NoManagedClusterSetBindings",
        "The namespace has no ManagedClusterSetBinding that names an existing ManagedClusterSet"};
  }
  if (reach.eligible.empty()) {
    return {
        false, "NoIntersection",
        "None of spec.clusterSets is bound to the namespace, which has: " + set_names(reach.bound)};
  }
  if (plan.funnel.candidates.empty() && reach.broken() == nullptr) {
    return {false, "AllManagedClusterSetsEmpty",
            "The cluster sets have no members: " + set_names(reach.eligible)};
  }
  if (plan.holds() && plan.problem.code != Status::Code::kMisconfigured)
    return {false, kNotAllScheduled, plan.problem.text()};

  const auto cause = [&] {
    if (plan.holds()) return std::string("The placement is misconfigured, so it gains no clusters");
    return plan.pipeline->count == size_t{0} ? "spec.numberOfClusters is 0"
                                             : funnel_summary(plan, handle);
  };
  const auto selected = static_cast<size_t>(plan.status.selected);
  const size_t wanted = plan.pipeline->count.value_or(0);
  if (selected == 0) return {false, "NoManagedClusterMatched", cause()};
  if (selected < wanted)
    return {false, kNotAllScheduled,
            fmt::format("{} of {} selected. {}", selected, wanted, cause())};
  return {true, "AllDecisionsScheduled", "All cluster decisions scheduled"};
}

Verdict holding(const Plan& plan) {
  if (!plan.holds()) return {false};
  const std::string_view reason = plan.problem.code == Status::Code::kMisconfigured
                                      ? "Misconfigured"
                                  : plan.problem.unfinished() ? "Waiting"
                                                              : "Error";
  return {true, reason, "It keeps its clusters and gains none. " + plan.problem.text()};
}

Verdict withholding(const Plan& plan) {
  if (plan.withheld.empty()) return {false};
  return {true, "FleetUnreachable",
          fmt::format("Much of the fleet became unreachable at once, which may be the hub's fault. "
                      "{} kept until replaced, or until the taint comes of age.",
                      count_of(plan.withheld.count(), "unreachable cluster"))};
}

Verdict clashing(const Plan& plan) {
  if (plan.clashes.empty()) return {false};
  return {true, "OwnedByAnother",
          "These PlacementDecisions belong to something else, and are left alone: " +
              absl::StrJoin(plan.clashes, ", ")};
}

class ConditionList {
 public:
  explicit ConditionList(const Handle& handle)
      : conditions(handle.placement.status.conditions), handle_(handle) {}

  std::vector<Condition> conditions;

  void set(std::string_view type, const Verdict& verdict) {
    auto condition = std::ranges::find(conditions, type, &Condition::type);
    if (condition == conditions.end())
      condition = conditions.insert(condition, {std::string(type)});
    const std::string_view status = verdict.holds ? "True" : "False";
    if (condition->status != status)
      condition->since = std::chrono::floor<std::chrono::seconds>(handle_.now);
    condition->status = status;
    condition->reason = verdict.reason;
    condition->message = shorten(verdict.message, kLongestMessage);
    condition->observed_generation = handle_.placement.meta.generation;
  }

  void set_while_true(std::string_view type, const Verdict& verdict) {
    if (verdict.holds) return set(type, verdict);
    std::erase_if(conditions, [&](const Condition& condition) { return condition.type == type; });
  }

 private:
  const Handle& handle_;
};

}  // namespace

std::vector<Condition> conditions_for(const Plan& plan, const Handle& handle) {
  ConditionList list(handle);
  list.set(kMisconfiguredCondition,
           plan.problem.code == Status::Code::kMisconfigured
               ? Verdict{true, "Misconfigured", plan.problem.text()}
               : Verdict{false, "Succeedconfigured", "The configuration is valid"});
  list.set(kSatisfiedCondition, satisfaction(plan, handle));
  list.set_while_true(kHeldCondition, holding(plan));
  list.set_while_true(kWithheldCondition, withholding(plan));
  list.set_while_true(kSpreadCondition, {!plan.selection.violation.empty(), "KeptClustersAreSkewed",
                                         plan.selection.violation});
  list.set_while_true(kClashCondition, clashing(plan));
  list.set_while_true(kReservationCondition,
                      {!plan.reservation.empty(), "DoesNotFit", plan.reservation});
  // While it waits, an edit has yet to have its effect.
  const Condition* before = handle.placement.status.condition(kSatisfiedCondition);
  if (plan.problem.unfinished() && before != nullptr) {
    std::ranges::find(list.conditions, kSatisfiedCondition, &Condition::type)->observed_generation =
        before->observed_generation;
  }
  return std::move(list.conditions);
}

bool was_edited(const Placement& placement) {
  // OCM leaves observedGeneration unset, so a placement that it scheduled does not look edited.
  const Condition* condition = placement.status.condition(kSatisfiedCondition);
  return condition != nullptr && condition->observed_generation != 0 &&
         condition->observed_generation < placement.meta.generation;
}

bool differ_only_in_cause(PlacementStatus a, const PlacementStatus& b) {
  const auto ours = std::ranges::find(a.conditions, kSatisfiedCondition, &Condition::type);
  const Condition* theirs = b.condition(kSatisfiedCondition);
  if (ours == a.conditions.end() || theirs == nullptr || ours->message == theirs->message)
    return false;
  ours->message = theirs->message;
  return a == b;
}

}  // namespace berth
