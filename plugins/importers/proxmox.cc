#include "base/text.h"
#include "base/yaml.h"
#include "plugins/importers/formats.h"

namespace berth::importers {
namespace {

constexpr std::string_view kProxmox = "proxmox";

constexpr std::string_view kProxmoxFields = R"(
filters: &plugins {type: object, additionalProperties: {}}
scores: *plugins
vmids: *plugins
)";

// The provider has it, and leaves it off.
constexpr std::string_view kOnlyIfListed = "Random";

std::function<Result<>(Entry&)> overcommits(std::string_view resource, int ratio) {
  return [=](Entry& entry) {
    entry.sketch.keep_books();
    entry.sketch.enable("ResourceFit",
                        object_of("overcommit", object_of(resource, ratio).root()).root());
    return Result<>();
  };
}

Result<> node_resource(Entry& entry) {
  entry.sketch.keep_books();
  return weighs("LeastAllocated")(entry);
}

Checked read_proxmox_entry(Reading& reading, std::string_view section, std::string_view name,
                           Json listed) {
  static const Schema schema = schema_of_fields(
      constant_yaml("{enable: {type: boolean}, config: {type: object, additionalProperties: {}}}")
          .root());
  const Spot spot{fmt::format("{}.{}", section, printable(shorten(name, 64))), listed};
  if (const auto sound = schema.conform(listed); listed && !sound)
    return within(spot.field, sound.error());
  const auto producer = reading.look_up(spot, name);
  if (!producer) return error_of(producer);

  if (listed["enable"].boolean() || (*producer)->section != section) {
    if (listed["config"].size() > 0)
      reading.note(spot, "its config is left out: the provider never reads it");
    return reading.produce(spot, section, name);
  }
  if (!listed["enable"])
    reading.note(spot, "it is off, as it is in the provider without `enable: true`");
  return {};
}

Checked read_proxmox(Reading& reading) {
  if (Checked sound = reading.expect(kProxmoxFields); !sound) return sound;
  reading.sketch.disable("Balance");
  for (const Producer& producer : reading.producers.all()) {
    const bool unlisted =
        reading.document[producer.section][producer.name].type() == Json::Type::kMissing;
    if (producer.format != kProxmox || !unlisted || producer.name == kOnlyIfListed) continue;
    if (Checked done = reading.produce({std::string(producer.section), reading.document},
                                       producer.section, producer.name);
        !done)
      return done;
  }
  for (const auto [section, plugins] : reading.document.fields()) {
    for (const auto [name, listed] : plugins.fields()) {
      if (Checked done = read_proxmox_entry(reading, section, name, listed); !done) return done;
    }
  }
  return {};
}

bool is_proxmox(Json document) {
  return !document["kind"] && (document["filters"].is_object() || document["scores"].is_object() ||
                               document["vmids"].is_object());
}

}  // namespace

Format proxmox_format() { return {kProxmox, is_proxmox, read_proxmox}; }

void add_proxmox_producers(std::vector<Producer>& producers) {
  producers.insert(producers.end(),
                   {
                       {kProxmox, "NodeName", "filters", enables({"ClusterName"})},
                       {kProxmox, "NodeRegex", "filters", enables({"ClusterName"})},
                       {kProxmox, "CPUOvercommit", "filters", overcommits("cpu", 4)},
                       {kProxmox, "MemoryOvercommit", "filters", overcommits("memory", 1)},
                       {kProxmox, "NodeResource", "scores", node_resource},
                       {kProxmox, kOnlyIfListed, "scores", weighs("StableRandom")},
                       {kProxmox, "Range", "vmids", enables({"IdRange"})},
                       {kProxmox, "Regex", "vmids", enables({"IdRange", "IdRegex"})},
                   });
}

}  // namespace berth::importers
