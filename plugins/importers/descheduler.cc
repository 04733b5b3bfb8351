#include "plugins/importers/descheduler.h"

#include "base/text.h"
#include "base/yaml.h"

namespace berth::importers {
namespace {

constexpr std::string_view kEvictor = "DefaultEvictor";

// Both versions at once. All plugins share one set of arguments, and each refuses those of others.
constexpr std::string_view kDeschedulerFields = R"(
kind: {type: string}
apiVersion: {type: string, enum: [descheduler/v1alpha1, descheduler/v1alpha2]}
metadata: {}
nodeSelector: &text {type: string}
maxNoOfPodsToEvictPerNode: &count {type: integer, minimum: 0, format: int32}
maxNoOfPodsToEvictPerNamespace: *count
maxNoOfPodsToEvictTotal: *count
gracePeriodSeconds: *count
evictionFailureEventNotification: &flag {type: boolean}
metricsCollector: {}
metricsProviders: {}
evictFailedBarePods: *flag
evictLocalStoragePods: *flag
evictSystemCriticalPods: *flag
evictDaemonSetPods: *flag
ignorePvcPods: *flag
profiles:
  type: array
  maxItems: 32
  items:
    type: object
    properties:
      name: *text
      plugins:
        type: object
        properties:
          presort: &set
            type: object
            properties: {enabled: &words {type: array, maxItems: 100, items: *text}, disabled: *words}
          sort: *set
          deschedule: *set
          balance: *set
          filter: *set
          evict: *set
          preevictionfilter: *set
          preEvictionFilter: *set
      pluginConfig:
        type: array
        x-kubernetes-list-map-keys: [name]
        items:
          type: object
          required: [name]
          properties:
            name: *text
            args: &arguments
              type: object
              properties: &fields
                namespaces: &namespaces {type: object, properties: {include: *words, exclude: *words}}
                evictableNamespaces: *namespaces
                labelSelector: {$ref: labelSelector}
                namespaceLabelSelector: {}
                nodeSelector: *text
                thresholds: {$ref: percentages}
                targetThresholds: {$ref: percentages}
                useDeviationThresholds: *flag
                numberOfNodes: *count
                metricsUtilization: {}
                evictionLimits: {}
                evictionModes: *words
                nodeAffinityType: *words
                includedTaints: *words
                excludedTaints: *words
                includePreferNoSchedule: *flag
                constraints: *words
                includeSoftConstraints: *flag
                podRestartThreshold: *count
                maxPodLifeTimeSeconds: *count
                minPodLifetimeSeconds: *count
                states: *words
                podStatusPhases: *words
                conditions: {}
                reasons: *words
                exitCodes: {}
                ownerKinds: {}
                excludeOwnerKinds: *words
                includingInitContainers: *flag
                includingEphemeralContainers: *flag
                nodeFit: *flag
                topologyBalanceNodeFit: *flag
                thresholdPriority: {type: integer}
                thresholdPriorityClassName: *text
                priorityThreshold: {}
                minReplicas: *count
                minPodAge: {$ref: duration}
                noEvictionPolicy: *text
                podProtections: {}
                evictFailedBarePods: *flag
                evictLocalStoragePods: *flag
                evictSystemCriticalPods: *flag
                evictDaemonSetPods: *flag
                ignorePvcPods: *flag
                ignorePodsWithoutPDB: *flag
strategies:
  type: object
  additionalProperties:
    type: object
    properties:
      enabled: *flag
      weight: {type: integer}
      params:
        type: object
        properties:
          <<: *fields
          nodeResourceUtilizationThresholds: *arguments
          podsHavingTooManyRestarts: *arguments
          podLifeTime: *arguments
          removeDuplicates: *arguments
          failedPods: *arguments
)";

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// A field of the policy, or of the evictor, which applies to every strategy.
void read_general_setting(Reading& reading, std::string_view name, const Spot& spot) {
  constexpr std::pair<std::string_view, std::string_view> kLimits[] = {
      {"maxNoOfPodsToEvictPerNode", "perCluster"},
      {"maxNoOfPodsToEvictPerNamespace", "perNamespace"},
      {"maxNoOfPodsToEvictTotal", "total"}};
  for (const auto& [old_name, limit] : kLimits) {
    if (name == old_name && spot.at)
      return reading.sketch.pace(object_of("limits", object_of(limit, spot.at).root()).root());
  }
  if (!is_set(spot.at) ||
      is_one_of(name, {"kind", "apiVersion", "metadata", "profiles", "strategies", "nodeFit"}))
    return;
  if (name == "minReplicas") return reading.sketch.pace(object_of("minClusters", spot.at).root());
  if (name == "minPodAge") return reading.sketch.pace(object_of("minAge", spot.at).root());
  if (!is_one_of(name,
                 {"nodeSelector", "labelSelector", "namespaceLabelSelector", "priorityThreshold"}))
    return reading.note(spot, "left out: it is about pods or nodes");
  reading.sketch.pace(object_of("dryRun", true).root());
  reading.refuse(
      spot,
      fmt::format(
          "{} is refused: only a strategy's own namespaces and labelSelector limit what it moves. "
          "Without it more could move, so the result has moves.dryRun",
          name));
}

// v1alpha1 has each strategy's arguments in an object of their own.
JsonDocument flattened(Json params) {
  JsonBuilder out;
  out.object([&] {
    for (const auto [name, value] : params.fields()) {
      if (!is_one_of(name, {"nodeResourceUtilizationThresholds", "podsHavingTooManyRestarts",
                            "podLifeTime", "removeDuplicates", "failedPods"})) {
        out.field(name, value);
        continue;
      }
      for (const Json::Field inner : value.fields()) out.field(inner.key, inner.value);
    }
  });
  return out.document();
}

Checked read_strategies(Reading& reading) {
  for (const auto [name, strategy] : reading.document["strategies"].fields()) {
    if (!strategy["enabled"].boolean()) continue;
    const Spot spot{"strategies." + printable(shorten(name, 64)), strategy};
    if (Checked done = reading.produce(spot, "", name, flattened(strategy["params"]).root()); !done)
      return done;
  }
  return {};
}

Checked read_descheduler_profile(Reading& reading, Json profile, const std::string& field) {
  std::map<std::string_view, Json> arguments;
  for (const Json config : profile["pluginConfig"].items())
    arguments[config["name"].text()] = config["args"];
  StringSet used;
  for (const auto [point, set] : profile["plugins"].fields()) {
    for (const Json plugin : set["enabled"].items()) {
      const Spot spot{fmt::format("{}.plugins.{}", field, point), plugin};
      const std::string_view name = plugin.text();
      used.emplace(name);
      if (std::ranges::count(set["disabled"].items(), plugin) > 0) continue;
      if (name != kEvictor) {
        if (Checked done = reading.produce(spot, point, name, arguments[name]); !done) return done;
      } else if (!is_one_of(point, {"filter", "evict", "preevictionfilter", "preEvictionFilter"})) {
        reading.refuse(
            spot, fmt::format("{} is refused: it does not serve `{}`; it belongs under `filter`",
                              name, point));
      }
    }
  }

  size_t index = 0;
  for (const Json config : profile["pluginConfig"].items()) {
    const Spot spot{fmt::format("{}.pluginConfig[{}]", field, index++), config};
    const std::string_view name = config["name"].text();
    if (name == kEvictor) {
      for (const auto [key, value] : config["args"].fields())
        read_general_setting(reading, key, {fmt::format("{}.args.{}", spot.field, key), value});
    } else if (const auto known = reading.look_up(spot, name); !known) {
      return error_of(known);
    } else if (!used.contains(name)) {
      reading.note(spot, fmt::format("{} is left out: it is not enabled", name));
    }
  }
  return {};
}

Checked read_descheduler(Reading& reading) {
  if (Checked sound = reading.expect(kDeschedulerFields); !sound) return sound;
  const std::string_view version = reading.document["apiVersion"].text();
  const char* foreign = version.ends_with('1') ? "profiles" : "strategies";
  if (const Json misplaced = reading.document[foreign]; misplaced && !version.empty())
    return tl::unexpected(
        FieldError{foreign, fmt::format("{} has no such field", version), misplaced});

  for (const auto [name, value] : reading.document.fields())
    read_general_setting(reading, name, {std::string(name), value});
  size_t index = 0;
  for (const Json profile : reading.document["profiles"].items()) {
    if (Checked done =
            read_descheduler_profile(reading, profile, fmt::format("profiles[{}]", index++));
        !done)
      return done;
  }
  return read_strategies(reading);
}

}  // namespace

Format descheduler_format() {
  return {kDescheduler,
          [](Json document) { return document["kind"].text() == "DeschedulerPolicy"; },
          read_descheduler};
}

}  // namespace berth::importers
