#include <set>

#include "base/names.h"
#include "base/text.h"
#include "base/yaml.h"
#include "model/codec.h"
#include "plugins/importers/formats.h"

namespace berth::importers {
namespace {

constexpr std::string_view kRuleFields = R"(
kind: {type: string}
apiVersion: {type: string}
metadata: {type: object, additionalProperties: {}}
spec:
  type: object
  properties:
    schedulerName: {type: string}
    clusterReplicas: {type: integer, minimum: 0, format: int32}
    clusters:
      type: array
      items: {type: object, required: [name], properties: {name: {type: string, format: label-value}}}
    clusterSelector: {$ref: labelSelector}
    clusterConditions:
      type: array
      maxItems: 16
      items:
        type: object
        properties:
          type: {type: string, format: qualified-name}
          status: {type: string, enum: ["", "True", "False", Unknown]}
    resourceHint:
      type: object
      properties:
        type: {type: string, enum: ["", cpu, memory]}
        order: {type: string, enum: ["", asc, desc]}
    policies: {}
status:
  type: object
  properties:
    decisions:
      type: array
      items:
        type: object
        required: [clusterName]
        properties: {clusterName: {type: string, format: dns-subdomain}, clusterNamespace: {type: string}}
)";

void write_head(Kind kind, const Key& key, Json labels, JsonBuilder& out) {
  out.field("apiVersion", info(kind).api_version);
  out.field("kind", info(kind).name);
  out.key("metadata").object([&] {
    out.field("name", key.name);
    out.field("namespace", key.ns);
    if (labels.size() > 0) out.field("labels", labels);
  });
}

// `clusters` goes by the label `name`, and overrides the selector.
JsonDocument rule_selector(Json spec) {
  if (spec["clusters"].size() == 0) return JsonDocument(spec["clusterSelector"]);
  JsonBuilder terms;
  terms.list([&] {
    terms.object([&] {
      terms.field("key", "name");
      terms.field("operator", "In");
      terms.key("values").list([&] {
        for (const Json cluster : spec["clusters"].items()) terms.value(cluster["name"]);
      });
    });
  });
  return object_of("matchExpressions", terms.view());
}

// A cluster that lacks the condition passes, and the last entry for a type counts.
JsonDocument rule_expressions(Json conditions) {
  std::map<std::string_view, std::string_view> wanted;
  for (const Json condition : conditions.items())
    wanted[condition["type"].text()] = condition["status"].text();
  JsonBuilder out;
  out.list([&] {
    for (const auto& [type, status] : wanted) {
      out.value(
          fmt::format("managedCluster.status.conditions == null || "
                      "managedCluster.status.conditions.all(c, c.type != '{}' || c.status == '{}')",
                      type, status));
    }
  });
  return out.document();
}

// Steady outweighs the whole range of the other, so that no held cluster is displaced.
JsonDocument rule_prioritizers(Json hint) {
  const std::string_view resource = hint["type"].text();
  const std::string by_size =
      resource.empty()
          ? ""
          : fmt::format(
                ", {{scoreCoordinate: {{type: BuiltIn, builtIn: ResourceAllocatable{}}}, weight: "
                "{}}}",
                resource == "cpu" ? "CPU" : "Memory", hint["order"].text() == "asc" ? -1 : 1);
  return constant_yaml(
      fmt::format("{{mode: Exact, configurations: [{{scoreCoordinate: {{type: BuiltIn, builtIn: "
                  "Steady}}, weight: 3}}{}]}}",
                  by_size));
}

JsonDocument placement_for(const Key& key, Json rule) {
  const Json spec = rule["spec"];
  const JsonDocument selector = rule_selector(spec);
  const JsonDocument expressions = rule_expressions(spec["clusterConditions"]);
  JsonBuilder required;
  required.object([&] {
    if (selector.root().size() > 0) required.field("labelSelector", selector.root());
    if (expressions.root().size() > 0)
      required.field("celSelector", object_of("celExpressions", expressions.root()).root());
  });

  JsonBuilder out;
  out.object([&] {
    write_head(Kind::kPlacement, key, rule["metadata"]["labels"], out);
    out.key("spec").object([&] {
      if (spec["clusterReplicas"]) out.field("numberOfClusters", spec["clusterReplicas"]);
      if (required.view().size() > 0)
        out.key("predicates").list([&] {
          out.value(object_of("requiredClusterSelector", required.view()).root());
        });
      if (spec["clusterReplicas"])
        out.field("prioritizerPolicy", rule_prioritizers(spec["resourceHint"]).root());
      out.field("tolerations", constant_yaml("[{operator: Exists}]").root());
    });
  });
  return out.document();
}

void add_seed_pages(const Key& placement, Json decided, std::vector<JsonDocument>& manifests) {
  std::set<std::string> names;
  for (const Json decision : decided.items()) names.insert(decision["clusterName"].string());
  JsonBuilder labels;
  labels.object([&] {
    labels.field(kPlacementLabel, placement.name);
    labels.field(kGroupIndexLabel, "0");
    labels.field(kGroupNameLabel, "");
  });
  for (size_t number = 1; !names.empty(); ++number) {
    std::vector<Decision> decisions;
    while (!names.empty() && decisions.size() < kPageCapacity)
      decisions.push_back({names.extract(names.begin()).value()});
    JsonBuilder out;
    out.object([&] {
      write_head(Kind::kPage, {placement.ns, page_name(placement.name, number)}, labels.view(),
                 out);
      encode_status(decisions, out.key("status"));
    });
    manifests.push_back(out.document());
  }
}

void note_differences(Reading& reading, const Key& key) {
  const Json rule = reading.document;
  const Json spec = rule["spec"];
  reading.note(
      {"", rule},
      fmt::format(
          "the Placement {} needs a ManagedClusterSetBinding in its namespace: the rule saw "
          "every cluster, as the set `global` has",
          key.text()));
  if (const Json user = rule["metadata"]["annotations"]["open-cluster-management.io/user-identity"])
    reading.note(
        {"metadata.annotations", user},
        "the rule was limited to the clusters that its author may see; bind only such sets");
  if (spec["clusterReplicas"].integer() > 0 && !rule["status"])
    reading.note({"", rule},
                 "it has no status, so other clusters may be picked than it has; convert what "
                 "`kubectl get -o yaml` prints");
  if (spec["clusterReplicas"] && spec["resourceHint"])
    reading.note({"spec.resourceHint", spec["resourceHint"]}, "it now guides only new picks");
  if (spec["policies"].size() > 0)
    reading.note({"spec.policies", spec["policies"]},
                 "left out: the rule's own controller ignores it");
}

Checked read_placement_rule(Reading& reading) {
  if (Checked sound = reading.expect(kRuleFields); !sound) return sound;
  const Json rule = reading.document;
  const Json name = rule["metadata"]["name"];
  if (name.text().empty()) return tl::unexpected(FieldError{"metadata.name", "is required", rule});
  if (const Result<Selector> selector =
          parse_selector(rule["spec"]["clusterSelector"], "spec.clusterSelector");
      !selector)
    return tl::unexpected(
        FieldError{"", selector.error().message, rule["spec"]["clusterSelector"]});

  const Key key{rule["metadata"]["namespace"].string(reading.options.default_namespace),
                name.string() + reading.options.placement_suffix};
  const auto refuse = [&](const Spot& spot, std::string_view why) {
    reading.refuse(spot,
                   fmt::format("the PlacementRule {} is refused: {}", quote(name.text()), why));
    return Checked();
  };
  const Json scheduler = rule["spec"]["schedulerName"];
  if (const std::string_view named = scheduler.text();
      !named.empty() && named != "default" && named != "mcm")
    return refuse({"spec.schedulerName", scheduler}, "another scheduler decides for it");
  if (key.name.size() > kMaxLabelValueLength)
    return refuse(
        {"metadata.name", name},
        fmt::format("with the suffix, its name is over {} characters", kMaxLabelValueLength));

  JsonDocument placement = placement_for(key, rule);
  if (const auto object = decode(Kind::kPlacement, placement.root(), Checking::kStrict); !object)
    return tl::unexpected(
        FieldError{object.error().field, object.error().problem, rule["metadata"]});
  add_seed_pages(key, rule["status"]["decisions"], reading.manifests);
  reading.manifests.push_back(std::move(placement));
  note_differences(reading, key);
  return {};
}

}  // namespace

Format placement_rule_format() {
  return {"placement-rule",
          [](Json document) { return document["kind"].text() == "PlacementRule"; },
          read_placement_rule, false};
}

}  // namespace berth::importers
