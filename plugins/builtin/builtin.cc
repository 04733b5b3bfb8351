#include "plugins/builtin/builtin.h"

#include "plugins/builtin/descriptors.h"

namespace berth {

const Registry& builtin_registry() {
  static const Registry registry = [] {
#define BERTH_DESCRIBE_PLUGIN(name) descriptors::name(),
    return Registry::of({BERTH_BUILTIN_PLUGINS(BERTH_DESCRIBE_PLUGIN)}).value();
#undef BERTH_DESCRIBE_PLUGIN
  }();
  return registry;
}

}  // namespace berth
