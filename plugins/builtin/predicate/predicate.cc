#include <absl/strings/str_join.h>

#include "base/text.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/builtin/predicate/expression.h"

namespace berth {
namespace {

// One entry of spec.predicates: all of its parts must match.
struct Alternative {
  ClusterSelector selector;
  std::vector<std::shared_ptr<Expression>> expressions;
};

class Predicate final : public Filter {
 public:
  explicit Predicate(std::vector<Alternative> alternatives)
      : alternatives_(std::move(alternatives)) {}

  void add_inputs(std::vector<Input>& inputs) const override {
    for (const Alternative& alternative : alternatives_) {
      add_selector_inputs(alternative.selector, inputs);
      for (const auto& expression : alternative.expressions) {
        inputs.insert(inputs.end(), expression->inputs().begin(), expression->inputs().end());
      }
    }
  }

  Status filter(const Handle& handle, ClusterBits& clusters) override {
    if (alternatives_.empty()) return {};
    // All are compiled first, so that a typo is reported even while no cluster gets that far.
    for (size_t i = 0; i < alternatives_.size(); ++i) {
      if (Status status = for_each_expression(i, [&](Expression& e) { return e.compile(handle); });
          !status.ok())
        return status;
    }
    ClusterBits matched;
    for (size_t i = 0; i < alternatives_.size(); ++i) {
      ClusterBits matching = clusters - matched;
      handle.fleet.clusters().keep_matching(alternatives_[i].selector, matching);
      Status status =
          for_each_expression(i, [&](Expression& e) { return e.keep_matching(handle, matching); });
      if (!status.ok()) return status;
      drop_over_budget(alternatives_[i], matching);
      matched |= matching;
    }
    clusters = std::move(matched);
    return {};
  }

  std::string why_not(const Handle& handle, ClusterId id) const override {
    constexpr size_t kMostShown = 4;
    std::vector<std::string> misses;
    for (size_t i = 0; i < std::min(alternatives_.size(), kMostShown); ++i) {
      misses.push_back(
          fmt::format("predicates[{}]: {}", i, first_miss(handle, alternatives_[i], id)));
    }
    if (alternatives_.size() > kMostShown)
      misses.push_back(fmt::format("and {} more", alternatives_.size() - kMostShown));
    return absl::StrJoin(misses, "; ");
  }

  std::vector<Tally> tally(const Handle& /*handle*/, const ClusterBits& rejected) const override {
    const size_t count = rejected.count();
    return {{fmt::format("{} {}", count == 1 ? "fails" : "fail",
                         alternatives_.size() == 1 ? "predicates[0]" : "every predicate"),
             count}};
  }

 private:
  // Stops at the first that does not succeed, and names it.
  Status for_each_expression(size_t index, const auto& call) {
    const auto& expressions = alternatives_[index].expressions;
    for (size_t i = 0; i < expressions.size(); ++i) {
      Status status = call(*expressions[i]);
      if (status.ok()) continue;
      status.message = fmt::format(
          "spec.predicates[{}].requiredClusterSelector.celSelector.celExpressions[{}]: {}", index,
          i, status.message);
      return status;
    }
    return {};
  }

  // OCM also limits what one predicate's expressions cost together.
  static void drop_over_budget(const Alternative& alternative, ClusterBits& clusters) {
    if (std::ranges::none_of(alternative.expressions, &Expression::is_ever_costly)) return;
    clusters.keep_if([&](ClusterId id) {
      uint64_t cost = 0;
      for (const auto& expression : alternative.expressions) cost += expression->cost(id);
      return cost <= cel::kPredicateCostLimit;
    });
  }

  static std::string first_miss(const Handle& handle, const Alternative& alternative,
                                ClusterId id) {
    const Cluster& cluster = handle.cluster(id);
    const auto miss = [](std::string_view what, const Requirement& term,
                         std::optional<std::string_view> value) {
      return fmt::format("wants {} {}, but it is {}", what, shorten(term.text(), 200),
                         value ? quote(*value) : "not set");
    };
    for (const Requirement& term : alternative.selector.labels) {
      if (!term.admits(cluster.label(term.key)))
        return miss("label", term, cluster.label(term.key));
    }
    for (const Requirement& term : alternative.selector.claims) {
      if (!term.admits(cluster.claim(term.key)))
        return miss("claim", term, cluster.claim(term.key));
    }
    for (const auto& expression : alternative.expressions) {
      if (std::string reason = expression->why_not(handle, id); !reason.empty()) return reason;
    }
    return "its expressions together cost more than the limit";
  }

  std::vector<Alternative> alternatives_;
};

Built build_predicate(const Setup& setup) {
  std::vector<Alternative> alternatives;
  for (const Json item : setup.placement.spec()["predicates"].items()) {
    const Json required = item["requiredClusterSelector"];
    Result<ClusterSelector> selector = parse_cluster_selector(required, "requiredClusterSelector");
    if (!selector)
      return invalid("spec.predicates[{}].{}", alternatives.size(), selector.error().message);
    Alternative& alternative = alternatives.emplace_back(Alternative{*std::move(selector)});
    for (const Json text : required["celSelector"]["celExpressions"].items()) {
      alternative.expressions.push_back(setup.shared.get<ExpressionCache>().get(text.text()));
    }
  }
  return std::make_unique<Predicate>(std::move(alternatives));
}

}  // namespace

Descriptor descriptors::predicate() {
  return {.name = "Predicate",
          .description =
              "Keeps the clusters that match one of the placement's predicates: labels, claims and "
              "CEL.",
          .points = kFilterPoint,
          .enabled = true,
          .build = build_predicate};
}

}  // namespace berth
