#include "plugins/framework/memos.h"

namespace berth {

ClusterBits ClusterTest::passing(const Fleet& fleet, const ClusterBits& among) {
  (among - known_).for_each([&](ClusterId id) {
    known_.insert(id);
    passed_.set(id, passes_(*fleet.clusters().get(id)));
  });
  return among & passed_;
}

std::shared_ptr<ClusterTest> ClusterTests::get(const std::string& name, Reads reads,
                                               std::function<bool(const Cluster&)> passes) {
  auto& tests = tests_[static_cast<size_t>(reads)];
  if (tests.size() + 1 >= tests.capacity() / 8 * 7)
    absl::erase_if(tests, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<ClusterTest>& known = tests[name];
  std::shared_ptr<ClusterTest> test = known.lock();
  if (!test) known = test = std::make_shared<ClusterTest>(std::move(passes));
  return test;
}

void ClusterTests::observe(const Change& change) {
  if (change.is<Cluster>() == nullptr) return;
  const auto forget = [&](Reads reads) {
    for (const auto& [name, known] : tests_[static_cast<size_t>(reads)]) {
      if (const std::shared_ptr<ClusterTest> test = known.lock())
        test->known_.erase(change.cluster);
    }
  };
  forget(Reads::kObject);
  if (!change.before) forget(Reads::kName);
}

std::span<const Key> PlacementGroups::members(const Fleet& fleet, const std::string& ns,
                                              std::string_view grouping, const GroupOf& group_of,
                                              std::string_view group) {
  const auto [entry, fresh] = groups_[ns].try_emplace(grouping);
  StringMap<std::vector<Key>>& groups = entry->second;
  if (fresh) {
    for_each_in_namespace(fleet.placements(), ns, [&](const Ptr<Placement>& placement) {
      if (std::string name = group_of(*placement); !name.empty())
        groups[std::move(name)].push_back(placement->meta.key);
    });
  }
  const std::vector<Key>* found = find_value(groups, group);
  return found == nullptr ? std::span<const Key>() : *found;
}

std::vector<Key> PlacementGroups::matching(const Fleet& fleet, const std::string& ns,
                                           const Selector& selector) {
  std::vector<Key> keys;
  const auto consider = [&](const Ptr<Placement>& placement) {
    if (matches(selector, placement->labels())) keys.push_back(placement->meta.key);
  };
  const auto term = std::ranges::find(selector, Requirement::Operator::kIn, &Requirement::op);
  if (term == selector.end()) {
    for_each_in_namespace(fleet.placements(), ns, consider);
    return keys;
  }
  const GroupOf by_value = [&](const Placement& placement) {
    const Json value = placement.labels()[term->key];
    return value ? "=" + value.string() : "";
  };
  for (const std::string& value : term->values) {
    for (const Key& key : members(fleet, ns, "label " + term->key, by_value, "=" + value))
      consider(fleet.placements().at(key));
  }
  return keys;
}

void PlacementGroups::observe(const Change& change) {
  const auto* before = change.was<Placement>();
  const auto* after = change.is<Placement>();
  if (before != nullptr && after != nullptr && before->same_request(*after)) return;
  if (before != nullptr || after != nullptr)
    groups_.erase((after != nullptr ? after : before)->meta.key.ns);
}

}  // namespace berth
