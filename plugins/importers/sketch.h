#pragma once

#include <map>
#include <string>

#include "base/json.h"

namespace berth::importers {

// A profile that is being put together. The order of the calls does not matter.
class Sketch {
 public:
  // Lays `config` over what the plugin has so far.
  void enable(std::string_view plugin, Json config = {});
  // The same, but under it.
  void enable_with_fallback(std::string_view plugin, Json config);
  // Enables it too. Weights add up.
  void weigh(std::string_view plugin, int64_t weight);
  // Turns a default plugin off, unless something enables it.
  void disable(std::string_view plugin);
  // Enables ResourceFit for the sake of its ledger. It limits only what something else says it
  // does.
  void keep_books();
  // Lays these fields over the configuration's `moves`.
  void pace(Json moves);

  bool has(std::string_view plugin) const;
  // Weights that are over the limit are scaled down, all in proportion.
  JsonDocument configuration(std::string_view profile) const;

 private:
  struct Plugin {
    bool enabled = false;
    int64_t weight = 0;
    JsonDocument config;
  };

  Plugin& on(std::string_view plugin);

  std::map<std::string, Plugin, std::less<>> plugins_;
  JsonDocument moves_;
};

// {key: value}
JsonDocument object_of(std::string_view key, const auto& value) {
  JsonBuilder out;
  out.object([&] { out.field(key, value); });
  return out.document();
}

}  // namespace berth::importers
