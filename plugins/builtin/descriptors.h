#pragma once

#include "plugins/framework/registry.h"

// Every built-in plugin, in the order in which they run. Each has a file that defines its function.
#define BERTH_BUILTIN_PLUGINS(PLUGIN) \
  PLUGIN(priority_sort)               \
  PLUGIN(predicate)                   \
  PLUGIN(taint_toleration)            \
  PLUGIN(cluster_name)                \
  PLUGIN(placement_affinity)          \
  PLUGIN(extender)                    \
  PLUGIN(resource_fit)                \
  PLUGIN(preemption)                  \
  PLUGIN(balance)                     \
  PLUGIN(steady)                      \
  PLUGIN(allocatable_cpu)             \
  PLUGIN(allocatable_memory)          \
  PLUGIN(add_on)                      \
  PLUGIN(least_allocated)             \
  PLUGIN(most_allocated)              \
  PLUGIN(cluster_affinity)            \
  PLUGIN(stable_random)               \
  PLUGIN(spread)                      \
  PLUGIN(id_range)                    \
  PLUGIN(id_regex)                    \
  PLUGIN(gang)                        \
  PLUGIN(drain_tainted)               \
  PLUGIN(enforce_anti_affinity)       \
  PLUGIN(remove_failed)               \
  PLUGIN(remove_flapping)             \
  PLUGIN(decision_lifetime)           \
  PLUGIN(relieve_overloaded)          \
  PLUGIN(restore_spread)              \
  PLUGIN(separate_siblings)           \
  PLUGIN(consolidate)                 \
  PLUGIN(fail_back)

namespace berth::descriptors {

#define BERTH_DECLARE_PLUGIN(name) Descriptor name();
BERTH_BUILTIN_PLUGINS(BERTH_DECLARE_PLUGIN)
#undef BERTH_DECLARE_PLUGIN

}  // namespace berth::descriptors
