#include "base/text.h"
#include "base/yaml.h"
#include "plugins/framework/profile_reader.h"

namespace berth {
namespace {

constexpr std::string_view kConfigurationFields = R"(
namespaces:
  type: array
  items:
    type: object
    required: [match]
    properties:
      match: {type: string, pattern: '^[-a-z0-9*]+$'}
      profiles: &names {type: array, items: {type: string}}
      priorityClasses: *names
      idPools: *names
      quota: {$ref: quantities}
priorityClasses:
  type: object
  keyFormat: dns-label
  additionalProperties:
    type: object
    required: [value]
    properties:
      value: {type: integer, format: int32}
      preempts: {type: boolean, default: false}
idPools:
  type: object
  keyFormat: dns-label
  additionalProperties:
    type: object
    required: [range]
    properties:
      range: {type: string}
      reuseAfter: {$ref: duration, default: 1h}
moves:
  type: object
  default: {}
  properties:
    interval: {$ref: duration, default: 1m}
    window: {$ref: duration, default: 10m}
    limits:
      type: object
      default: {}
      properties:
        total: {type: integer, minimum: 0, default: 100}
        perCluster: {type: integer, minimum: 0, default: 5}
        perNamespace: {type: integer, minimum: 0, default: 20}
        perPlacement: {type: integer, minimum: 0, default: 1}
    minAge: {$ref: duration, default: 10m}
    minClusters: {type: integer, minimum: 0, default: 2}
    cooldown: {$ref: duration, default: 30m}
    pauseWhenUnavailablePercent: {type: number, minimum: 0, maximum: 100, default: 20}
    dryRun: {type: boolean, default: false}
profiles: {type: object, keyFormat: dns-label, additionalProperties: {}}
)";

// Capped, so that no sum of a time and a duration overflows.
Duration configured_duration(Json text) {
  return std::min<Duration>(parse_duration(text.text()).value_or(Duration::zero()),
                            std::chrono::years{100});
}

// Values come from the normal form. Errors point into the source, which has the lines.
class ConfigurationReader {
 public:
  ConfigurationReader(Json source, Json normal, const Registry& registry, Configuration& out)
      : source_(source), normal_(normal), registry_(registry), out_(out) {}

  Checked read() {
    for (const auto [name, json] : normal_["priorityClasses"].fields())
      out_.priority_classes[std::string(name)] = {static_cast<int32_t>(json["value"].integer()),
                                                  json["preempts"].boolean()};
    for (const auto part : {&ConfigurationReader::pools, &ConfigurationReader::moves,
                            &ConfigurationReader::profiles, &ConfigurationReader::grants}) {
      if (Checked done = (this->*part)(); !done) return done;
    }
    write_effective();
    return {};
  }

 private:
  Checked pools() {
    for (const auto [name, json] : normal_["idPools"].fields()) {
      const Result<IdRange> range = IdRange::parse(json["range"].text());
      if (!range)
        return within("idPools", {fmt::format("{}.range", name), range.error().message,
                                  source_["idPools"][name]["range"]});
      out_.id_pools[std::string(name)] = {*range, configured_duration(json["reuseAfter"])};
    }
    return {};
  }

  Checked moves() {
    const Json json = normal_["moves"];
    const auto limit = [&](std::string_view name) {
      return static_cast<size_t>(json["limits"][name].integer());
    };
    out_.moves = {.interval = configured_duration(json["interval"]),
                  .window = configured_duration(json["window"]),
                  .limits = {limit("total"), limit("perCluster"), limit("perNamespace"),
                             limit("perPlacement")},
                  .min_age = configured_duration(json["minAge"]),
                  .min_clusters = static_cast<size_t>(json["minClusters"].integer()),
                  .cooldown = configured_duration(json["cooldown"]),
                  .pause_when_unavailable_percent = json["pauseWhenUnavailablePercent"].number(),
                  .dry_run = json["dryRun"].boolean()};
    if (out_.moves.interval < std::chrono::milliseconds{100})
      return within("moves", {"interval", "must be at least 100ms", source_["moves"]["interval"]});
    return {};
  }

  Checked profiles() {
    out_.profiles.emplace(kDefaultProfile, default_profile(registry_));
    for (const auto [name, json] : source_["profiles"].fields()) {
      auto profile = read_profile(name, json, registry_);
      if (!profile) return within(fmt::format("profiles.{}", name), profile.error());
      out_.profiles.insert_or_assign(std::string(name), *std::move(profile));
    }
    for (const auto [name, json] : source_["profiles"].fields()) {
      if (const Checked sound = review_profile(out_.profiles.find(name)->second, json, out_);
          !sound)
        return within(fmt::format("profiles.{}", name), sound.error());
    }
    return {};
  }

  Checked grants() {
    for (const Json source : source_["namespaces"].items()) {
      const size_t index = out_.grants.size();
      Grant& grant = out_.grants.emplace_back(Grant{source["match"].string()});
      Checked done = names(source, "profiles", out_.profiles, grant.profiles);
      if (done)
        done = names(source, "priorityClasses", out_.priority_classes, grant.priority_classes);
      if (done) done = names(source, "idPools", out_.id_pools, grant.id_pools);
      if (done) done = quota(source["quota"], normal_["namespaces"].item(index)["quota"], grant);
      if (!done) return within(fmt::format("namespaces[{}]", index), done.error());
    }
    return {};
  }

  static Checked names(Json grant, std::string_view field, const auto& defined,
                       std::vector<std::string>& out) {
    for (const Json name : grant[field].items()) {
      out.push_back(name.string());
      if (defined.contains(name.text())) continue;
      std::vector<std::string_view> known;
      known.reserve(defined.size());
      for (const auto& entry : defined) known.push_back(entry.first);
      return within(field, {"",
                            fmt::format("{} is not defined under `{}`{}", quote(name.text()), field,
                                        did_you_mean(name.text(), known)),
                            name});
    }
    return {};
  }

  static Checked quota(Json source, Json normal, Grant& grant) {
    for (const auto [resource, quantity] : normal.fields()) {
      const std::optional<Units> units = parse_units(resource, quantity.text(), Units{1} << 62);
      if (!units)
        return within("quota", {std::string(resource), "must be from 0 to 4Ei", source[resource]});
      (resource == "ids" ? grant.most_ids : grant.quota[std::string(resource)]) = *units;
    }
    return {};
  }

  void write_effective() {
    JsonBuilder out;
    out.object([&] {
      for (const std::string_view key : {"namespaces", "priorityClasses", "idPools", "moves"}) {
        if (normal_[key]) out.field(key, normal_[key]);
      }
      out.key("profiles").object([&] {
        for (const auto& [name, profile] : out_.profiles) {
          if (profile.configured) write_profile(profile, registry_, out.key(name));
        }
      });
    });
    out_.effective = out.document();
  }

  Json source_;
  Json normal_;
  const Registry& registry_;
  Configuration& out_;
};

}  // namespace

Result<Configuration> Configuration::parse(std::string_view text, std::string_view file,
                                           const Registry& registry) {
  static const Schema schema = schema_of_fields(constant_yaml(kConfigurationFields).root());
  if (text.size() > kMaxBytes)
    return invalid("{}: it is over {} KiB", printable(file), kMaxBytes >> 10);
  Result<std::vector<YamlDocument>> documents = parse_yaml(text);
  if (!documents) return invalid("{}:{}", printable(file), documents.error().message);
  if (documents->empty()) documents->push_back({constant_yaml("{}")});
  const YamlDocument& document = documents->back();
  const auto at_line = [&](const FieldError& error) {
    return invalid("{}:{}: {}", printable(file), document.line_of(error.at), error.text());
  };
  const Json source = document.content.root();
  if (documents->size() > 1)
    return at_line({"", "a configuration is one YAML document, and this is another", source});
  if (source["kind"].text() == info(Kind::kConfigMap).name)
    return at_line({"",
                    "this is a ConfigMap; give it with the manifests, or give just its config.yaml",
                    source["kind"]});

  const auto normal = schema.conform(source);
  if (!normal) return at_line(normal.error());
  Configuration configuration;
  if (const Checked read =
          ConfigurationReader(source, normal->root(), registry, configuration).read();
      !read)
    return at_line(read.error());
  return configuration;
}

}  // namespace berth
