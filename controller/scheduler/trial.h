#pragma once

#include "plugins/framework/books.h"

namespace berth {

// The claims as bookings, but for those of clusters that are gone.
inline std::vector<Booking> bookings_of(const Fleet& fleet, std::span<const Claim> claims) {
  std::vector<Booking> bookings;
  for (const Claim& claim : claims) {
    if (const std::optional<ClusterId> id = fleet.ids().find(claim.cluster))
      bookings.push_back({*id, claim.note});
  }
  return bookings;
}

// Books things in the ledger for as long as it lives, to find out whether they all fit together.
class Trial {
 public:
  explicit Trial(Ledger& ledger) : ledger_(ledger) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    for (auto key = booked_.rbegin(); key != booked_.rend(); ++key)
      ledger_.set(*key, Ledger::kTried, {});
  }

  bool empty() const { return booked_.empty(); }
  void book(const Key& placement, std::vector<Booking> bookings) {
    booked_.push_back(placement);
    ledger_.set(placement, Ledger::kTried, std::move(bookings));
  }

 private:
  Ledger& ledger_;
  std::vector<Key> booked_;
};

}  // namespace berth
