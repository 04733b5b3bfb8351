#pragma once

#include "plugins/framework/registry.h"

// Every built-in plugin, in the order in which they run. Each has a file that defines its function.
#define BERTH_BUILTIN_PLUGINS(PLUGIN) \
  PLUGIN(predicate)                   \
  PLUGIN(taint_toleration)            \
  PLUGIN(balance)                     \
  PLUGIN(steady)                      \
  PLUGIN(allocatable_cpu)             \
  PLUGIN(allocatable_memory)          \
  PLUGIN(add_on)                      \
  PLUGIN(spread)

namespace berth::descriptors {

#define BERTH_DECLARE_PLUGIN(name) Descriptor name();
BERTH_BUILTIN_PLUGINS(BERTH_DECLARE_PLUGIN)
#undef BERTH_DECLARE_PLUGIN

}  // namespace berth::descriptors
