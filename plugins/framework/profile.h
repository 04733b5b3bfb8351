#pragma once

#include <string>
#include <vector>

#include "plugins/framework/registry.h"

namespace berth {

// The plugins that a placement may use, and how they are set.
struct Profile {
  struct Entry {
    const Descriptor* descriptor = nullptr;
    int weight = 0;
    JsonDocument config;
  };

  std::string name;
  std::vector<Entry> plugins;  // In the registry's order.
};

// OCM's behaviour. The registry must outlive it.
Profile default_profile(const Registry& registry);

}  // namespace berth
