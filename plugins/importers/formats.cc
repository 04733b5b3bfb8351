#include "plugins/importers/formats.h"

#include "base/text.h"
#include "base/yaml.h"

namespace berth::importers {

Result<> check_loads(const Sketch& sketch, std::string_view profile, const Registry& registry) {
  const Result<Configuration> loaded =
      Configuration::parse(to_yaml(sketch.configuration(profile).root()), "", registry);
  if (loaded) return {};
  const std::string& message = loaded.error().message;
  return invalid("{}", message.substr(message.find(": ") + 2));
}

Checked Reading::expect(std::string_view fields) const {
  const auto checked = schema_of_fields(constant_yaml(fields).root()).conform(document);
  return checked ? Checked() : error_of(checked);
}

tl::expected<const Producer*, FieldError> Reading::look_up(const Spot& spot,
                                                           std::string_view name) const {
  if (const Producer* producer = producers.find(format, name)) return producer;
  std::vector<std::string_view> known;
  for (const Producer& producer : producers.all()) {
    if (producer.format == format) known.push_back(producer.name);
  }
  return tl::unexpected(FieldError{
      spot.field, fmt::format("{} is not known{}", quote(name), did_you_mean(name, known)),
      spot.at});
}

Checked Reading::produce(const Spot& spot, std::string_view section, std::string_view name,
                         Json arguments, int64_t weight) {
  const auto producer = look_up(spot, name);
  if (!producer && producer.error().problem.ends_with('?')) return error_of(producer);
  // No slip for a known name, so it comes from a custom build.
  if (!producer) {
    refuse(spot, fmt::format("{} is refused: it is not known", quote(name)));
    return {};
  }
  Sketch tried = sketch;
  Entry entry{arguments, weight, tried};
  Result<> produced =
      section.empty() || section == (*producer)->section
          ? (*producer)->produce(entry)
          : invalid("it does not serve `{}`; it belongs under `{}`", section, (*producer)->section);
  if (produced) produced = check_loads(tried, options.profile, registry);
  if (!produced) {
    refuse(spot, fmt::format("{} is refused: {}", name, produced.error().message));
    return {};
  }
  sketch = std::move(tried);
  for (const std::string& text : entry.notes) note(spot, fmt::format("{}: {}", name, text));
  return {};
}

}  // namespace berth::importers
