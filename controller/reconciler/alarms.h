#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <optional>

namespace berth {

// At most one time for each name.
template <typename Name, typename Time>
class Alarms {
 public:
  // Time::max() clears it.
  void set(const Name& name, Time time) {
    if (const auto old = times_.find(name); old != times_.end()) {
      if (old->second == time) return;
      ordered_.erase({old->second, name});
      times_.erase(old);
    }
    if (time == Time::max()) return;
    times_.emplace(name, time);
    ordered_.emplace(time, name);
  }
  void clear(const Name& name) { set(name, Time::max()); }
  void no_later_than(const Name& name, Time time) {
    if (const auto old = times_.find(name); old == times_.end() || time < old->second)
      set(name, time);
  }

  Time next() const { return ordered_.empty() ? Time::max() : ordered_.begin()->first; }
  std::optional<Name> pop_due(Time now) {
    if (next() > now) return std::nullopt;
    Name name = ordered_.begin()->second;
    clear(name);
    return name;
  }

 private:
  absl::flat_hash_map<Name, Time> times_;
  absl::btree_set<std::pair<Time, Name>> ordered_;
};

}  // namespace berth
