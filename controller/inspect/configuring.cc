#include "controller/inspect/configuring.h"

namespace berth {

HubView configuration_of(const HubView& hub) {
  std::vector<Object> maps;
  std::ranges::copy_if(hub.objects(), std::back_inserter(maps),
                       [](const Object& object) { return kind_of(object) == Kind::kConfigMap; });
  return {hub.registry(), hub.options(), std::move(maps)};
}

}  // namespace berth
