#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/fleet/decision_index.h"
#include "plugins/framework/amounts.h"

namespace berth {

// What a decision's `reason` says under a configured profile, as words of the form key=value:
//   since=2027-01-01T12:00:00Z id=64512 pool=asn booked=cpu:8,memory:32Gi
struct Note {
  std::optional<WallTime> since;
  std::optional<int64_t> id;
  std::string pool;  // Where the ID is from; empty for the placement's own range.
  Amounts booked;
  std::string others;  // Words with other keys, from a custom plugin or a later Berth.

  static bool is_note(std::string_view reason) { return reason.starts_with("since="); }
  // Any other text is an empty note, and a value that cannot be read is left out.
  static Note parse(std::string_view reason);
  std::string text() const;

  bool operator==(const Note&) const = default;
};

// A decision and its note.
struct Booking {
  ClusterId cluster = 0;
  Note note;
};

// One for each entry of each page, so a cluster that is between two pages has two.
std::vector<Booking> bookings_in(const Holding& holding);

}  // namespace berth
