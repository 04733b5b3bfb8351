#include "controller/scheduler/configurator.h"

namespace berth {
namespace {

std::shared_ptr<const Configuration> no_configuration(const Registry& registry) {
  auto configuration = std::make_shared<Configuration>();
  configuration->profiles.emplace(kDefaultProfile, default_profile(registry));
  return configuration;
}

std::optional<ConfigFile> operators_configuration(const Fleet& fleet,
                                                  const SchedulerOptions& options) {
  if (options.config_file) return options.config_file;
  const ConfigMap* map = find_config_map(fleet, kConfigName, options.hub_namespace);
  if (map == nullptr) return std::nullopt;
  const std::string name =
      fmt::format("ConfigMap {}, {}", map->meta.key.text(), Configuration::kDataKey);
  const Json text = map->data()[Configuration::kDataKey];
  return ConfigFile{
      name, text ? Result<std::string>(text.string()) : invalid("{}: there is no such key", name)};
}

}  // namespace

const ConfigMap* find_config_map(const Fleet& fleet, std::string_view name,
                                 const std::string& hub_namespace) {
  const ConfigMap* found = nullptr;
  for (const auto& [key, map] : fleet.config_maps()) {
    if (key.name == name && (found == nullptr || key.ns == hub_namespace)) found = map.get();
  }
  return found;
}

Configurator::Configurator(const Registry& registry)
    : registry_(registry), terms_(registry, no_configuration(registry)) {}

bool Configurator::update(const Fleet& fleet, const SchedulerOptions& options,
                          const std::string& last_good) {
  const auto before = std::pair(in_force_, is_lost());
  const std::optional<ConfigFile> source = operators_configuration(fleet, options);
  const Result<> loaded = !source        ? put_in_force(std::nullopt, "")
                          : source->text ? put_in_force(*source->text, source->name)
                                         : error_of(source->text);
  problem_ = loaded ? "" : loaded.error().message;
  if (!loaded && (last_good.empty() || !put_in_force(last_good, "the journal")))
    put_in_force(std::nullopt, "");
  return before != std::pair(in_force_, is_lost());
}

Result<> Configurator::put_in_force(const std::optional<std::string>& text, std::string_view file) {
  if (text == in_force_) return {};
  std::shared_ptr<const Configuration> configuration;
  if (text) {
    Result<Configuration> parsed = Configuration::parse(*text, file, registry_);
    if (!parsed) return error_of(parsed);
    configuration = std::make_shared<const Configuration>(*std::move(parsed));
  }
  terms_ = TermsReader(registry_, text ? std::move(configuration) : no_configuration(registry_));
  in_force_ = text;
  return {};
}

}  // namespace berth
