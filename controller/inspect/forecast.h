#pragma once

#include "controller/inspect/hub_view.h"
#include "controller/inspect/what_if.h"

// What the controller would do, found by running it on a copy of the hub.
namespace berth {

// An asker who is not fleet-wide may edit only placements, and is told only about those.
Result<api::Forecast> simulate(HubView& hub, const WhatIf& trial, const Inquiry& inquiry);

// Only for a fleet-wide asker.
Result<api::Forecast> diff(HubView& hub, const api::DiffRequest& request, const Inquiry& inquiry);

}  // namespace berth
