#include "model/taint.h"

#include <algorithm>
#include <array>

namespace berth {
namespace {

constexpr std::array<std::string_view, 3> kEffectNames = {"NoSelect", "PreferNoSelect",
                                                          "NoSelectIfNew"};

}  // namespace

std::string_view name_of(TaintEffect effect) { return kEffectNames[static_cast<size_t>(effect)]; }

std::optional<TaintEffect> parse_taint_effect(std::string_view name) {
  const auto* const known = std::ranges::find(kEffectNames, name);
  if (known == kEffectNames.end()) return std::nullopt;
  return static_cast<TaintEffect>(known - kEffectNames.begin());
}

bool Toleration::matches(const TaintType& taint) const {
  if (effect && *effect != taint.effect) return false;
  if (!key.empty() && key != taint.key) return false;
  return op == Operator::kExists || (op == Operator::kEqual && value == taint.value);
}

Result<std::vector<Toleration>> parse_tolerations(Json tolerations) {
  using enum Toleration::Operator;
  std::vector<Toleration> parsed;
  for (const Json item : tolerations.items()) {
    const std::string_view op = item["operator"].text();
    const Json seconds = item["tolerationSeconds"];
    Toleration toleration{.key = item["key"].string(),
                          .op = op == "Exists"                ? kExists
                                : op == "Equal" || op.empty() ? kEqual
                                                              : kUnknown,
                          .value = item["value"].string(),
                          .effect = parse_taint_effect(item["effect"].text()),
                          .seconds = seconds ? std::optional(seconds.integer()) : std::nullopt};
    if (toleration.key.empty() && toleration.op != kExists) {
      return invalid("spec.tolerations[{}]: without a key, the operator must be Exists",
                     parsed.size());
    }
    if (toleration.op == kExists && !toleration.value.empty()) {
      return invalid("spec.tolerations[{}]: the operator Exists takes no value", parsed.size());
    }
    parsed.push_back(std::move(toleration));
  }
  return parsed;
}

std::optional<int64_t> tolerated_seconds(std::span<const Toleration> tolerations,
                                         const TaintType& taint) {
  // When one toleration runs out the next that matches takes over, so the longest decides.
  std::optional<int64_t> longest;
  for (const Toleration& toleration : tolerations) {
    if (toleration.matches(taint)) {
      longest = std::max(longest.value_or(INT64_MIN), toleration.seconds.value_or(INT64_MAX));
    }
  }
  return longest;
}

}  // namespace berth
