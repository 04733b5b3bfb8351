#include "plugins/framework/profile.h"

namespace berth {

Profile default_profile(const Registry& registry) {
  Profile profile{.name = "default"};
  for (const Descriptor& descriptor : registry.all()) {
    if (descriptor.enabled) profile.plugins.push_back({&descriptor, descriptor.weight});
  }
  return profile;
}

}  // namespace berth
