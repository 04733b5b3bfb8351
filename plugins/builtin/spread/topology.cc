#include "plugins/builtin/spread/topology.h"

#include <algorithm>

namespace berth {
namespace {

constexpr uint64_t kBitsPerLevel = 6;
constexpr uint64_t kBestLevelScore = (1U << kBitsPerLevel) - 1;

}  // namespace

std::vector<SpreadConstraint> parse_spread_constraints(Json spec) {
  constexpr size_t kMostConstraints = 8;  // As in the CRD; more would not pack into a double.
  std::vector<SpreadConstraint> constraints;
  for (const Json item : spec["spreadPolicy"]["spreadConstraints"].items()) {
    if (constraints.size() == kMostConstraints) break;
    constraints.push_back(
        {.key = item["topologyKey"].string(),
         .is_claim = item["topologyKeyType"].text() == "Claim",
         .hard = item["whenUnsatisfiable"].text() == "DoNotSchedule",
         .max_skew = static_cast<uint32_t>(std::max<int64_t>(item["maxSkew"].integer(), 1))});
  }
  return constraints;
}

Topology::Topology(const Handle& handle, std::span<const SpreadConstraint> constraints,
                   std::span<const ClusterId> kept, std::span<const Rank> candidates, int weight)
    : constraints_(constraints), weight_(weight) {
  for (const ClusterId id : kept) {
    for (Index at = leaf_of(handle.cluster(id)); at != 0; at = domains_[at].parent)
      ++domains_[at].taken;
  }
  for (const Rank& candidate : candidates) {
    const Index leaf = leaf_of(handle.cluster(candidate.cluster));
    domains_[leaf].candidates.push_back(candidate);
  }
  for (auto domain = domains_.rbegin(); domain != domains_.rend(); ++domain) {
    std::ranges::sort(domain->candidates, [](const Rank& a, const Rank& b) { return b.beats(a); });
    summarise(*domain);
  }
}

Topology::Index Topology::leaf_of(const Cluster& cluster) {
  Index at = 0;
  for (const SpreadConstraint& constraint : constraints_) {
    const std::optional<std::string_view> value = constraint.value_of(cluster);
    const auto [child, fresh] =
        child_by_value_.try_emplace({at, value}, static_cast<Index>(domains_.size()));
    if (fresh) {
      domains_[at].children.push_back(child->second);
      domains_.push_back({.parent = at, .level = domains_[at].level + 1, .keyless = !value});
    }
    at = child->second;
  }
  return at;
}

bool Topology::allows(const Domain& parent, const Domain& child) const {
  const SpreadConstraint& constraint = constraints_[parent.level];
  return child.best && (!constraint.hard ||
                        (!child.keyless && child.taken - parent.emptiest < constraint.max_skew));
}

// The child's score among its siblings, shifted to its level's place.
uint64_t Topology::spread_of(const Domain& parent, const Domain& child) const {
  if (child.keyless || child.taken == parent.fullest) return 0;
  const uint64_t score =
      child.taken == parent.emptiest
          ? kBestLevelScore
          : kBestLevelScore * (parent.fullest - child.taken) / (parent.fullest - parent.emptiest);
  return score << (kBitsPerLevel * (constraints_.size() - child.level));
}

void Topology::summarise(Domain& domain) {
  domain.best.reset();
  if (!domain.candidates.empty()) domain.best = domain.candidates.back();
  if (domain.children.empty()) return;

  domain.emptiest = UINT32_MAX;
  domain.fullest = 0;
  for (const Index index : domain.children) {
    if (domains_[index].keyless) continue;
    domain.emptiest = std::min(domain.emptiest, domains_[index].taken);
    domain.fullest = std::max(domain.fullest, domains_[index].taken);
  }
  domain.least_spread = UINT64_MAX;
  domain.most_spread = 0;
  for (const Index index : domain.children) {
    const Domain& child = domains_[index];
    if (!allows(domain, child)) continue;
    const uint64_t spread = spread_of(domain, child);
    domain.least_spread = std::min(domain.least_spread, spread + child.least_spread);
    domain.most_spread = std::max(domain.most_spread, spread + child.most_spread);
    if (!domain.best || child.best->beats(*domain.best)) domain.best = child.best;
  }
}

// No candidate in the domain ranks above this. For a leaf, it is its best candidate's own rank.
Rank Topology::bound(const Domain& domain, uint64_t spread_above) const {
  const Domain& root = domains_[0];
  Rank rank = *domain.best;
  if (root.most_spread == root.least_spread) return rank;
  const uint64_t spread = spread_above + (weight_ > 0 ? domain.most_spread : domain.least_spread);
  const double share = static_cast<double>(spread - root.least_spread) /
                       static_cast<double>(root.most_spread - root.least_spread);
  rank.total += weight_ * static_cast<int64_t>((share - 0.5) * 2 * kMaxScore);
  return rank;
}

void Topology::search(Index index, uint64_t spread_above) {
  const Domain& domain = domains_[index];
  if (domain.children.empty()) {
    found_ = {bound(domain, spread_above), index};
    return;
  }
  // Going into the most promising child first lets its result rule out most of the others.
  const auto for_each_promising = [&](const auto& visit) {
    for (const Index child : domain.children) {
      if (!allows(domain, domains_[child])) continue;
      const uint64_t spread = spread_above + spread_of(domain, domains_[child]);
      const Rank promise = bound(domains_[child], spread);
      if (!found_ || promise.beats(found_->first)) visit(child, spread, promise);
    }
  };
  std::optional<std::tuple<Index, uint64_t, Rank>> first;
  for_each_promising([&](Index child, uint64_t spread, const Rank& promise) {
    if (!first || promise.beats(std::get<Rank>(*first))) first = {child, spread, promise};
  });
  if (!first) return;
  const auto [first_child, first_spread, first_promise] = *first;
  search(first_child, first_spread);
  if (found_ && !first_promise.beats(found_->first)) return;
  for_each_promising([&, done = first_child](Index child, uint64_t spread, const Rank&) {
    if (child != done) search(child, spread);
  });
}

std::optional<ClusterId> Topology::pick() {
  if (!domains_[0].best) return std::nullopt;
  found_.reset();
  search(0, 0);
  const auto [rank, leaf] = *found_;
  domains_[leaf].candidates.pop_back();
  for (Index at = leaf; at != 0; at = domains_[at].parent) {
    ++domains_[at].taken;
    summarise(domains_[at]);
  }
  summarise(domains_[0]);
  return rank.cluster;
}

const SpreadConstraint* Topology::broken() const {
  const SpreadConstraint* first = nullptr;
  for (const Domain& domain : std::span(domains_).subspan(1)) {
    const SpreadConstraint& constraint = constraints_[domain.level - 1];
    const bool breaks = domain.keyless
                            ? domain.taken > 0
                            : domain.taken - domains_[domain.parent].emptiest > constraint.max_skew;
    if (constraint.hard && breaks && (first == nullptr || &constraint < first)) first = &constraint;
  }
  return first;
}

}  // namespace berth
