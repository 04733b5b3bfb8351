#pragma once

#include "controller/inspect/hub_view.h"

namespace berth {

// A view of just the ConfigMaps, which is quick to index.
HubView configuration_of(const HubView& hub);

}  // namespace berth
