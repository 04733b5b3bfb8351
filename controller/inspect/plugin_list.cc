#include "controller/inspect/plugin_list.h"

#include <absl/strings/str_join.h>

#include "base/yaml.h"
#include "plugins/framework/profile.h"

namespace berth {
namespace {

using PluginFields = google::protobuf::RepeatedPtrField<api::ListPluginsResponse::Field>;

std::string type_in_words(Json schema) {
  if (schema["$ref"]) return schema["$ref"].string();
  if (schema["items"]) return "list of " + type_in_words(schema["items"]);
  if (schema["additionalProperties"])
    return "map of " + type_in_words(schema["additionalProperties"]);
  std::vector<std::string> choices;
  for (const Json choice : schema["enum"].items()) choices.push_back(choice.string());
  return choices.empty() ? std::string(schema["type"].text("string"))
                         : absl::StrJoin(choices, " or ");
}

// Only the leaves of nested objects are listed.
void add_plugin_fields(Json properties, const std::string& prefix, PluginFields& out) {
  for (const auto [name, schema] : properties.fields()) {
    const std::string path = prefix + std::string(name);
    if (schema["properties"]) {
      add_plugin_fields(schema["properties"], path + ".", out);
      continue;
    }
    api::ListPluginsResponse::Field& field = *out.Add();
    field.set_name(path);
    field.set_type(type_in_words(schema));
    if (schema["default"]) field.set_default_value(to_json(schema["default"]));
  }
}

}  // namespace

api::ListPluginsResponse list_plugins(const Registry& registry) {
  api::ListPluginsResponse response;
  for (const Descriptor& descriptor : registry.all()) {
    api::ListPluginsResponse::Plugin& plugin = *response.add_plugins();
    plugin.set_name(std::string(descriptor.name));
    plugin.set_description(std::string(descriptor.description));
    for (const std::string_view point : point_names(descriptor.points))
      plugin.add_points(std::string(point));
    plugin.set_enabled(descriptor.enabled);
    plugin.set_weight(descriptor.weight);
    add_plugin_fields(config_fields_of(descriptor).root(), "", *plugin.mutable_config());
    add_plugin_fields(constant_yaml(descriptor.annotation_schema).root(), "",
                      *plugin.mutable_annotations());
  }
  return response;
}

}  // namespace berth
