// An explanation in the shape of OCM's debug result.

#include "controller/inspect/explain.h"

namespace berth {
namespace {

using ExplainedCluster = api::Explanation::Cluster;

void write_filter_results(const api::Explanation& explanation, JsonBuilder& out) {
  std::vector<const ExplainedCluster*> left;
  for (const ExplainedCluster& cluster : explanation.clusters()) {
    if (cluster.verdict() != api::Explanation::VERDICT_OUT_OF_REACH) left.push_back(&cluster);
  }
  std::ranges::sort(left, {}, &ExplainedCluster::name);
  std::string names;
  for (const api::Explanation::Filter& filter : explanation.filters()) {
    names += (names.empty() ? "" : ",") + filter.name();
    std::erase_if(left, [&](const auto* cluster) { return cluster->filter() == filter.name(); });
    out.object([&] {
      out.field("name", names);
      out.key("filteredClusters").list([&] {
        for (const ExplainedCluster* cluster : left) out.value(cluster->name());
      });
    });
  }
}

void write_prioritizer_result(const api::Explanation::Prioritizer& prioritizer,
                              std::span<const ExplainedCluster* const> ranked, JsonBuilder& out) {
  out.object([&] {
    out.field("name", prioritizer.name());
    out.field("weight", prioritizer.weight());
    out.key("scores").object([&] {
      for (const ExplainedCluster* cluster : ranked) {
        for (const api::Explanation::Score& score : cluster->scores()) {
          if (score.prioritizer() == prioritizer.name()) out.field(cluster->name(), score.value());
        }
      }
    });
  });
}

}  // namespace

void write_ocm_fields(const api::Explanation& explanation, JsonBuilder& out) {
  out.field("placement", parse_json(explanation.manifest()).value_or(JsonDocument()).root());
  out.key("filteredPipelineResults").list([&] { write_filter_results(explanation, out); });

  std::vector<const ExplainedCluster*> ranked;
  for (const ExplainedCluster& cluster : explanation.clusters()) {
    if (cluster.has_total()) ranked.push_back(&cluster);
  }
  std::ranges::sort(ranked, {}, &ExplainedCluster::name);
  out.key("prioritizeResults").list([&] {
    for (const api::Explanation::Prioritizer& prioritizer : explanation.prioritizers())
      write_prioritizer_result(prioritizer, ranked, out);
  });
  std::ranges::stable_sort(ranked, std::greater(), &ExplainedCluster::total);
  out.key("aggregatedScores").list([&] {
    for (const ExplainedCluster* cluster : ranked) {
      out.object([&] {
        out.field("clusterName", cluster->name());
        out.field("score", cluster->total());
      });
    }
  });
}

}  // namespace berth
