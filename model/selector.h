#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/json.h"

namespace berth {

// One term of a label or claim selector.
struct Requirement {
  enum class Operator { kIn, kNotIn, kExists, kDoesNotExist };

  std::string key;
  Operator op = Operator::kIn;
  std::vector<std::string> values;

  // `value` is what an object has for the key.
  bool admits(std::optional<std::string_view> value) const;
  // "env in (prod, stage)"
  std::string text() const;

  bool operator==(const Requirement&) const = default;
};

// Every term must hold, so an empty selector matches everything.
using Selector = std::vector<Requirement>;

// Reads matchLabels and matchExpressions. Errors start with `field`.
Result<Selector> parse_selector(Json selector, std::string_view field);

// `labels` is an object of strings.
bool matches(const Selector& selector, Json labels);

struct ClusterSelector {
  Selector labels;
  Selector claims;
};

// Reads labelSelector and claimSelector. Errors start with `field`.
Result<ClusterSelector> parse_cluster_selector(Json selector, std::string_view field);

}  // namespace berth
