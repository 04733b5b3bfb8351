#include "model/selector.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>

#include "base/names.h"
#include "base/text.h"

namespace berth {
namespace {

using Operator = Requirement::Operator;

constexpr std::array<std::string_view, 4> kOperatorNames = {"In", "NotIn", "Exists",
                                                            "DoesNotExist"};

Result<Requirement> checked(Requirement term) {
  if (!is_qualified_name(term.key)) {
    return invalid("the key {} must be {}", quote(term.key), kQualifiedNameRule);
  }
  const bool takes_values = term.op == Operator::kIn || term.op == Operator::kNotIn;
  if (takes_values == term.values.empty()) {
    return invalid("{} {}", kOperatorNames[static_cast<size_t>(term.op)],
                   takes_values ? "needs at least one value" : "takes no values");
  }
  for (const std::string& value : term.values) {
    if (!is_label_value(value)) {
      return invalid("the value {} must be {}", quote(value), kLabelValueRule);
    }
  }
  return term;
}

Result<Requirement> parse_requirement(Json expression) {
  const std::string_view name = expression["operator"].text();
  const auto* const known = std::ranges::find(kOperatorNames, name);
  if (known == kOperatorNames.end()) {
    return invalid("the operator {} is not In, NotIn, Exists or DoesNotExist{}", quote(name),
                   did_you_mean(name, kOperatorNames));
  }
  Requirement term{expression["key"].string(),
                   static_cast<Operator>(known - kOperatorNames.begin())};
  for (const Json value : expression["values"].items()) term.values.push_back(value.string());
  return checked(std::move(term));
}

}  // namespace

bool Requirement::admits(std::optional<std::string_view> value) const {
  const bool found = value && (values.empty() || std::ranges::find(values, *value) != values.end());
  return found == (op == Operator::kIn || op == Operator::kExists);
}

std::string Requirement::text() const {
  if (values.empty()) return op == Operator::kExists ? key : "!" + key;
  if (values.size() == 1) return key + (op == Operator::kIn ? "=" : "!=") + values[0];
  return fmt::format("{} {} ({})", key, op == Operator::kIn ? "in" : "notin",
                     absl::StrJoin(values, ", "));
}

Result<Selector> parse_selector(Json selector, std::string_view field) {
  Selector terms;
  for (const auto [key, value] : selector["matchLabels"].fields()) {
    Result<Requirement> term = checked({std::string(key), Operator::kIn, {value.string()}});
    if (!term) return invalid("{}.matchLabels: {}", field, term.error().message);
    terms.push_back(*std::move(term));
  }
  size_t index = 0;
  for (const Json expression : selector["matchExpressions"].items()) {
    Result<Requirement> term = parse_requirement(expression);
    if (!term) return invalid("{}.matchExpressions[{}]: {}", field, index, term.error().message);
    terms.push_back(*std::move(term));
    ++index;
  }
  return terms;
}

bool matches(const Selector& selector, Json labels) {
  return std::ranges::all_of(selector, [&](const Requirement& term) {
    const Json value = labels[term.key];
    return term.admits(value ? std::optional(value.text()) : std::nullopt);
  });
}

Result<ClusterSelector> parse_cluster_selector(Json selector, std::string_view field) {
  Result<Selector> labels = parse_selector(selector["labelSelector"], "labelSelector");
  Result<Selector> claims = parse_selector(selector["claimSelector"], "claimSelector");
  if (!labels || !claims)
    return invalid("{}.{}", field, (labels ? claims : labels).error().message);
  return ClusterSelector{*std::move(labels), *std::move(claims)};
}

}  // namespace berth
