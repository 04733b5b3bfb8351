#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>

#include "base/hash_map.h"
#include "base/time.h"
#include "model/kind.h"

namespace berth {

// Most pressing first.
enum class Lane {
  kFailover,  // It may have to give up a cluster that it holds.
  kDecide,
  kStatus,  // Its decisions are written.
};

// The placements that wait for the reconciler, each once. Within a lane the higher priority goes
// first, and within a priority namespaces take turns.
class WorkQueue {
 public:
  // Among those of its namespace. Work that is begun goes first, so that little is half done.
  enum class Place { kLast, kFirst };

  // Moves it up if it is in a less pressing lane.
  void push(const Key& key, Lane lane, SteadyTime now, int32_t priority = 0,
            Place place = Place::kLast);
  void erase(const Key& key);
  // The lane must not be empty.
  Key pop(Lane lane);

  bool empty(Lane lane) const { return lanes_[static_cast<size_t>(lane)].empty(); }
  size_t size() const { return tickets_.size(); }
  // Takes time in proportion to size().
  std::optional<SteadyTime> oldest() const;

 private:
  struct Ticket {
    Lane lane;
    int32_t priority;
    SteadyTime since;
  };
  // A name stays in its old lane when it moves up, and is passed over there.
  struct Turns {
    size_t size = 0;
    std::deque<std::string> namespaces;
    StringMap<std::deque<std::string>> names;
  };

  std::array<std::map<int32_t, Turns, std::greater<>>, 3> lanes_;
  absl::flat_hash_map<Key, Ticket> tickets_;
};

}  // namespace berth
