#pragma once

#include "plugins/framework/registry.h"

namespace berth {

// The plugins that come with Berth. A custom program adds its own to a copy.
const Registry& builtin_registry();

}  // namespace berth
