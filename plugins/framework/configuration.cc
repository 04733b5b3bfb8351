#include "plugins/framework/configuration.h"

#include <fnmatch.h>

namespace berth {

const Grant* Configuration::grant_for(std::string_view ns) const {
  const std::string name(ns);
  const auto found = std::ranges::find_if(grants, [&](const Grant& grant) {
    return fnmatch(grant.match.c_str(), name.c_str(), 0) == 0;
  });
  return found == grants.end() ? nullptr : &*found;
}

bool Configuration::has_plugin_for(unsigned points) const {
  for (const auto& [name, profile] : profiles) {
    for (const Profile::Entry& entry : profile.plugins) {
      if ((entry.descriptor->points & points) != 0) return true;
    }
  }
  return false;
}

Result<> Review::needs(std::string_view plugin) const {
  if (profile.find(plugin) == nullptr)
    return invalid("it needs the plugin {} in the same profile", plugin);
  return {};
}

Result<> Review::needs_sticky() const {
  if (!profile.sticky) return invalid("it needs `selection: Sticky` in its profile");
  return {};
}

Result<> Review::would_fight(std::string_view plugin, std::string_view why) const {
  for (const auto& [name, other] : configuration.profiles) {
    const Profile::Entry* entry = other.find(plugin);
    if (entry == nullptr) continue;
    if ((entry->descriptor->points & kStrategyPoints) != 0)
      return invalid("it would fight {} in the profile {}: {}", plugin, name, why);
    if (&other == &profile && entry->weight > 0)
      return invalid("it would fight {}, whose weight is positive: {}. Turn {} off", plugin, why,
                     plugin);
  }
  return {};
}

}  // namespace berth
