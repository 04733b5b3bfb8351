#include "controller/inspect/bookings.h"

namespace berth {

void describe_profile(const Terms& terms, api::PlacementState& state) {
  if (!terms.profile->configured || !terms.chosen) return;
  api::Profile& profile = *state.mutable_profile();
  profile.set_name(terms.profile->name);
  profile.set_selection(terms.profile->sticky ? "Sticky" : "Continuous");
  if (!terms.sound) return;
  profile.set_priority_class(terms.annotations["priority-class"].string());
  profile.set_priority(terms.priority.value);
}

api::Booking to_message(const Note& note) {
  api::Booking booking;
  if (note.since) booking.set_since(format_time(*note.since));
  if (note.id) booking.set_id(*note.id);
  booking.set_pool(note.pool);
  booking.set_booked(note.booked.text());
  return booking;
}

api::Claim to_message(const Claim& claim, const Sight& sight) {
  api::Claim message;
  if (sight.sees(claim.cluster)) message.set_cluster(claim.cluster);
  *message.mutable_booking() = to_message(claim.note);
  if (claim.until != kNever) message.set_until(format_time(claim.until));
  for (const Key& victim : claim.victims) {
    if (sight.sees_placement(victim)) message.add_victims(victim.text());
  }
  message.set_hidden_victims(static_cast<int32_t>(claim.victims.size()) - message.victims_size());
  message.set_strategy(claim.strategy);
  if (sight.sees(claim.cluster) && sight.sees(claim.replaces)) {
    message.set_replaces(claim.replaces);
    message.set_reason(claim.reason);
  }
  return message;
}

}  // namespace berth
