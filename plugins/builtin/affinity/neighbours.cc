#include "plugins/builtin/affinity/neighbours.h"

#include "plugins/framework/terms.h"

namespace berth {

Result<std::optional<Neighbours::Rule>> Neighbours::parse_rule(Json annotations,
                                                               std::string_view field) {
  const Json rule = annotations["affinity"][field];
  if (!rule) return std::nullopt;
  Result<Selector> selector = parse_selector(rule["placementSelector"], "placementSelector");
  if (!selector)
    return invalid("{}affinity.{}.{}", kAnnotationPrefix, field, selector.error().message);
  return Rule{*std::move(selector), rule["topologyKey"].string()};
}

Result<Neighbours> Neighbours::of(const Setup& setup) {
  auto with = parse_rule(setup.annotations, "with");
  auto apart = parse_rule(setup.annotations, "apartFrom");
  if (!with || !apart) return error_of(with ? apart : with);
  Neighbours neighbours;
  neighbours.books_ = &setup.books;
  neighbours.groups_ = &setup.shared.get<PlacementGroups>();
  neighbours.with_ = *std::move(with);
  neighbours.apart_ = *std::move(apart);
  return neighbours;
}

void Neighbours::add_inputs(std::vector<Input>& inputs) const {
  for (const std::optional<Rule>* rule : {&with_, &apart_}) {
    if (*rule && !(*rule)->label.empty()) inputs.push_back(label_input((*rule)->label));
  }
}

std::vector<Neighbours::Tie> Neighbours::ties_by(const Handle& handle,
                                                 const std::optional<Rule>& rule) const {
  std::vector<Tie> ties;
  if (!rule) return ties;
  const Key& own = handle.placement.meta.key;
  for (Key& peer : groups_->matching(handle.fleet, own.ns, rule->selector)) {
    if (peer != own) ties.push_back({std::move(peer), rule->label});
  }
  return ties;
}

std::vector<Neighbours::Tie> Neighbours::companions(const Handle& handle) const {
  return ties_by(handle, with_);
}

std::optional<Neighbours::Rule> Neighbours::aversion_of(const Placement& placement) const {
  if (!placement.annotations()["placement.berth/affinity"]) return std::nullopt;
  return parse_rule(books_->peer(placement.meta.key)->terms.annotations.root(), "apartFrom")
      .value_or(std::nullopt);
}

std::vector<Neighbours::Tie> Neighbours::rivals(const Handle& handle) const {
  std::vector<Tie> ties = ties_by(handle, apart_);
  // Those with an aversion are filed under a label that their selector needs, so few are looked at.
  static constexpr std::string_view kUnfiled = "*";
  const PlacementGroups::GroupOf needed_label = [&](const Placement& placement) {
    const std::optional<Rule> rule = aversion_of(placement);
    if (!rule) return std::string();
    const auto term = std::ranges::find_if(rule->selector, [](const Requirement& r) {
      return r.op == Requirement::Operator::kIn && r.values.size() == 1;
    });
    return term == rule->selector.end() ? std::string(kUnfiled) : term->text();
  };
  const Key& own = handle.placement.meta.key;
  const auto add_filed_under = [&](std::string_view group) {
    for (const Key& peer :
         groups_->members(handle.fleet, own.ns, "aversion", needed_label, group)) {
      if (peer == own) continue;
      const std::optional<Rule> rule = aversion_of(*handle.fleet.placements().at(peer));
      if (rule && matches(rule->selector, handle.placement.labels()))
        ties.push_back({peer, rule->label});
    }
  };
  add_filed_under(kUnfiled);
  for (const auto [key, value] : handle.placement.labels().fields())
    add_filed_under(fmt::format("{}={}", key, value.text()));
  return ties;
}

ClusterBits Neighbours::near(const Fleet& fleet, std::span<const Tie> ties,
                             const ClusterBits& among, Books::Leavers leavers) const {
  ClusterBits found;
  std::map<std::string_view, std::set<std::string_view>> values_by_label;
  for (const auto& [peer, label] : ties) {
    for (const ClusterId id : books_->clusters_of(fleet, peer, leavers)) {
      if (among.contains(id)) found.insert(id);
      if (const auto value = fleet.clusters().get(id)->label(label))
        values_by_label[label].insert(*value);
    }
  }
  for (const auto& [label, values] : values_by_label) {
    ClusterBits alike = among;
    fleet.clusters().keep_matching(
        Selector{{std::string(label), Requirement::Operator::kIn, {values.begin(), values.end()}}},
        alike);
    found |= alike;
  }
  return found;
}

}  // namespace berth
