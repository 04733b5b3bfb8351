#pragma once

#include "controller/inspect/sight.h"

// What a configured profile adds to a placement and to its decisions, as messages.
namespace berth {

// Does nothing unless the profile is configured.
void describe_profile(const Terms& terms, api::PlacementState& state);
api::Booking to_message(const Note& note);
api::Claim to_message(const Claim& claim, const Sight& sight);

}  // namespace berth
