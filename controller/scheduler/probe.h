#pragma once

#include <string>
#include <string_view>

namespace berth {

// Lets the shell time plugins, since the scheduler reads no clock.
class Probe {
 public:
  virtual ~Probe() = default;
  virtual void cycle_starts() = 0;
  virtual void cycle_ended() = 0;
  virtual void plugin_starts() = 0;
  // `type` is "filter" or "prioritizer".
  virtual void plugin_ended(std::string_view type, std::string_view name) = 0;
  // The plugin that has just ended ran CEL.
  virtual void plugin_ran_cel() = 0;
};

// Makes one call of a plugin's, and puts its name on the status.
auto call_plugin(Probe* probe, std::string_view type, const std::string& name, const auto& call) {
  if (probe != nullptr) probe->plugin_starts();
  auto status = call();
  if (probe != nullptr) probe->plugin_ended(type, name);
  if (!status.message.empty()) status.plugin = name;
  return status;
}

}  // namespace berth
