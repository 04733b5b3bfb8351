#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/json.h"
#include "base/time.h"

namespace berth {

inline constexpr std::string_view kUnreachableTaint =
    "cluster.open-cluster-management.io/unreachable";
inline constexpr std::string_view kUnavailableTaint =
    "cluster.open-cluster-management.io/unavailable";

enum class TaintEffect { kNoSelect, kPreferNoSelect, kNoSelectIfNew };

std::string_view name_of(TaintEffect effect);
std::optional<TaintEffect> parse_taint_effect(std::string_view name);

// A taint without its time. Thousands of clusters share a few of these.
struct TaintType {
  std::string key;
  std::string value;
  TaintEffect effect = TaintEffect::kNoSelect;

  // "key" or "key=value"
  std::string text() const { return value.empty() ? key : key + "=" + value; }

  auto operator<=>(const TaintType&) const = default;
};

struct Taint {
  TaintType type;
  WallTime added = kZeroTime;

  bool operator==(const Taint&) const = default;
};

struct Toleration {
  enum class Operator { kEqual, kExists, kUnknown };  // As in OCM, an unknown one matches nothing.

  std::string key;
  Operator op = Operator::kEqual;
  std::string value;
  std::optional<TaintEffect> effect;
  std::optional<int64_t> seconds;

  bool matches(const TaintType& taint) const;
};

Result<std::vector<Toleration>> parse_tolerations(Json tolerations);

// For how many seconds after it is added such a taint is tolerated: INT64_MAX for ever, and
// nothing if no toleration matches.
std::optional<int64_t> tolerated_seconds(std::span<const Toleration> tolerations,
                                         const TaintType& taint);

}  // namespace berth
