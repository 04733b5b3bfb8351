#include "plugins/importers/convert.h"

#include <fmt/format.h>

#include "base/names.h"
#include "base/text.h"
#include "base/yaml.h"
#include "model/manifest/manifest.h"
#include "plugins/importers/formats.h"

namespace berth::importers {
namespace {

std::span<const Format> all_formats() {
  static const Format formats[] = {kube_scheduler_format(), proxmox_format(), descheduler_format(),
                                   placement_rule_format()};
  return formats;
}

class Converter {
 public:
  Converter(const Options& options, const Registry& registry, const Producers& producers)
      : options_(options), registry_(registry), producers_(producers) {}

  Result<> add(const File& file) {
    Result<std::vector<YamlDocument>> documents = parse_yaml(file.text);
    const std::string name = printable(file.name);
    if (!documents) return invalid("{}:{}", name, documents.error().message);
    if (documents->empty() && !options_.format.empty()) documents->push_back({constant_yaml("{}")});
    for (const YamlDocument& document : *documents) {
      if (Result<> added = add(name, document, document.content.root()); !added) return added;
    }
    return {};
  }

  Result<Conversion> finish() {
    // It is about a ConfigMap's text that could not be read.
    if (!gives_profile_ && !gives_manifests_ && !result_.notes.empty())
      return invalid("{}, and there is nothing else to convert", result_.notes.front());
    if (!gives_profile_ && !gives_manifests_)
      return invalid("there is nothing to convert; the formats are {}",
                     fmt::join(format_names(), ", "));
    if (gives_profile_ && gives_manifests_)
      return invalid(
          "PlacementRules become manifests, and the rest a configuration; convert them apart");
    if (const Result<> sound =
            gives_profile_ ? check_loads(sketch_, options_.profile, registry_) : check_manifests();
        !sound)
      return invalid("the result would not load: {}", sound.error().message);
    if (gives_profile_) {
      result_.configuration = sketch_.configuration(options_.profile);
      result_.notes.push_back(fmt::format(
          "to put the profile to use, grant it: namespaces: [{{match: NAME, profiles: [{}]}}]",
          options_.profile));
    }
    return std::move(result_);
  }

 private:
  // `origin` is what a line number follows.
  Result<> add(const std::string& origin, const YamlDocument& whole, Json document) {
    const std::string_view kind = document["kind"].text();
    if (kind.ends_with("List")) {
      for (const Json item : document["items"].items()) {
        if (Result<> added = add(origin, whole, item); !added) return added;
      }
      return {};
    }
    if (kind == info(Kind::kConfigMap).name) return add_config_map(origin, whole, document);
    for (const Format& format : all_formats()) {
      const bool by_request = kind.empty() && !options_.format.empty();
      if (by_request ? format.name == options_.format : format.recognises(document))
        return read(format, origin, whole, document);
    }
    return {};
  }

  Result<> add_config_map(const std::string& origin, const YamlDocument& whole, Json config_map) {
    for (const auto [key, text] : config_map["data"].fields()) {
      const std::string inner =
          fmt::format("{}:{}: data[{}]", origin, whole.line_of(text), quote(key));
      const Result<std::vector<YamlDocument>> documents = parse_yaml(text.text());
      // A ConfigMap may hold any text.
      if (!documents) {
        result_.notes.push_back(
            fmt::format("{}:{}; it is passed over", inner, documents.error().message));
        continue;
      }
      for (const YamlDocument& document : *documents) {
        const Json root = document.content.root();
        const auto format = std::ranges::find_if(
            all_formats(), [&](const Format& one) { return one.recognises(root); });
        if (format == all_formats().end()) continue;
        if (Result<> done = read(*format, inner, document, root); !done) return done;
      }
    }
    return {};
  }

  Result<> read(const Format& format, const std::string& origin, const YamlDocument& whole,
                Json document) {
    (format.gives_profile ? gives_profile_ : gives_manifests_) = true;
    Reading reading{format.name, document, options_,         registry_,
                    producers_,  sketch_,  result_.manifests};
    const auto located = [&](const FieldError& remark) {
      return fmt::format("{}:{}: {}", origin, std::max<size_t>(1, whole.line_of(remark.at)),
                         remark.text());
    };
    if (const Checked done = format.read(reading); !done)
      return invalid("{}", located(done.error()));
    std::ranges::transform(reading.refused, std::back_inserter(result_.refused), located);
    std::ranges::transform(reading.notes, std::back_inserter(result_.notes), located);
    return {};
  }

  Result<> check_manifests() const {
    std::string text;
    for (const JsonDocument& manifest : result_.manifests)
      text += "---\n" + to_yaml(manifest.root());
    const Result<Manifests> loaded = parse_manifests(text, "output", options_.default_namespace);
    return loaded ? Result<>() : error_of(loaded);
  }

  const Options& options_;
  const Registry& registry_;
  const Producers& producers_;
  Sketch sketch_;
  Conversion result_;
  bool gives_profile_ = false;
  bool gives_manifests_ = false;
};

}  // namespace

std::vector<std::string_view> format_names() {
  std::vector<std::string_view> names;
  for (const Format& format : all_formats()) names.push_back(format.name);
  return names;
}

Result<Conversion> convert(std::span<const File> files, const Options& options,
                           const Registry& registry, const Producers& producers) {
  const std::vector<std::string_view> names = format_names();
  if (!options.format.empty() && std::ranges::count(names, options.format) == 0)
    return invalid("the format {} must be one of {}{}", quote(options.format),
                   fmt::join(names, ", "), did_you_mean(options.format, names));
  if (!is_dns_label(options.profile))
    return invalid("the profile's name {} must be {}", quote(options.profile), kDnsLabelRule);
  Converter converter(options, registry, producers);
  for (const File& file : files) {
    if (const Result<> added = converter.add(file); !added) return error_of(added);
  }
  return converter.finish();
}

}  // namespace berth::importers
