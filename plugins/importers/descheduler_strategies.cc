#include "base/yaml.h"
#include "plugins/importers/descheduler.h"

namespace berth::importers {
namespace {

using Words = std::vector<std::string_view>;

bool lists(Json list, std::string_view word) {
  return std::ranges::any_of(list.items(), [&](Json item) { return item.text() == word; });
}

// How a strategy carries over. An argument that is in neither list would have spared some pods, so
// the entry is refused: without it, more would move than was meant.
struct Recipe {
  std::string_view plugin;
  Words copied = {};   // They keep their names.
  Words handled = {};  // By `configure`.
  Words dropped = {};  // They tell pods apart in ways that the new plugin has no need of.
  std::function<Result<>(Entry&, JsonBuilder& config)> configure = {};

  Result<> operator()(Entry& entry) const {
    if (entry.sketch.has(plugin))
      return invalid("a profile has {} only once, and it is there already", plugin);
    Result<> done;
    JsonBuilder config;
    config.object([&] {
      for (const auto [name, value] : entry.arguments.fields()) {
        if (done && is_set(value)) done = carry_over(name, value, entry, config);
      }
      if (done && configure) done = configure(entry, config);
    });
    entry.sketch.enable(plugin, config.view());
    return done;
  }

  Result<> carry_over(std::string_view name, Json value, Entry& entry, JsonBuilder& config) const {
    const auto in = [&](const Words& words) {
      return std::ranges::find(words, name) != words.end();
    };
    if (in(copied) || in({"namespaces", "labelSelector"})) {
      config.field(name, value);
    } else if (name == "evictableNamespaces") {
      config.field("namespaces", value);
    } else if (in(dropped) || in({"includingInitContainers", "includingEphemeralContainers",
                                  "excludeOwnerKinds"})) {
      entry.notes.push_back(fmt::format("{} is left out: it is about pods", name));
    } else if (!in(handled) &&
               !in({"nodeFit",
                    "topologyBalanceNodeFit"})) {  // Nothing moves without a destination.
      return invalid("{} has nothing like {}", plugin, name);
    }
    return {};
  }
};

Result<> drain_tainted(Entry& entry, JsonBuilder& config) {
  if (entry.arguments["includePreferNoSchedule"].boolean())
    config.field("includePreferNoSelect", true);
  return {};
}

Result<> fail_back(Entry& entry, JsonBuilder& /*config*/) {
  entry.sketch.enable("ClusterAffinity");
  if (lists(entry.arguments["nodeAffinityType"], "requiredDuringSchedulingIgnoredDuringExecution"))
    entry.notes.emplace_back(
        "a cluster that fails a placement's predicates leaves at once; FailBack follows only "
        "affinity.preferred");
  return {};
}

Result<> enforce_anti_affinity(Entry& entry, JsonBuilder& /*config*/) {
  entry.sketch.enable("PlacementAffinity");
  return {};
}

Result<> remove_failed(Entry& entry, JsonBuilder& config) {
  config.field(
      "conditions",
      constant_yaml(R"([{type: ManagedClusterConditionAvailable, status: "False"}])").root());
  if (const Json seconds = entry.arguments["minPodLifetimeSeconds"])
    config.field("minFailureSeconds", seconds);
  entry.notes.emplace_back(
      "a cluster counts as failed while it reports that it is not available; name add-ons or a "
      "score to see more");
  return {};
}

Result<> remove_flapping(Entry& entry, JsonBuilder& config) {
  const Json restarts = entry.arguments["podRestartThreshold"];
  if (!restarts) return invalid("it needs podRestartThreshold");
  // Each restart is a flip down and a flip up.
  const int64_t flips = 2 * std::clamp<int64_t>(restarts.integer(), 1, 10);
  config.field("threshold", flips);
  entry.notes.push_back(fmt::format("{} restarts become {} flips of a cluster's availability",
                                    restarts.integer(), flips));
  return {};
}

Result<> decision_lifetime(Entry& entry, JsonBuilder& config) {
  for (const std::string_view name : {"states", "podStatusPhases"}) {
    if (is_set(entry.arguments[name]) && !lists(entry.arguments[name], "Running"))
      return invalid("its {} spare running pods, and every decision is running", name);
  }
  const Json seconds = entry.arguments["maxPodLifeTimeSeconds"];
  if (!seconds) return invalid("it needs maxPodLifeTimeSeconds");
  config.field("maxLifetime", format_duration(std::chrono::seconds{seconds.integer()}));
  return {};
}

Result<> relieve_overloaded(Entry& entry, JsonBuilder& /*config*/) {
  entry.sketch.enable("ResourceFit");
  return {};
}

Result<> consolidate(Entry& entry, JsonBuilder& config) {
  entry.sketch.disable("Balance");
  return relieve_overloaded(entry, config);
}

Result<> restore_spread(Entry& entry, JsonBuilder& config) {
  config.field("includeSoft", entry.arguments["includeSoftConstraints"].boolean() ||
                                  lists(entry.arguments["constraints"], "ScheduleAnyway"));
  return {};
}

}  // namespace

void add_descheduler_producers(std::vector<Producer>& producers) {
  const auto add = [&](std::string_view section, std::string_view name, Recipe recipe) {
    producers.push_back({kDescheduler, name, section, std::move(recipe)});
  };
  add("deschedule", "RemovePodsViolatingNodeTaints",
      {"DrainTainted",
       {"includedTaints", "excludedTaints"},
       {"includePreferNoSchedule"},
       {},
       drain_tainted});
  add("deschedule", "RemovePodsViolatingNodeAffinity",
      {"FailBack", {}, {"nodeAffinityType"}, {}, fail_back});
  add("deschedule", "RemovePodsViolatingInterPodAntiAffinity",
      {.plugin = "EnforceAntiAffinity", .configure = enforce_anti_affinity});
  add("deschedule", "RemoveFailedPods",
      {"RemoveFailed", {}, {"minPodLifetimeSeconds"}, {"reasons", "exitCodes"}, remove_failed});
  add("deschedule", "RemovePodsHavingTooManyRestarts",
      {"RemoveFlapping", {}, {"podRestartThreshold"}, {"states"}, remove_flapping});
  add("deschedule", "PodLifeTime",
      {"DecisionLifetime",
       {},
       {"maxPodLifeTimeSeconds", "states", "podStatusPhases"},
       {},
       decision_lifetime});
  add("balance", "LowNodeUtilization",
      {"RelieveOverloaded", {"thresholds", "targetThresholds"}, {}, {}, relieve_overloaded});
  add("balance", "HighNodeUtilization", {"Consolidate", {"thresholds"}, {}, {}, consolidate});
  add("balance", "RemoveDuplicates", {"SeparateSiblings"});
  add("balance", "RemovePodsViolatingTopologySpreadConstraint",
      {"RestoreSpread", {}, {"includeSoftConstraints", "constraints"}, {}, restore_spread});
}

}  // namespace berth::importers
