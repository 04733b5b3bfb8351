#include "controller/scheduler/outage.h"

namespace berth {

std::optional<WallTime> OutageRule::ends_at(const Fleet& fleet, WallTime now) const {
  const auto& since = fleet.clusters().unreachable_since();
  if (since.empty()) return std::nullopt;
  const auto all = static_cast<double>(fleet.clusters().live().count());
  size_t young = 0;
  for (auto moment = since.rbegin(); moment != since.rend() && moment->first + max_age > now;
       ++moment) {
    young += moment->second;
    if (young >= min_clusters && 100 * static_cast<double>(young) > min_percent * all)
      return moment->first + max_age;
  }
  return std::nullopt;
}

WallTime OutageRule::of_age_at(const Cluster& cluster) const {
  std::optional<WallTime> earliest;
  for (const Taint& taint : cluster.taints) {
    if (taint.type.key == kUnreachableTaint)
      earliest = std::min(earliest.value_or(kNever), taint.added + max_age);
  }
  return earliest.value_or(kZeroTime);
}

}  // namespace berth
