#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/fleet/cluster_ids.h"
#include "model/fleet/cluster_index.h"
#include "model/fleet/decision_index.h"
#include "model/fleet/inputs.h"
#include "model/fleet/score_index.h"

namespace berth {

// What one update did to the fleet.
struct Change {
  std::optional<Object> before;
  std::optional<Object> after;
  // For a ManagedCluster or an AddOnPlacementScore: which cluster, and which of its facts differ.
  ClusterId cluster = 0;
  std::vector<Input> inputs;

  // Null if there is no such object, or it is of another kind.
  template <typename T>
  const T* was() const {
    return as<T>(before);
  }
  template <typename T>
  const T* is() const {
    return as<T>(after);
  }

 private:
  template <typename T>
  static const T* as(const std::optional<Object>& object) {
    const Ptr<T>* typed = object ? std::get_if<Ptr<T>>(&*object) : nullptr;
    return typed == nullptr ? nullptr : typed->get();
  }
};

// Every object of a hub, indexed for scheduling. For one thread only, even to read: another
// thread builds its own from a snapshot.
class Fleet {
 public:
  Fleet() = default;
  Fleet(const Fleet&) = delete;
  Fleet& operator=(const Fleet&) = delete;

  Change apply(const Object& object) { return replace(id_of(object), object); }
  Change erase(const ObjectId& id) { return replace(id, std::nullopt); }
  void intend(const Key& placement, std::span<const ClusterId> added,
              std::span<const ClusterId> removed) {
    decisions_.intend(placement, added, removed);
  }

  // Keeps a cluster's number from being reused.
  void pin(ClusterId id) { ids_.acquire(id); }
  void unpin(ClusterId id) { ids_.release(id); }

  std::optional<Object> find(const ObjectId& id) const;
  std::vector<Object> snapshot() const;
  void snapshot(Kind kind, std::vector<Object>& objects) const;

  const ClusterIds& ids() const { return ids_; }
  const ClusterIndex& clusters() const { return clusters_; }
  const ScoreIndex& scores() const { return scores_; }
  const DecisionIndex& decisions() const { return decisions_; }
  const std::map<Key, Ptr<Placement>>& placements() const { return placements_; }
  const std::map<Key, Ptr<Binding>>& bindings() const { return bindings_; }
  const std::map<Key, Ptr<ClusterSet>>& cluster_sets() const { return sets_; }

  const std::map<Key, Ptr<ConfigMap>>& config_maps() const { return config_maps_; }

  // The sets that exist and have a binding in the namespace, by name.
  std::vector<Ptr<ClusterSet>> sets_bound_to(const std::string& ns) const;

 private:
  Change replace(const ObjectId& id, std::optional<Object> object);

  ClusterIds ids_;
  ClusterIndex clusters_;
  ScoreIndex scores_;
  DecisionIndex decisions_{ids_};
  std::map<Key, Ptr<ClusterSet>> sets_;
  std::map<Key, Ptr<Binding>> bindings_;
  std::map<Key, Ptr<Placement>> placements_;
  std::map<Key, Ptr<ConfigMap>> config_maps_;
};

// Visits the values of one namespace in a map that is ordered by Key.
void for_each_in_namespace(auto& by_key, const std::string& ns, auto&& visit) {
  for (auto entry = by_key.lower_bound(Key{ns, ""}); entry != by_key.end() && entry->first.ns == ns;
       ++entry) {
    visit(entry->second);
  }
}

}  // namespace berth
