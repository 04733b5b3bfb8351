#pragma once

#include "controller/inspect/api.h"
#include "plugins/framework/registry.h"

namespace berth {

api::ListPluginsResponse list_plugins(const Registry& registry);

}  // namespace berth
