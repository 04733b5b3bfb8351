#pragma once

#include <string>
#include <vector>

#include "plugins/framework/field_schemas.h"
#include "plugins/framework/registry.h"

namespace berth {

inline constexpr std::string_view kDefaultProfile = "default";

// The plugins that a placement may use, and how they are set.
struct Profile {
  struct Entry {
    const Descriptor* descriptor = nullptr;
    std::string name;  // The descriptor's, but for an extender.
    int weight = 0;
    JsonDocument config;  // With its defaults.
    // The placements that a strategy serves.
    std::function<bool(const Placement&)> serves = {};
  };

  std::string name;
  bool configured = false;  // Its decisions carry notes, and are in the ledger.
  bool sticky = false;
  std::vector<Entry> plugins;  // In the registry's order.

  // Null if the plugin is off.
  const Entry* find(std::string_view plugin) const;
};

// OCM's behaviour. The registry must outlive it.
Profile default_profile(const Registry& registry);

// Of the plugin's config, with those that every strategy has.
JsonDocument config_fields_of(const Descriptor& descriptor);
inline Schema config_schema_of(const Descriptor& descriptor) {
  return schema_of_fields(config_fields_of(descriptor).root());
}

}  // namespace berth
