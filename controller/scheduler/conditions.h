#pragma once

#include "controller/scheduler/plan.h"

namespace berth {

// OCM's two, which are always there.
inline constexpr std::string_view kMisconfiguredCondition = "PlacementMisconfigured";
inline constexpr std::string_view kSatisfiedCondition = "PlacementSatisfied";
// Berth's own, which are there only while they are true.
inline constexpr std::string_view kHeldCondition = "PlacementHeld";
inline constexpr std::string_view kWithheldCondition = "RemovalsWithheld";
inline constexpr std::string_view kSpreadCondition = "SpreadViolated";
inline constexpr std::string_view kClashCondition = "DecisionsClash";
inline constexpr std::string_view kReservationCondition = "ReservationPending";

// The placement's conditions once the plan is carried out. Other writers' conditions are kept.
std::vector<Condition> conditions_for(const Plan& plan, const Handle& handle);

// Whether the spec has been edited since Berth last wrote the status.
bool was_edited(const Placement& placement);

// Whether two statuses differ in nothing but PlacementSatisfied's message.
bool differ_only_in_cause(PlacementStatus a, const PlacementStatus& b);

}  // namespace berth
