#include "controller/inspect/configuring.h"

#include "base/text.h"

namespace berth {
namespace {

std::vector<Json> extenders_in(const Configuration& configuration) {
  std::vector<Json> extenders;
  for (const auto& [name, profile] : configuration.profiles) {
    for (const Profile::Entry& entry : profile.plugins) {
      if (entry.descriptor->name == kExtenderPlugin) extenders.push_back(entry.config.root());
    }
  }
  return extenders;
}

// With the same credentials too, since `tls` names files.
bool dial_alike(Json a, Json b) {
  return std::ranges::all_of(std::array{"address", "plaintext", "tls"}, [&](const char* field) {
    return a[field] && b[field] ? a[field] == b[field] : !a[field] && !b[field];
  });
}

// The configuration that the map could put in force. A journal has the last good one.
std::string configuration_text_in(const ConfigMap& map) {
  if (map.meta.key.name != kJournalName) return map.data()[Configuration::kDataKey].string();
  return Journal::decode(map.data()[Journal::kDataKey].text()).value_or(Journal()).configuration;
}

Result<> check_extenders(const ConfigMap& map, std::span<const Json> live,
                         const Registry& registry) {
  const Result<Configuration> parsed =
      Configuration::parse(configuration_text_in(map), "", registry);
  if (!parsed) return {};
  for (const Json extender : extenders_in(*parsed)) {
    if (std::ranges::any_of(live, [&](Json known) { return dial_alike(known, extender); }))
      continue;
    return failure(Error::Kind::kForbidden,
                   "ConfigMap {}: the configuration in force has no extender with the address and "
                   "TLS settings of {}, so Berth will not call it; try it without --server",
                   map.meta.key.text(), quote(extender["name"].text()));
  }
  return {};
}

// Any of the maps might come into force on the way, as others are edited or deleted.
Result<> check_all_extenders(HubView& live, std::span<const Object> applied) {
  const std::vector<Json> known = extenders_in(live.scheduler().configurator().configuration());
  for (const std::span<const Object> objects : {applied, std::span(live.objects())}) {
    for (const Object& object : objects) {
      const auto* map = std::get_if<Ptr<ConfigMap>>(&object);
      if (map == nullptr) continue;
      if (Result<> allowed = check_extenders(**map, known, live.registry()); !allowed)
        return allowed;
    }
  }
  return {};
}

// Or a slip would pass for a change without effect.
Result<> check_takes_effect(const ConfigMap& tried, const Scheduler& edited) {
  const SchedulerOptions& options = edited.options();
  const std::string& name = tried.meta.key.name;
  if (name == kConfigName && options.config_file)
    return invalid("the configuration comes from --scheduler-config, so {} has no effect", name);
  const Key& counts = find_config_map(edited.fleet(), name, options.hub_namespace)->meta.key;
  if (counts != tried.meta.key)
    return invalid("ConfigMap {} has no effect beside {}; give it that namespace",
                   tried.meta.key.text(), counts.text());
  const std::string& problem =
      name == kConfigName ? edited.configurator().problem() : edited.bookkeeper().journal_problem();
  return problem.empty() ? Result<>() : invalid("{}", problem);
}

}  // namespace

Result<> check_tried_configuration(const HubView& hub, const WhatIf& trial,
                                   const Inquiry& inquiry) {
  if (std::ranges::count(trial.applied, Kind::kConfigMap, kind_of) == 0 &&
      std::ranges::count(trial.deleted, Kind::kConfigMap, &ObjectId::kind) == 0)
    return {};
  HubView maps = configuration_of(hub);
  if (Result<> allowed = inquiry.remote ? check_all_extenders(maps, trial.applied) : Result<>();
      !allowed)
    return allowed;
  std::vector<Ptr<ConfigMap>> tried;
  for (const Object& object : trial.applied) {
    if (kind_of(object) != Kind::kConfigMap) continue;
    maps.scheduler().apply(object);
    tried.push_back(std::get<Ptr<ConfigMap>>(object));
  }
  for (const Ptr<ConfigMap>& map : tried) {
    if (Result<> sound = check_takes_effect(*map, maps.scheduler()); !sound) return sound;
  }
  return {};
}

HubView configuration_of(const HubView& hub) {
  std::vector<Object> maps;
  std::ranges::copy_if(hub.objects(), std::back_inserter(maps),
                       [](const Object& object) { return kind_of(object) == Kind::kConfigMap; });
  return {hub.registry(), hub.options(), std::move(maps)};
}

}  // namespace berth
