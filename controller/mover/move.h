#pragma once

#include <string>

#include "model/kind.h"

namespace berth {

// Why a proposed move is not made.
enum class Obstacle { kNone, kPaused, kProtected, kUnderWay, kBudget, kNoRoom };

inline constexpr std::array<std::string_view, 6> kObstacleNames = {
    "none", "paused", "protected", "under way", "budget", "no room"};

constexpr std::string_view name_of(Obstacle obstacle) {
  return kObstacleNames[static_cast<size_t>(obstacle)];
}

// What a strategy proposed, and what the mover made of it.
struct Move {
  Key placement;
  std::string from;
  std::string to;  // Empty if there is an obstacle.
  std::string strategy;
  std::string reason;
  Obstacle obstacle = Obstacle::kNone;
  std::string detail;  // Of the obstacle.
};

}  // namespace berth
