#pragma once

#include "plugins/framework/journal.h"
#include "test/scheduler/specs.h"

namespace berth::testing {

using ::testing::Not;
using Annotations = std::map<std::string, std::string>;

inline Object config(const std::string& text) {
  return config_map("hub/berth-config", {{"config.yaml", text}});
}

// The profile "managed" is the default of the namespaces "app" and "app-*".
inline Object managed(std::string_view plugins, std::string_view selection = "Sticky",
                      std::string_view quota = "{}") {
  return config(fmt::format(R"(
namespaces:
  - {{match: "app*", profiles: [managed], priorityClasses: [high, critical], idPools: [asn], quota: {}}}
priorityClasses: {{high: {{value: 10}}, critical: {{value: 1000, preempts: true}}, secret: {{value: 5000}}}}
idPools: {{asn: {{range: 64512-64515, reuseAfter: 10m}}, hidden: {{range: 1-9}}}}
profiles:
  managed: {{selection: {}, plugins: {{{}}}}}
  other: {{}}
)",
                            quota, selection, plugins));
}

// The annotations' names are without their prefix.
inline Object asking(std::string_view name, std::string_view spec, const Annotations& annotations,
                     const Annotations& labels = {}) {
  Annotations prefixed;
  for (const auto& [key, value] : annotations) prefixed["placement.berth/" + key] = value;
  return placement(name, spec, prefixed, labels);
}

inline ClusterBuilder sized(std::string name, int cpu) {
  return cluster(std::move(name)).allocatable("cpu", std::to_string(cpu));
}

// "a id=0 booked=cpu:2" for each decision: its note without the time.
inline Names notes(const TestBed& bed, std::string_view name) {
  Names all;
  for (const auto& [id, note] : bookings_in(bed.fleet().decisions().holding(key(name)))) {
    const std::string text = note.text();
    all.push_back(bed.fleet().ids().name(id) + text.substr(std::min(text.size(), text.find(' '))));
  }
  std::ranges::sort(all);
  return all;
}

inline std::string cause(const TestBed& bed, std::string_view name) {
  return bed.condition(name, kSatisfiedCondition).message;
}
inline std::string hold_cause(const TestBed& bed, std::string_view name) {
  return bed.condition(name, kHeldCondition).message;
}

}  // namespace berth::testing
