#pragma once

#include <functional>

#include "plugins/testing/builders.h"

namespace berth::bench {

// A seeded fleet in twelve regions. A tenth of the placements take a region's production clusters.
// The rest pick up to ten from four regions: by a score, by memory, with CEL, or by the defaults.
struct Shape {
  using Strings = std::map<std::string, std::string>;

  size_t clusters = 10'000;
  size_t placements = 1'000;
  size_t namespaces = 20;
  unsigned seed = 1;
  size_t unique_labels = 1;    // On each cluster.
  size_t padding = 0;          // Bytes of an annotation on each cluster.
  bool distinct_cel = false;   // Every placement has an expression of its own.
  std::string more_spec = {};  // YAML for the placements that pick a few.
  // Of the placements that pick a few, by their number, and without the prefix.
  std::function<Strings(size_t)> annotations = {};
};

struct EdgeFleet {
  explicit EdgeFleet(const Shape& shape);

  // As an agent's heartbeat leaves it: with a new time on a condition.
  Object heartbeat(size_t number, int64_t tick) const;
  Object tainted(size_t number) const;

  std::vector<testing::ClusterBuilder> clusters;
  std::vector<Object> objects;  // All, the placements last.
};

}  // namespace berth::bench
