#pragma once

#include <gmock/gmock.h>

#include "controller/scheduler/conditions.h"
#include "controller/testing/test_bed.h"

// Pieces of placement specs, in YAML's flow style.
namespace berth::testing {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

inline std::string requiring(std::string_view selector) {
  return fmt::format("predicates: [{{requiredClusterSelector: {{{}}}}}]", selector);
}
inline std::string with_labels(std::string_view labels) {
  return requiring(fmt::format("labelSelector: {{matchLabels: {{{}}}}}", labels));
}
inline std::string with_cel(std::string_view expression) {
  return requiring(fmt::format("celSelector: {{celExpressions: [\"{}\"]}}", expression));
}
inline std::string built_in(std::string_view name, int weight = 1) {
  return fmt::format("{{scoreCoordinate: {{builtIn: {}}}, weight: {}}}", name, weight);
}
inline std::string cpu_score(int weight = 1) {
  return fmt::format(
      "{{scoreCoordinate: {{type: AddOn, addOn: {{resourceName: usage, scoreName: cpu}}}}, weight: "
      "{}}}",
      weight);
}
inline std::string ranked_by(std::string_view entries, std::string_view mode = "Exact") {
  return fmt::format("prioritizerPolicy: {{mode: {}, configurations: [{}]}}", mode, entries);
}
inline std::string grouped(std::string_view strategy) {
  return fmt::format("decisionStrategy: {{groupStrategy: {{{}}}}}", strategy);
}
inline std::string pick(int count, std::string_view rest = "") {
  return fmt::format("numberOfClusters: {}\n{}", count, rest);
}

inline std::string numbered(size_t number) { return fmt::format("m-{:03}", number); }

inline std::vector<Object> numbered_clusters(size_t count) {
  std::vector<Object> clusters;
  clusters.reserve(count);
  for (size_t i = 0; i < count; ++i) clusters.push_back(cluster(numbered(i)));
  return clusters;
}

}  // namespace berth::testing
