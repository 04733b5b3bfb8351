#include "plugins/framework/profile.h"

#include "base/yaml.h"

namespace berth {

const Profile::Entry* Profile::find(std::string_view plugin) const {
  const auto found = std::ranges::find(plugins, plugin, &Entry::name);
  return found == plugins.end() ? nullptr : &*found;
}

Profile default_profile(const Registry& registry) {
  Profile profile{.name = std::string(kDefaultProfile)};
  const JsonDocument nothing = constant_yaml("{}");
  for (const Descriptor& descriptor : registry.all()) {
    if (!descriptor.enabled) continue;
    profile.plugins.push_back(
        {&descriptor, std::string(descriptor.name), descriptor.weight,
         config_schema_of(descriptor).conform(nothing.root()).value_or(nothing)});
  }
  return profile;
}

JsonDocument config_fields_of(const Descriptor& descriptor) {
  constexpr std::string_view kOfEveryStrategy = R"(
namespaces:
  type: object
  properties:
    include: &names {type: array, items: {type: string, format: dns-label}}
    exclude: *names
labelSelector: {$ref: labelSelector}
)";
  JsonDocument fields = constant_yaml(descriptor.config_schema);
  if ((descriptor.points & kStrategyPoints) != 0)
    fields = merge_patch(fields.root(), constant_yaml(kOfEveryStrategy).root());
  return fields;
}

}  // namespace berth
