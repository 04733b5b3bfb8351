#pragma once

#include "plugins/framework/registry.h"

// Berth's plugins, and LowCarbon.
const berth::Registry& green_registry();
