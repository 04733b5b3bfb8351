#pragma once

#include <functional>

#include "plugins/framework/registry.h"

// Answers that many placements share, and that stay good until an object changes.
namespace berth {

// Which clusters pass some test that is too slow to repeat for each placement.
class ClusterTest {
 public:
  explicit ClusterTest(std::function<bool(const Cluster&)> passes) : passes_(std::move(passes)) {}

  // Those of `among` that pass.
  ClusterBits passing(const Fleet& fleet, const ClusterBits& among);

 private:
  friend class ClusterTests;

  std::function<bool(const Cluster&)> passes_;
  ClusterBits known_;
  ClusterBits passed_;
};

class ClusterTests final : public SharedState {
 public:
  enum class Reads { kName, kObject };

  // The test that has this name, or else a new one. It lives for as long as somebody has it.
  std::shared_ptr<ClusterTest> get(const std::string& name, Reads reads,
                                   std::function<bool(const Cluster&)> passes);
  void observe(const Change& change) override;

 private:
  std::array<StringMap<std::weak_ptr<ClusterTest>>, 2> tests_;  // By what they read.
};

// The placements of a namespace, grouped by something in their metadata.
class PlacementGroups final : public SharedState {
 public:
  using GroupOf = std::function<std::string(const Placement&)>;

  // In order of name. `grouping` names `group_of`, which says "" for a placement in no group.
  // Valid until a placement next changes.
  std::span<const Key> members(const Fleet& fleet, const std::string& ns, std::string_view grouping,
                               const GroupOf& group_of, std::string_view group);
  // The placements that the selector matches.
  std::vector<Key> matching(const Fleet& fleet, const std::string& ns, const Selector& selector);
  void observe(const Change& change) override;

 private:
  StringMap<StringMap<StringMap<std::vector<Key>>>> groups_;  // By namespace, grouping and group.
};

}  // namespace berth
