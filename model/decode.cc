#include "model/codec.h"
#include "model/kind_schemas.h"

namespace berth {
namespace {

WallTime time_or(Json text, WallTime fallback) {
  return text ? parse_time(text.text()).value_or(fallback) : fallback;
}

Meta decode_meta(Json metadata) {
  return {.key = {metadata["namespace"].string(), metadata["name"].string()},
          .uid = metadata["uid"].string(),
          .resource_version = metadata["resourceVersion"].string(),
          .generation = metadata["generation"].integer(),
          .deleting = static_cast<bool>(metadata["deletionTimestamp"])};
}

Cluster decode_cluster(Meta meta, Json normal) {
  Cluster cluster{std::move(meta), JsonDocument(normal)};
  for (const Json taint : normal["spec"]["taints"].items()) {
    // OCM treats an effect that it does not know as NoSelect.
    const auto effect = parse_taint_effect(taint["effect"].text()).value_or(TaintEffect::kNoSelect);
    cluster.taints.push_back({{taint["key"].string(), taint["value"].string(), effect},
                              time_or(taint["timeAdded"], kZeroTime)});
  }
  return cluster;
}

Result<std::optional<Selector>> decode_members(const std::string& set_name, Json selector) {
  const std::string_view type = selector["selectorType"].text();
  if (type.empty() || type == "ExclusiveClusterSetLabel") {
    return Selector{{std::string(kClusterSetLabel), Requirement::Operator::kIn, {set_name}}};
  }
  if (type != "LabelSelector") return invalid("spec.clusterSelector.selectorType is not known");
  if (!selector["labelSelector"]) return std::optional<Selector>();
  Result<Selector> labels =
      parse_selector(selector["labelSelector"], "spec.clusterSelector.labelSelector");
  if (!labels) return error_of(labels);
  return *std::move(labels);
}

PlacementStatus decode_placement_status(Json json) {
  PlacementStatus status{.selected = json["numberOfSelectedClusters"].integer()};
  for (const Json item : json["decisionGroups"].items()) {
    GroupStatus& group = status.groups.emplace_back();
    group.index = item["decisionGroupIndex"].integer();
    group.name = item["decisionGroupName"].text();
    group.cluster_count = item["clusterCount"].integer();
    for (const Json page : item["decisions"].items()) group.pages.push_back(page.string());
  }
  for (const Json item : json["conditions"].items()) {
    status.conditions.push_back({.type = item["type"].string(),
                                 .status = item["status"].string(),
                                 .reason = item["reason"].string(),
                                 .message = item["message"].string(),
                                 .observed_generation = item["observedGeneration"].integer(),
                                 .since = time_or(item["lastTransitionTime"], kZeroTime)});
  }
  status.last_score_update = parse_time(json["lastScoreUpdateTime"].text());
  return status;
}

Placement decode_placement(Meta meta, Json normal) {
  JsonBuilder request;
  request.object([&] {
    for (const auto [key, value] : normal.fields()) {
      if (key != "status") request.field(key, value);
    }
  });
  return {std::move(meta), request.document(), decode_placement_status(normal["status"])};
}

Page decode_page(Meta meta, Json normal) {
  Page page{std::move(meta), JsonDocument(normal["metadata"])};
  if (const Json items = normal["status"]["decisions"]) {
    page.decisions.emplace().reserve(items.size());
    for (const Json item : items.items()) {
      const Json score = item["score"];
      page.decisions->push_back({item["clusterName"].string(), item["reason"].string(),
                                 score ? std::optional(score.integer()) : std::nullopt});
    }
  }
  return page;
}

template <typename T>
Object share(T object) {
  return std::make_shared<const T>(std::move(object));
}

Object decode_normal(Kind kind, Meta meta, Json normal) {
  switch (kind) {
    case Kind::kCluster:
      return share(decode_cluster(std::move(meta), normal));
    case Kind::kClusterSet: {
      auto members = decode_members(meta.key.name, normal["spec"]["clusterSelector"]);
      return share(ClusterSet{std::move(meta), JsonDocument(normal), std::move(members)});
    }
    case Kind::kBinding:
      return share(Binding{std::move(meta), JsonDocument(normal)});
    case Kind::kScore:
      return share(Score{std::move(meta), JsonDocument(normal),
                         time_or(normal["status"]["validUntil"], kNever)});
    case Kind::kPlacement:
      return share(decode_placement(std::move(meta), normal));
    case Kind::kPage:
      return share(decode_page(std::move(meta), normal));
    case Kind::kConfigMap:
      break;
  }
  return share(ConfigMap{std::move(meta), JsonDocument(normal)});
}

// Gives the document the namespace that an API server would: the default, or none.
JsonDocument with_namespace(Json document, std::string_view ns) {
  JsonBuilder patch;
  patch.object([&] {
    patch.key("metadata").object([&] {
      ns.empty() ? patch.key("namespace").null() : patch.field("namespace", ns);
    });
  });
  return merge_patch(document, patch.view());
}

}  // namespace

tl::expected<Object, FieldError> decode(Kind kind, Json document, Checking checking,
                                        std::string_view default_namespace) {
  thread_local JsonBuilder normal;
  normal.clear();
  if (auto done = schema_of(kind).conform(document, checking, normal); !done) return error_of(done);
  Meta meta = decode_meta(normal.view()["metadata"]);
  if (meta.key.ns.empty() != info(kind).namespaced)
    return decode_normal(kind, std::move(meta), normal.view());

  meta.key.ns = info(kind).namespaced ? default_namespace : "";
  const JsonDocument moved = with_namespace(normal.view(), meta.key.ns);
  // Once more, to put the new key in order: it must equal an object that spells its namespace out.
  normal.clear();
  (void)schema_of(kind).conform(moved.root(), Checking::kTrusted, normal);
  return decode_normal(kind, std::move(meta), normal.view());
}

tl::expected<Object, FieldError> patched(const Object& object, Json patch, Checking checking) {
  auto result = decode(kind_of(object), merge_patch(encode(object).root(), patch).root(), checking,
                       meta_of(object).key.ns);
  if (!result) result.error().at = {};  // It pointed into the merged document.
  return result;
}

}  // namespace berth
