#include "base/overloaded.h"
#include "model/codec.h"

namespace berth {
namespace {

void encode_condition(const Condition& condition, JsonBuilder& out) {
  out.object([&] {
    out.field("type", condition.type);
    out.field("status", condition.status);
    out.field("reason", condition.reason);
    out.field("message", condition.message);
    if (condition.observed_generation != 0)
      out.field("observedGeneration", condition.observed_generation);
    out.field("lastTransitionTime", format_time(condition.since));
  });
}

void encode_group(const GroupStatus& group, JsonBuilder& out) {
  out.object([&] {
    out.field("decisionGroupIndex", group.index);
    out.field("decisionGroupName", group.name);
    out.field("clusterCount", group.cluster_count);
    out.key("decisions").list([&] {
      for (const std::string& page : group.pages) out.value(page);
    });
  });
}

void encode_fields(const JsonDocument& source, JsonBuilder& out) {
  for (const auto [key, value] : source.root().fields()) {
    if (key != "apiVersion" && key != "kind") out.field(key, value);
  }
}

}  // namespace

void encode_status(const PlacementStatus& status, JsonBuilder& out) {
  out.object([&] {
    out.field("numberOfSelectedClusters", status.selected);
    out.key("decisionGroups").list([&] {
      for (const GroupStatus& group : status.groups) encode_group(group, out);
    });
    out.key("conditions").list([&] {
      for (const Condition& condition : status.conditions) encode_condition(condition, out);
    });
    if (status.last_score_update)
      out.field("lastScoreUpdateTime", format_time(*status.last_score_update));
  });
}

void encode_status(std::span<const Decision> decisions, JsonBuilder& out) {
  out.object([&] {
    out.key("decisions").list([&] {
      for (const Decision& decision : decisions) {
        out.object([&] {
          out.field("clusterName", decision.cluster);
          out.field("reason", decision.reason);
          if (decision.score) out.field("score", *decision.score);
        });
      }
    });
  });
}

void encode(const Object& object, JsonBuilder& out) {
  out.object([&] {
    out.field("apiVersion", info(kind_of(object)).api_version);
    out.field("kind", info(kind_of(object)).name);
    std::visit(Overloaded{[&](const Ptr<Placement>& placement) {
                            encode_fields(placement->source, out);
                            if (placement->status != PlacementStatus{})
                              encode_status(placement->status, out.key("status"));
                          },
                          [&](const Ptr<Page>& page) {
                            out.field("metadata", page->metadata.root());
                            if (page->decisions) encode_status(*page->decisions, out.key("status"));
                          },
                          [&](const auto& other) { encode_fields(other->source, out); }},
               object);
  });
}

JsonDocument encode(const Object& object) {
  JsonBuilder out;
  encode(object, out);
  return out.document();
}

}  // namespace berth
