#include "plugins/importers/sketch.h"

#include <algorithm>

#include "base/yaml.h"

namespace berth::importers {

Sketch::Plugin& Sketch::on(std::string_view plugin) {
  Plugin& entry = plugins_[std::string(plugin)];
  entry.enabled = true;
  return entry;
}

void Sketch::enable(std::string_view plugin, Json config) {
  Plugin& entry = on(plugin);
  if (config) entry.config = merge_patch(entry.config.root(), config);
}

void Sketch::enable_with_fallback(std::string_view plugin, Json config) {
  Plugin& entry = on(plugin);
  entry.config =
      entry.config.root() ? merge_patch(config, entry.config.root()) : JsonDocument(config);
}

void Sketch::weigh(std::string_view plugin, int64_t weight) { on(plugin).weight += weight; }

void Sketch::disable(std::string_view plugin) { plugins_.try_emplace(std::string(plugin)); }

void Sketch::keep_books() {
  enable_with_fallback("ResourceFit",
                       constant_yaml("{overcommit: {cpu: 1000, memory: 1000}}").root());
}

void Sketch::pace(Json moves) { moves_ = merge_patch(moves_.root(), moves); }

bool Sketch::has(std::string_view plugin) const {
  const auto found = plugins_.find(plugin);
  return found != plugins_.end() && found->second.enabled;
}

JsonDocument Sketch::configuration(std::string_view profile) const {
  constexpr int64_t kMostWeight = 100;
  int64_t heaviest = kMostWeight;
  for (const auto& [name, plugin] : plugins_) heaviest = std::max(heaviest, plugin.weight);

  JsonBuilder out;
  const auto write_plugin = [&](const Plugin& plugin) {
    if (!plugin.enabled) out.field("enable", false);
    if (plugin.weight > 0)
      out.field("weight", std::max<int64_t>(1, plugin.weight * kMostWeight / heaviest));
    if (plugin.config.root().size() > 0) out.field("config", plugin.config.root());
  };
  const auto write_profile = [&] {
    // Pods and machines stay where they were put.
    out.field("selection", "Sticky");
    out.key("plugins").object([&] {
      for (const auto& entry : plugins_)
        out.key(entry.first).object([&] { write_plugin(entry.second); });
    });
  };
  out.object([&] {
    if (moves_.root()) out.field("moves", moves_.root());
    out.key("profiles").object([&] { out.key(profile).object(write_profile); });
  });
  return out.document();
}

}  // namespace berth::importers
