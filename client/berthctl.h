#pragma once

#include "plugins/framework/registry.h"

namespace berth {

// The whole of berthctl. A custom program calls it from main() with plugins of its own.
int berthctl_main(int argc, const char* const* argv, const Registry& registry);

}  // namespace berth
