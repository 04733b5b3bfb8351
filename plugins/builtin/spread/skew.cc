#include "plugins/builtin/spread/skew.h"

#include "base/text.h"

namespace berth {

std::vector<Skew::Domain> Skew::domains(size_t level, const ClusterBits& within) const {
  const SpreadConstraint& constraint = constraints_[level];
  std::vector<Domain> all;
  ClusterBits keyless = within;
  for (auto& [value, clusters] :
       fleet_.clusters().split(constraint.key, constraint.is_claim, within)) {
    keyless -= clusters;
    all.push_back({value, std::move(clusters)});
  }
  if (!keyless.empty()) all.push_back({std::nullopt, std::move(keyless)});
  for (Domain& domain : all)
    domain.taken = std::ranges::count_if(
        decisions_, [&](ClusterId id) { return domain.clusters.contains(id); });
  std::ranges::stable_sort(all, std::greater(), &Domain::taken);
  return all;
}

ClusterBits Skew::allowed_in(size_t level, const ClusterBits& within) const {
  if (is_soft_from(level)) return within;
  const SpreadConstraint& constraint = constraints_[level];
  std::vector<Domain> siblings = domains(level, within);
  if (constraint.hard) std::erase_if(siblings, [](const Domain& domain) { return !domain.value; });
  ClusterBits found;
  for (const Domain& domain : siblings) {
    if (!constraint.hard || domain.taken - siblings.back().taken < constraint.max_skew)
      found |= allowed_in(level + 1, domain.clusters);
  }
  return found;
}

std::map<Skew::Cost, ClusterBits> Skew::by_cost(const ClusterBits& feasible) const {
  std::map<Cost, ClusterBits> costs;
  add_costs(0, feasible, {}, costs);
  return costs;
}

void Skew::add_costs(size_t level, const ClusterBits& within, Cost cost,
                     std::map<Cost, ClusterBits>& costs) const {
  if (level == constraints_.size()) return (void)(costs[cost] |= within);
  const SpreadConstraint& constraint = constraints_[level];
  const std::vector<Domain> siblings = domains(level, within);
  std::map<int64_t, int32_t> sizes;  // How many domains have so many decisions.
  for (const Domain& domain : siblings) sizes[domain.taken] += domain.value ? 1 : 0;

  for (const Domain& domain : siblings) {
    cost[level] = !domain.value && constraint.hard ? INT32_MAX : 0;
    for (const auto& [taken, count] : sizes) {
      if (domain.value && domain.taken - taken >= constraint.max_skew) cost[level] += count;
      if (domain.value && taken - domain.taken > constraint.max_skew) cost[level] -= count;
    }
    // A domain's first decision cannot skew it.
    add_costs(domain.taken == 0 && is_soft_from(level + 1) ? constraints_.size() : level + 1,
              domain.clusters, cost, costs);
  }
}

std::vector<Proposal> Skew::surplus(const ClusterBits& feasible) const {
  std::vector<Proposal> found;
  add_surplus(0, feasible, "", found);
  return found;
}

void Skew::add_surplus(size_t level, const ClusterBits& within, const std::string& reason,
                       std::vector<Proposal>& found) const {
  if (level == constraints_.size()) {
    std::vector<ClusterId> leaving =
        reason.empty() ? std::vector<ClusterId>() : (within & taken_).ids();
    fleet_.ids().sort_by_name(leaving);
    for (const ClusterId id : leaving) found.push_back({id, reason});
    return;
  }
  const SpreadConstraint& constraint = constraints_[level];
  const std::vector<Domain> siblings = domains(level, within);
  int64_t emptiest = INT32_MAX;
  int64_t emptiest_with_room = INT32_MAX;
  for (const Domain& domain : siblings) {
    if (!domain.value) continue;
    emptiest = domain.taken;
    if (domain.taken == 0 || !(domain.clusters - taken_).empty()) emptiest_with_room = domain.taken;
  }
  for (const Domain& domain : siblings) {
    if (domain.taken == 0) break;
    std::string why = reason;
    const int64_t skew = domain.taken - emptiest;
    if (why.empty() && !domain.value && constraint.hard)
      why = fmt::format("the cluster lacks {}, which the spread requires", quote(constraint.key));
    if (why.empty() && domain.value && skew > constraint.max_skew &&
        domain.taken - emptiest_with_room > 1) {
      why = fmt::format("the skew over {} is {} in {}, above {}", quote(constraint.key), skew,
                        quote(*domain.value), constraint.max_skew);
    }
    // One decision alone is at fault only if it lacks a key.
    const bool done = domain.taken == 1 && is_soft_from(level + 1);
    add_surplus(done ? constraints_.size() : level + 1, domain.clusters, why, found);
  }
}

}  // namespace berth
