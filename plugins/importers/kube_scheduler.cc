#include <fmt/format.h>

#include "base/text.h"
#include "base/yaml.h"
#include "plugins/importers/formats.h"

namespace berth::importers {
namespace {

constexpr std::string_view kKubeScheduler = "kube-scheduler";

constexpr std::string_view kPolicyFields = R"(
kind: {type: string}
apiVersion: {type: string}
metadata: {}
predicates:
  type: array
  maxItems: 100
  items:
    type: object
    required: [name]
    properties:
      name: {type: string}
      order: {type: integer}
      argument: {type: object, properties: {labelsPresence: {}, serviceAffinity: {}}}
priorities:
  type: array
  maxItems: 100
  items:
    type: object
    required: [name, weight]
    properties:
      name: {type: string}
      weight: {type: integer, minimum: 1, format: int32}
      argument:
        type: object
        properties:
          labelPreference: {}
          serviceAntiAffinity: {}
          requestedToCapacityRatioArguments:
            type: object
            properties:
              shape:
                type: array
                items: {type: object, properties: {utilization: {type: integer}, score: {type: integer}}}
              resources:
                type: array
                items: {type: object, required: [name], properties: {name: {type: string}, weight: {type: integer}}}
extenders: {type: array, items: {type: object, additionalProperties: {}}}
extender: {type: object, additionalProperties: {}}
hardPodAffinitySymmetricWeight: {type: integer}
alwaysCheckAllPredicates: {type: boolean}
)";

// Those of kube-scheduler's defaults that mean something to a fleet.
constexpr std::string_view kPolicyDefaults = R"(
predicates:
  - {name: GeneralPredicates}
  - {name: MatchInterPodAffinity}
  - {name: PodToleratesNodeTaints}
  - {name: EvenPodsSpread}
priorities:
  - {name: SelectorSpreadPriority, weight: 1}
  - {name: LeastRequestedPriority, weight: 1}
  - {name: NodeAffinityPriority, weight: 1}
  - {name: EvenPodsSpreadPriority, weight: 2}
)";

Result<> fits_resources(Entry& entry) {
  entry.sketch.enable("ResourceFit", constant_yaml("{overcommit: {cpu: 1, memory: 1}}").root());
  return {};
}

Result<> general_predicates(Entry& entry) {
  entry.sketch.enable("ClusterName");
  entry.sketch.enable("Predicate");
  return fits_resources(entry);
}

std::function<Result<>(Entry&)> weighs_bookings(std::string_view plugin) {
  return [plugin](Entry& entry) {
    entry.sketch.keep_books();
    return weighs(plugin)(entry);
  };
}

Result<> capacity_ratio(Entry& entry) {
  std::vector<int64_t> scores;
  for (const Json point : entry.arguments["shape"].items())
    scores.push_back(point["score"].integer());
  const bool rises = !scores.empty() && std::ranges::is_sorted(scores);
  const bool falls = std::ranges::is_sorted(scores, std::greater());
  if (rises == falls) return invalid("its shape must only rise, or only fall");
  const std::string_view plugin = rises ? "MostAllocated" : "LeastAllocated";
  if (scores.size() > 2) entry.notes.emplace_back("the shape becomes a straight line");

  JsonBuilder resources;
  resources.object([&] {
    for (const Json resource : entry.arguments["resources"].items())
      resources.field(resource["name"].text(), std::max<int64_t>(1, resource["weight"].integer()));
  });
  if (resources.view().size() > 0)
    entry.sketch.enable(plugin, object_of("resources", resources.view()).root());
  return weighs_bookings(plugin)(entry);
}

Checked read_policy_list(Reading& reading, std::string_view section) {
  static const JsonDocument defaults = constant_yaml(kPolicyDefaults);
  const Json given = reading.document[section];
  size_t index = 0;
  for (const Json item : (given ? given : defaults[section]).items()) {
    const Spot spot = given ? Spot{fmt::format("{}[{}]", section, index++), item}
                            : Spot{std::string(section), reading.document};
    // An entry with an argument has a name of its author's choosing.
    std::string_view name = item["name"].text();
    Json arguments;
    for (const auto [kind, value] : item["argument"].fields()) {
      if (value) std::tie(name, arguments) = std::pair(kind, value);
    }
    if (Checked done = reading.produce(spot, section, name, arguments, item["weight"].integer(1));
        !done)
      return done;
  }
  return {};
}

void refuse_extender(Reading& reading, const Spot& extender) {
  std::vector<std::string_view> verbs;
  for (const std::string_view verb : {"filter", "prioritize", "preempt", "bind"}) {
    if (!extender.at[fmt::format("{}Verb", verb)].text().empty()) verbs.push_back(verb);
  }
  reading.refuse(
      extender,
      fmt::format("the extender is refused: it speaks HTTP about pods and nodes. Serve "
                  "berth.extender.v1 over gRPC, and list that under the profile's `extenders`{}{}",
                  verbs.empty() ? "" : ", with ", fmt::join(verbs, ", ")));
}

Checked read_policy(Reading& reading) {
  Checked done = reading.expect(kPolicyFields);
  if (done) done = read_policy_list(reading, "predicates");
  if (done) done = read_policy_list(reading, "priorities");
  if (!done) return done;
  reading.sketch.disable("Balance");
  size_t index = 0;
  for (const Json extender : reading.document["extenders"].items())
    refuse_extender(reading, {fmt::format("extenders[{}]", index++), extender});
  if (const Json only = reading.document["extender"]) refuse_extender(reading, {"extender", only});

  if (!reading.sketch.has("Predicate")) {
    reading.note({"predicates", reading.document["predicates"]},
                 "Predicate stays on without MatchNodeSelector, or every placement would match "
                 "every cluster");
  }
  for (const char* field : {"hardPodAffinitySymmetricWeight", "alwaysCheckAllPredicates"}) {
    if (const Json value = reading.document[field])
      reading.note({field, value}, "left out: Berth has no such setting");
  }
  return {};
}

bool is_policy(Json document) {
  const std::string_view version = document["apiVersion"].text("v1");
  return document["kind"].text() == "Policy" &&
         (version == "v1" || version.starts_with("kubescheduler.config.k8s.io/"));
}

}  // namespace

Format kube_scheduler_format() { return {kKubeScheduler, is_policy, read_policy}; }

void add_kube_scheduler_producers(std::vector<Producer>& producers) {
  std::string_view section = "predicates";
  const auto add = [&](std::initializer_list<std::string_view> names,
                       const std::function<Result<>(Entry&)>& produce) {
    for (const std::string_view name : names)
      producers.push_back({kKubeScheduler, name, section, produce});
  };
  add({"GeneralPredicates"}, general_predicates);
  add({"PodFitsResources"}, fits_resources);
  add({"HostName", "PodFitsHost"}, enables({"ClusterName"}));
  add({"MatchNodeSelector", "PodMatchNodeSelector"}, enables({"Predicate"}));
  // A cluster that is cordoned or unavailable has a taint.
  add({"PodToleratesNodeTaints", "PodToleratesNodeNoExecuteTaints", "CheckNodeUnschedulable",
       "CheckNodeCondition"},
      enables({"TaintToleration"}));
  add({"MatchInterPodAffinity"}, enables({"PlacementAffinity"}));
  add({"EvenPodsSpread"}, enables({"Spread"}));
  add({"PodFitsHostPorts", "PodFitsPorts"}, refuses("clusters have no host ports"));
  add({"NoDiskConflict", "NoVolumeZoneConflict", "NoVolumeNodeConflict", "CheckVolumeBinding",
       "MaxEBSVolumeCount", "MaxGCEPDVolumeCount", "MaxAzureDiskVolumeCount",
       "MaxCinderVolumeCount", "MaxCSIVolumeCountPred", "MaxCSIVolumeCount"},
      refuses("placements have no volumes"));
  add({"CheckNodeMemoryPressure", "CheckNodeDiskPressure", "CheckNodePIDPressure"},
      refuses("clusters report no pressure; RemoveFailed can bar them by a condition or a score"));
  add({"CheckNodeLabelPresence", "labelsPresence"},
      refuses("labels are for each placement's own predicates to ask for"));
  add({"CheckServiceAffinity", "serviceAffinity"},
      refuses("a fleet has no services; a placement can ask for affinity.with"));

  section = "priorities";
  add({"LeastRequestedPriority"}, weighs_bookings("LeastAllocated"));
  add({"MostRequestedPriority"}, weighs_bookings("MostAllocated"));
  add({"RequestedToCapacityRatioPriority", "requestedToCapacityRatioArguments"}, capacity_ratio);
  add({"SelectorSpreadPriority", "ServiceSpreadingPriority"}, weighs("Balance"));
  add({"EvenPodsSpreadPriority"}, weighs("Spread"));
  add({"NodeAffinityPriority"}, weighs("ClusterAffinity"));
  // PreferNoSelect ranks last at any weight.
  add({"TaintTolerationPriority"}, enables({"TaintToleration"}));
  add({"EqualPriority"}, enables({}));
  add({"BalancedResourceAllocation"},
      refuses("no plugin evens out a cluster's cpu against its memory"));
  add({"InterPodAffinityPriority"},
      refuses("affinity between placements is a filter, and never a preference"));
  add({"NodePreferAvoidPodsPriority"},
      refuses("clusters have no such annotation; give them a PreferNoSelect taint"));
  add({"ImageLocalityPriority"}, refuses("clusters report no images"));
  add({"ResourceLimitsPriority"}, refuses("placements have requests, and no limits"));
  add({"labelPreference"},
      refuses("labels are for each placement's own affinity.preferred to ask for"));
  add({"serviceAntiAffinity"},
      refuses("a fleet has no services; a placement can ask for a spreadPolicy"));
}

}  // namespace berth::importers
