#include "plugins/framework/profile_reader.h"

#include <fmt/format.h>

#include "base/text.h"
#include "base/yaml.h"

namespace berth {
namespace {

constexpr std::string_view kProfileFields = R"(
selection: {type: string, enum: [Continuous, Sticky], default: Continuous}
plugins: {type: object, additionalProperties: {}}
extenders: {type: array, maxItems: 16, items: {}, x-kubernetes-list-map-keys: [name]}
)";

constexpr std::string_view kEntryFields = R"(
enable: {type: boolean, default: true}
weight: {type: integer, minimum: -100, maximum: 100}
points: {type: array, items: {type: string}}
config: {}
)";

using ReadEntry = tl::expected<Profile::Entry, FieldError>;

tl::unexpected<FieldError> wrong(Json at, std::string field, std::string problem) {
  return tl::unexpected(FieldError{std::move(field), std::move(problem), at});
}

// A key with nothing after it counts as an empty object.
tl::expected<JsonDocument, FieldError> conform_at(const Schema& schema, Json value, Json parent) {
  static const JsonDocument nothing = constant_yaml("{}");
  auto result = schema.conform(value ? value : nothing.root());
  if (!result && !value) result.error().at = parent;
  return result;
}

Result<std::function<bool(const Placement&)>> strategy_scope(Json config) {
  Result<Selector> selector = parse_selector(config["labelSelector"], "labelSelector");
  if (!selector) return error_of(selector);
  const Json namespaces = config["namespaces"];
  if (namespaces["include"] && namespaces["exclude"])
    return invalid("namespaces: give include or exclude, and not both");
  const bool includes = static_cast<bool>(namespaces["include"]);
  StringSet named;
  for (const Json name : namespaces[includes ? "include" : "exclude"].items())
    named.insert(name.string());
  return [includes, named, labels = *std::move(selector)](const Placement& placement) {
    return named.contains(placement.meta.key.ns) == includes && matches(labels, placement.labels());
  };
}

Checked check_points(const Descriptor& descriptor, Json listed) {
  const std::vector<std::string_view> served = point_names(descriptor.points);
  for (const Json point : listed["points"].items()) {
    if (std::ranges::find(served, point.text()) != served.end()) continue;
    return wrong(point, "points",
                 fmt::format("{} does not serve {}; it serves {}", descriptor.name,
                             quote(point.text()), fmt::join(served, ", ")));
  }
  if (listed["weight"] && (descriptor.points & kWeightedPoints) == 0) {
    return wrong(
        listed["weight"], "weight",
        fmt::format("{} gives no score; it serves {}", descriptor.name, fmt::join(served, ", ")));
  }
  return {};
}

ReadEntry read_plugin(const Descriptor& descriptor, Json listed) {
  static const Schema schema = schema_of_fields(constant_yaml(kEntryFields).root());
  if (const auto fields = conform_at(schema, listed, listed); !fields) return error_of(fields);
  if (const Checked points = check_points(descriptor, listed); !points) return error_of(points);
  auto config = conform_at(config_schema_of(descriptor), listed["config"], listed);
  if (!config) return within("config", config.error());

  // To list a prioritizer is to want it heard, even one that OCM leaves at 0.
  const bool unheard = descriptor.weight == 0 && (descriptor.points & kScorePoint) != 0 &&
                       descriptor.name != kAddOnPlugin;
  Profile::Entry entry{&descriptor, std::string(descriptor.name),
                       static_cast<int>(listed["weight"].integer(unheard ? 1 : descriptor.weight)),
                       *std::move(config)};
  if ((descriptor.points & kStrategyPoints) != 0) {
    auto scope = strategy_scope(entry.config.root());
    if (!scope) return wrong(listed["config"], "config", scope.error().message);
    entry.serves = *std::move(scope);
  }
  return entry;
}

ReadEntry read_extender(const Descriptor& descriptor, Json listed) {
  auto config = conform_at(config_schema_of(descriptor), listed, listed);
  if (!config) return error_of(config);
  if (!(*config)["name"]) return wrong(listed, "name", "is required");
  return Profile::Entry{
      &descriptor, fmt::format("{}/{}", kExtenderPlugin, (*config)["name"].text()),
      static_cast<int>((*config)["prioritize"].boolean() ? (*config)["weight"].integer() : 0),
      *std::move(config)};
}

Checked add_plugins(Json source, const Registry& registry, Profile& profile) {
  for (const auto [name, listed] : source["plugins"].fields()) {
    const std::string field = "plugins." + printable(shorten(name, 64));
    const Descriptor* descriptor = registry.find(name);
    if (descriptor == nullptr)
      return wrong(listed, field, "unknown plugin" + did_you_mean(name, registry.names()));
    if (name == kExtenderPlugin) return wrong(listed, field, "list extenders under `extenders`");
    ReadEntry entry = read_plugin(*descriptor, listed);
    if (!entry) return within(field, entry.error());
    std::erase_if(profile.plugins,
                  [&](const Profile::Entry& old) { return old.descriptor == descriptor; });
    if (listed["enable"].boolean(true)) profile.plugins.push_back(*std::move(entry));
  }
  size_t index = 0;
  for (const Json listed : source["extenders"].items()) {
    const Descriptor* descriptor = registry.find(kExtenderPlugin);
    if (descriptor == nullptr)
      return wrong(listed, "extenders", "this program was built without extenders");
    ReadEntry entry = read_extender(*descriptor, listed);
    if (!entry) return within(fmt::format("extenders[{}]", index), entry.error());
    profile.plugins.push_back(*std::move(entry));
    ++index;
  }
  std::ranges::stable_sort(profile.plugins, {}, &Profile::Entry::descriptor);
  return {};
}

}  // namespace

tl::unexpected<FieldError> within(std::string_view step, FieldError error) {
  const bool needs_dot = !error.field.empty() && error.field[0] != '[';
  error.field = fmt::format("{}{}{}", step, needs_dot ? "." : "", error.field);
  return tl::unexpected(std::move(error));
}

tl::expected<Profile, FieldError> read_profile(std::string_view name, Json source,
                                               const Registry& registry) {
  static const Schema schema = schema_of_fields(constant_yaml(kProfileFields).root());
  if (const auto fields = conform_at(schema, source, source); !fields) return error_of(fields);
  Profile profile = default_profile(registry);
  profile.name = name;
  profile.configured = true;
  profile.sticky = source["selection"].text() == "Sticky";
  if (const Checked added = add_plugins(source, registry, profile); !added) return error_of(added);
  return profile;
}

Checked review_profile(const Profile& profile, Json source, const Configuration& configuration) {
  size_t extenders = 0;
  for (const Profile::Entry& entry : profile.plugins) {
    const Descriptor& descriptor = *entry.descriptor;
    const Review review{entry.config.root(), profile, configuration};
    Result<> sound = (descriptor.points & kStickyPoints) != 0 ? review.needs_sticky() : Result<>();
    if (sound && descriptor.validate) sound = descriptor.validate(review);
    const bool is_extender = descriptor.name == kExtenderPlugin;
    if (!sound) {
      const Json listed =
          is_extender ? source["extenders"].item(extenders) : source["plugins"][entry.name];
      return wrong(listed.type() == Json::Type::kMissing ? source : listed,
                   is_extender ? fmt::format("extenders[{}]", extenders) : "plugins." + entry.name,
                   sound.error().message);
    }
    extenders += is_extender ? 1 : 0;
  }
  return {};
}

void write_profile(const Profile& profile, const Registry& registry, JsonBuilder& out) {
  const auto write_plugin = [&](const Descriptor& descriptor) {
    const Profile::Entry* entry = profile.find(descriptor.name);
    if (entry == nullptr && !descriptor.enabled) return;
    out.key(descriptor.name).object([&] {
      if (entry == nullptr) return out.field("enable", false);
      if ((descriptor.points & kWeightedPoints) != 0) out.field("weight", entry->weight);
      if (entry->config.root().size() > 0) out.field("config", entry->config.root());
    });
  };
  out.object([&] {
    out.field("selection", std::string_view(profile.sticky ? "Sticky" : "Continuous"));
    out.key("plugins").object([&] { std::ranges::for_each(registry.all(), write_plugin); });
    out.key("extenders").list([&] {
      for (const Profile::Entry& entry : profile.plugins) {
        if (entry.descriptor->name == kExtenderPlugin) out.value(entry.config.root());
      }
    });
  });
}

}  // namespace berth
