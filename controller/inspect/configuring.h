#pragma once

#include "controller/inspect/hub_view.h"
#include "controller/inspect/what_if.h"

namespace berth {

// A view of just the ConfigMaps, which is quick to index.
HubView configuration_of(const HubView& hub);

// A berth-config that is tried must be sound, and be the one that would count. A remote asker may
// bring no extender into play that the configuration in force lacks.
Result<> check_tried_configuration(const HubView& hub, const WhatIf& trial, const Inquiry& inquiry);

}  // namespace berth
