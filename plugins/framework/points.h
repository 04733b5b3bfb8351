#pragma once

#include <string_view>
#include <vector>

namespace berth {

// The extension points, as bits, in the order in which they come.
enum Point : unsigned {
  kQueueSortPoint = 1U << 0,
  kPreFilterPoint = 1U << 1,
  kFilterPoint = 1U << 2,
  kPostFilterPoint = 1U << 3,
  kPreScorePoint = 1U << 4,
  kScorePoint = 1U << 5,
  kNormalizePoint = 1U << 6,
  kSelectPoint = 1U << 7,
  kReservePoint = 1U << 8,
  kPermitPoint = 1U << 9,
  kPreBindPoint = 1U << 10,
  kDeschedulePoint = 1U << 11,
  kBalancePoint = 1U << 12,
};

inline constexpr unsigned kScoringPoints = kPreScorePoint | kScorePoint | kNormalizePoint;
inline constexpr unsigned kWeightedPoints = kScorePoint | kSelectPoint;
inline constexpr unsigned kStrategyPoints = kDeschedulePoint | kBalancePoint;
// Their plugins count on held clusters staying where they are.
inline constexpr unsigned kStickyPoints =
    kPostFilterPoint | kPermitPoint | kPreBindPoint | kStrategyPoints;

inline std::vector<std::string_view> point_names(unsigned points) {
  constexpr std::string_view kNames[] = {
      "QueueSort", "PreFilter", "Filter", "PostFilter", "PreScore",   "Score",  "Normalize",
      "Select",    "Reserve",   "Permit", "PreBind",    "Deschedule", "Balance"};
  std::vector<std::string_view> names;
  for (size_t bit = 0; bit < std::size(kNames); ++bit) {
    if ((points >> bit & 1U) != 0) names.push_back(kNames[bit]);
  }
  return names;
}

}  // namespace berth
