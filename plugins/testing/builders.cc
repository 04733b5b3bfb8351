#include "plugins/testing/builders.h"

#include <stdexcept>

#include "base/yaml.h"
#include "model/codec.h"

namespace berth::testing {
namespace {

using Strings = std::map<std::string, std::string>;

Object or_throw(tl::expected<Object, FieldError> object) {
  if (!object) throw std::invalid_argument(object.error().text());
  return *std::move(object);
}

JsonDocument yaml_or_throw(std::string_view text) {
  Result<std::vector<YamlDocument>> documents = parse_yaml(text);
  if (!documents) throw std::invalid_argument(documents.error().message);
  return std::move(documents->at(0).content);
}

void write_strings(std::string_view field, const Strings& strings, JsonBuilder& out) {
  out.key(field).object([&] {
    for (const auto& [key, value] : strings) out.field(key, value);
  });
}

Object make(Kind kind, const Key& key, const Strings& labels, const Strings& annotations,
            const auto& write_rest) {
  JsonBuilder out;
  out.object([&] {
    out.field("apiVersion", info(kind).api_version);
    out.field("kind", info(kind).name);
    out.key("metadata").object([&] {
      out.field("name", key.name);
      out.field("namespace", key.ns);
      write_strings("labels", labels, out);
      write_strings("annotations", annotations, out);
    });
    write_rest(out);
  });
  return or_throw(decode(kind, out.view(), Checking::kStrict));
}

void write_named_values(const auto& values, JsonBuilder& out) {
  out.list([&] {
    for (const auto& entry : values) {
      out.object([&] {
        out.field("name", entry.first);
        out.field("value", entry.second);
      });
    }
  });
}

void write_taint(const Taint& taint, JsonBuilder& out) {
  out.object([&] {
    out.field("key", taint.type.key);
    out.field("effect", name_of(taint.type.effect));
    out.field("timeAdded", format_time(taint.added));
  });
}

void write_condition(const std::string& type, bool status, WallTime since, JsonBuilder& out) {
  out.object([&] {
    out.field("type", type);
    out.field("status", status ? "True" : "False");
    out.field("reason", "Reported");
    out.field("message", "");
    out.field("lastTransitionTime", format_time(since));
  });
}

}  // namespace

ClusterBuilder& ClusterBuilder::label(const std::string& key, const std::string& value) {
  labels_[key] = value;
  return *this;
}

ClusterBuilder& ClusterBuilder::claim(const std::string& name, const std::string& value) {
  claims_[name] = value;
  return *this;
}

ClusterBuilder& ClusterBuilder::taint(const std::string& key, TaintEffect effect, WallTime added) {
  taints_.push_back({{key, "", effect}, added});
  return *this;
}

ClusterBuilder& ClusterBuilder::allocatable(const std::string& resource,
                                            const std::string& quantity) {
  resources_[resource] = quantity;
  return *this;
}

ClusterBuilder& ClusterBuilder::condition(const std::string& type, bool status, WallTime since) {
  conditions_[type] = {status, since};
  return *this;
}

ClusterBuilder& ClusterBuilder::untainted() {
  taints_.clear();
  return *this;
}

Object ClusterBuilder::build() const {
  return make(Kind::kCluster, {"", name_}, labels_, {}, [&](JsonBuilder& out) {
    out.key("spec").object([&] {
      out.key("taints").list([&] {
        for (const Taint& taint : taints_) write_taint(taint, out);
      });
    });
    out.key("status").object([&] {
      write_strings("allocatable", resources_, out);
      write_strings("capacity", resources_, out);
      write_named_values(claims_, out.key("clusterClaims"));
      out.key("conditions").list([&] {
        for (const auto& [type, state] : conditions_)
          write_condition(type, state.first, state.second, out);
      });
    });
  });
}

Key key(std::string_view name) {
  const size_t slash = name.find('/');
  if (slash == std::string_view::npos) return {"app", std::string(name)};
  return {std::string(name.substr(0, slash)), std::string(name.substr(slash + 1))};
}

Object placement(std::string_view name, std::string_view spec, const Strings& annotations,
                 const Strings& labels) {
  return make(Kind::kPlacement, key(name), labels, annotations,
              [&](JsonBuilder& out) { out.field("spec", yaml_or_throw(spec).root()); });
}

Object cluster_set(std::string_view name, std::string_view label_selector) {
  const std::string spec = fmt::format(
      "clusterSelector: {{selectorType: LabelSelector, labelSelector: {}}}", label_selector);
  return make(Kind::kClusterSet, key(name), {}, {},
              [&](JsonBuilder& out) { out.field("spec", yaml_or_throw(spec).root()); });
}

Object binding(std::string_view name) {
  return make(Kind::kBinding, key(name), {}, {}, [&](JsonBuilder& out) {
    out.key("spec").object([&] { out.field("clusterSet", key(name).name); });
  });
}

Object score(std::string_view cluster, std::string_view name,
             const std::map<std::string, int>& values, WallTime valid_until) {
  return make(Kind::kScore, {std::string(cluster), std::string(name)}, {}, {},
              [&](JsonBuilder& out) {
                out.key("status").object([&] {
                  write_named_values(values, out.key("scores"));
                  if (valid_until != kNever) out.field("validUntil", format_time(valid_until));
                });
              });
}

Object page(std::string_view placement, size_t number, const std::vector<std::string>& clusters) {
  const Key owner = key(placement);
  const Strings labels{{std::string(kPlacementLabel), owner.name},
                       {std::string(kGroupIndexLabel), "0"},
                       {std::string(kGroupNameLabel), ""}};
  std::vector<Decision> decisions;
  decisions.reserve(clusters.size());
  for (const std::string& name : clusters) decisions.push_back({name});
  return make(Kind::kPage, {owner.ns, page_name(owner.name, number)}, labels, {},
              [&](JsonBuilder& out) { encode_status(decisions, out.key("status")); });
}

Object config_map(std::string_view name, const Strings& data) {
  return make(Kind::kConfigMap, key(name), {}, {},
              [&](JsonBuilder& out) { write_strings("data", data, out); });
}

Object edited(const Object& object, std::string_view patch) {
  return or_throw(patched(object, yaml_or_throw(patch).root(), Checking::kStrict));
}

}  // namespace berth::testing
