#pragma once

#include "plugins/framework/registry.h"

namespace berth {

// The whole of the program `berth`, with these plugins. Returns its exit status.
int berth_main(int argc, const char* const* argv, const Registry& registry);

}  // namespace berth
