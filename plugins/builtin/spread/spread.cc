#include "base/text.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/builtin/spread/skew.h"
#include "plugins/framework/terms.h"

namespace berth {
namespace {

class Spread final : public Picker {
 public:
  Spread(std::vector<SpreadConstraint> constraints, bool sticky)
      : constraints_(std::move(constraints)), sticky_(sticky) {}

  void add_inputs(std::vector<Input>& inputs) const override {
    for (const SpreadConstraint& constraint : constraints_) {
      inputs.push_back(constraint.is_claim ? claim_input(constraint.key)
                                           : label_input(constraint.key));
    }
  }

  Picked pick(const Handle& handle, std::span<const ClusterId> kept,
              std::span<const Rank> candidates, size_t vacancies, int weight) override {
    Picked picked;
    const bool all_soft = std::ranges::none_of(constraints_, &SpreadConstraint::hard);
    if (all_soft && vacancies == 0) return picked;
    if (all_soft && vacancies >= candidates.size()) {
      for (const Rank& candidate : candidates) picked.clusters.push_back(candidate.cluster);
      return picked;
    }

    Topology topology(handle, constraints_, kept, candidates, weight);
    while (picked.clusters.size() < std::min(vacancies, candidates.size())) {
      const std::optional<ClusterId> next = topology.pick();
      if (!next) {
        picked.shortfall = "a DoNotSchedule spread constraint allows no more";
        break;
      }
      picked.clusters.push_back(*next);
    }
    if (const SpreadConstraint* broken = topology.broken()) {
      picked.violation =
          fmt::format("The clusters that are kept break the spread over {} (maxSkew {}). {}",
                      quote(broken->key), broken->max_skew,
                      sticky_ ? "RestoreSpread moves them, if the profile has it."
                              : "An edit of the spec spreads afresh.");
    }
    return picked;
  }

  ClusterBits allowed(const Handle& handle, const ClusterBits& eligible) const override {
    if (std::ranges::none_of(constraints_, &SpreadConstraint::hard)) return eligible;
    return Skew(handle.fleet, constraints_, handle.held).allowed(eligible | handle.held) & eligible;
  }

 private:
  std::vector<SpreadConstraint> constraints_;
  bool sticky_;
};

}  // namespace

Descriptor descriptors::spread() {
  return {.name = "Spread",
          .description = "Spreads new picks over the topologies in the placement's spreadPolicy.",
          .points = kSelectPoint,
          .enabled = true,
          .weight = 2,
          .build = [](const Setup& setup) -> Built {
            std::vector<SpreadConstraint> constraints =
                parse_spread_constraints(setup.placement.spec());
            if (constraints.empty()) return nullptr;
            return std::make_unique<Spread>(std::move(constraints), setup.terms.profile->sticky);
          }};
}

}  // namespace berth
