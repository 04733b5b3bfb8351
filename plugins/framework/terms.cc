#include "plugins/framework/terms.h"

#include <fmt/format.h>

#include "base/names.h"
#include "base/text.h"
#include "base/yaml.h"

namespace berth {
namespace {

// Says the same whether or not the thing exists: that is not the tenant's to know.
Result<> check_granted(std::string_view annotation, std::string_view name,
                       std::span<const std::string> granted) {
  if (std::ranges::find(granted, name) != granted.end()) return {};
  return invalid("{}{}: {} is not granted to this namespace, which has {}", kAnnotationPrefix,
                 annotation, quote(name),
                 granted.empty() ? "none" : fmt::format("{}", fmt::join(granted, ", ")));
}

Result<> resolve_names(Terms& terms) {
  static const Grant nothing;
  const Grant& grant = terms.grant != nullptr ? *terms.grant : nothing;
  const Json asked = terms.annotations["profile"];
  const std::string_view name =
      asked.text(grant.profiles.empty() ? kDefaultProfile : grant.profiles[0]);
  if (name != kDefaultProfile) {
    if (Result<> granted = check_granted("profile", name, grant.profiles); !granted) return granted;
  }
  terms.profile = &terms.configuration->profiles.find(name)->second;
  terms.chosen = asked || !grant.profiles.empty() || terms.profile->configured;

  if (const Json priority = terms.annotations["priority-class"]) {
    if (Result<> granted = check_granted("priority-class", priority.text(), grant.priority_classes);
        !granted)
      return granted;
    terms.priority = terms.configuration->priority_classes.find(priority.text())->second;
  }
  const Json pool = terms.annotations["ids"]["pool"];
  return pool ? check_granted("ids.pool", pool.text(), grant.id_pools) : Result<>();
}

Result<JsonDocument> parse_annotation(std::string_view text) {
  if (text.size() > TermsReader::kLongestAnnotation)
    return invalid("it is over {} KiB", TermsReader::kLongestAnnotation >> 10);
  Result<std::vector<YamlDocument>> documents = parse_yaml(text);
  if (!documents) return invalid("line {}", documents.error().message);
  if (documents->size() != 1) return invalid("it must be one value, in YAML or JSON");
  if (documents->front().content.root().bytes().size() > 4 * TermsReader::kLongestAnnotation)
    return invalid("its aliases expand too far");
  return std::move(documents->front().content);
}

}  // namespace

const TermsReader::Vocabulary& TermsReader::vocabulary() {
  if (vocabulary_) return *vocabulary_;
  JsonDocument fields = constant_yaml("{profile: {type: string, minLength: 1}}");
  std::map<std::string, std::vector<const Descriptor*>, std::less<>> readers;
  for (const Descriptor& descriptor : registry_->all()) {
    const JsonDocument own = constant_yaml(descriptor.annotation_schema);
    fields = merge_patch(fields.root(), own.root());
    for (const auto [name, schema] : own.root().fields()) {
      readers[std::string(name)].push_back(&descriptor);
      for (const Json::Field part : schema["properties"].fields())
        readers[fmt::format("{}.{}", name, part.key)].push_back(&descriptor);
    }
  }
  vocabulary_ =
      std::make_unique<Vocabulary>(Vocabulary{schema_of_fields(fields.root()), std::move(readers)});
  return *vocabulary_;
}

Result<> TermsReader::read_annotations(const Placement& placement, Terms& terms) {
  Result<> parsed;
  JsonBuilder given;
  given.object([&] {
    for (const auto [key, text] : placement.annotations().fields()) {
      if (!key.starts_with(kAnnotationPrefix) || !parsed) continue;
      const std::string_view name = key.substr(kAnnotationPrefix.size());
      // A name such as "no" or "1" is not for YAML to interpret.
      if (is_dns_label(text.text())) {
        given.field(name, text);
      } else if (const Result<JsonDocument> value = parse_annotation(text.text())) {
        given.field(name, value->root());
      } else {
        parsed = invalid("{}: {}", key, value.error().message);
      }
    }
  });
  if (!parsed || given.view().size() == 0) return parsed;
  auto checked = vocabulary().schema.conform(given.view());
  if (!checked) return invalid("{}{}", kAnnotationPrefix, checked.error().text());
  terms.annotations = *std::move(checked);
  return {};
}

Result<> TermsReader::check_readers(const Terms& terms) {
  const auto check = [&](const std::string& path) -> Result<> {
    const auto* readers = find_value(vocabulary().readers, path);
    if (readers == nullptr ||
        std::ranges::any_of(terms.profile->plugins, [&](const Profile::Entry& entry) {
          return std::ranges::find(*readers, entry.descriptor) != readers->end();
        })) {
      return {};
    }
    return invalid("{}{}: it needs the plugin {}, which the profile {} does not have",
                   kAnnotationPrefix, path, readers->front()->name, terms.profile->name);
  };
  for (const auto [name, value] : terms.annotations.root().fields()) {
    for (const Json::Field part : value.fields()) {
      if (Result<> read = check(fmt::format("{}.{}", name, part.key)); !read) return read;
    }
    if (Result<> read = check(std::string(name)); !read) return read;
  }
  return {};
}

Terms TermsReader::read(const Placement& placement) {
  Terms terms{configuration_, &configuration_->profiles.find(kDefaultProfile)->second,
              configuration_->grant_for(placement.meta.key.ns)};
  terms.sound = read_annotations(placement, terms);
  if (terms.sound) terms.sound = resolve_names(terms);
  if (terms.sound) terms.sound = check_readers(terms);
  return terms;
}

}  // namespace berth
