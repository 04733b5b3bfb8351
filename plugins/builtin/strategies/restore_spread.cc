#include "plugins/builtin/descriptors.h"
#include "plugins/builtin/spread/skew.h"
#include "plugins/framework/configuration.h"

namespace berth {
namespace {

class RestoreSpread final : public Strategy {
 public:
  explicit RestoreSpread(std::vector<SpreadConstraint> constraints)
      : constraints_(std::move(constraints)) {}

  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    const Handle& handle = survey.handle;
    if (std::ranges::none_of(constraints_,
                             [&](const SpreadConstraint& c) { return may_break(survey, c); }))
      return;
    const Skew skew(handle.fleet, constraints_, handle.held);
    // What is even over the whole fleet is even over any part, and that takes no filters to see.
    if (skew.surplus(handle.fleet.clusters().live()).empty()) return;
    for (Proposal& proposal : skew.surplus(survey.feasible())) {
      proposal.narrow = [this, &survey, from = proposal.from](ClusterBits& destinations) {
        destinations &= better_than(survey, from);
      };
      proposals.push_back(std::move(proposal));
    }
  }

  void rule_out(const Prospect& prospect, ClusterBits& destinations) override {
    const Handle& handle = prospect.handle;
    for (auto& [cost, clusters] :
         Skew(handle.fleet, constraints_, handle.held).by_cost(prospect.eligible | handle.held)) {
      clusters &= destinations;
      if (clusters.empty()) continue;
      destinations = std::move(clusters);
      return;
    }
  }

 private:
  // False if no domain holds more than maxSkew, whatever the others do.
  static bool may_break(const Survey& survey, const SpreadConstraint& constraint) {
    if (!constraint.hard && survey.decisions.size() <= constraint.max_skew) return false;
    absl::flat_hash_map<std::string_view, uint32_t> counts;
    return std::ranges::any_of(survey.decisions, [&](const Booking& decision) {
      const std::optional<std::string_view> value =
          constraint.value_of(survey.handle.cluster(decision.cluster));
      return value ? ++counts[*value] > constraint.max_skew : constraint.hard;
    });
  }

  ClusterBits better_than(const Survey& survey, ClusterId from) const {
    const ClusterBits kept = survey.handle.held - ClusterBits{from};
    ClusterBits better;
    for (const auto& [cost, clusters] :
         Skew(survey.handle.fleet, constraints_, kept).by_cost(survey.feasible())) {
      if (clusters.contains(from)) break;
      better |= clusters;
    }
    return better;
  }

  std::vector<SpreadConstraint> constraints_;
};

Built build_restore_spread(const Setup& setup) {
  std::vector<SpreadConstraint> constraints = parse_spread_constraints(setup.placement.spec());
  for (SpreadConstraint& constraint : constraints) {
    if (!constraint.hard && !setup.config["includeSoft"].boolean())
      constraint.max_skew = Skew::kUnbounded;
  }
  while (!constraints.empty() && !constraints.back().hard &&
         constraints.back().max_skew == Skew::kUnbounded)
    constraints.pop_back();
  if (constraints.empty()) return nullptr;
  return std::make_unique<RestoreSpread>(std::move(constraints));
}

}  // namespace

Descriptor descriptors::restore_spread() {
  return {
      .name = "RestoreSpread",
      .description =
          "Moves decisions out of domains that are more than maxSkew above their emptiest sibling.",
      .points = kBalancePoint,
      .config_schema = "{includeSoft: {type: boolean, default: true}}",
      .validate = [](const Review& review) { return review.needs("Spread"); },
      .build = build_restore_spread};
}

}  // namespace berth
