#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/hash_map.h"
#include "kube/event_sink.h"

namespace berth::kube {

// One state of an Event object on the server.
struct EventWrite {
  Event event;
  std::string name;
  WallTime first_seen;
  WallTime last_seen;
  int count = 1;  // Over 1, it is a series, and the object should be there already.

  Request create(std::string_view controller, std::string_view instance) const;
  Request patch_series() const;
};

// Folds repeats into series, as client-go does. It does no I/O and reads no clock.
class EventLedger {
 public:
  // A first sighting and a second are written at once; the rest are only counted.
  std::optional<EventWrite> record(Event event, const Now& now);

  // Call it every minute. Writes a series every 30 minutes, and ends it after 6 idle ones.
  std::vector<EventWrite> sweep(SteadyTime now);

 private:
  struct Entry {
    EventWrite state;
    int written_count = 1;
    SteadyTime written_at;
    SteadyTime seen_at;
  };

  std::string new_name(std::string_view object, WallTime now);

  absl::flat_hash_map<size_t, std::unique_ptr<Entry>>
      entries_;  // By a hash of what makes a repeat.
  int64_t last_stamp_ = 0;
};

}  // namespace berth::kube
