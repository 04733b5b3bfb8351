#include "model/fleet/fleet.h"

namespace berth {
namespace {

template <typename T>
Ptr<T> typed_or_null(const std::optional<Object>& object) {
  return object ? std::get<Ptr<T>>(*object) : nullptr;
}

template <typename T>
std::optional<Object> object_or_nothing(Ptr<T> typed) {
  if (!typed) return std::nullopt;
  return Object(std::move(typed));
}

template <typename T>
std::optional<Object> find_in(const std::map<Key, Ptr<T>>& objects, const Key& key) {
  const Ptr<T>* found = find_value(objects, key);
  return object_or_nothing(found == nullptr ? nullptr : *found);
}

template <typename T>
std::optional<Object> replace_in(std::map<Key, Ptr<T>>& objects, const Key& key,
                                 const std::optional<Object>& object) {
  const auto entry = objects.try_emplace(key).first;
  Ptr<T> before = std::exchange(entry->second, typed_or_null<T>(object));
  if (!object) objects.erase(entry);
  return object_or_nothing(std::move(before));
}

}  // namespace

Change Fleet::replace(const ObjectId& id, std::optional<Object> object) {
  Change change{.after = std::move(object)};
  switch (id.kind) {
    case Kind::kCluster:
      change.cluster = ids_.acquire(id.key.name);
      change.before =
          object_or_nothing(clusters_.set(change.cluster, typed_or_null<Cluster>(change.after)));
      if (change.before || change.after)
        change.inputs = changed_inputs(change.was<Cluster>(), change.is<Cluster>());
      break;
    case Kind::kScore:
      change.cluster = ids_.acquire(id.key.ns);
      change.before = object_or_nothing(
          scores_.set(change.cluster, id.key.name, typed_or_null<Score>(change.after)));
      if (change.before || change.after)
        change.inputs = changed_inputs(change.was<Score>(), change.is<Score>());
      break;
    case Kind::kClusterSet:
      change.before = replace_in(sets_, id.key, change.after);
      return change;
    case Kind::kBinding:
      change.before = replace_in(bindings_, id.key, change.after);
      return change;
    case Kind::kPlacement:
      change.before = replace_in(placements_, id.key, change.after);
      return change;
    case Kind::kPage:
      change.before = object_or_nothing(decisions_.set(id.key, typed_or_null<Page>(change.after)));
      return change;
    case Kind::kConfigMap:
      change.before = replace_in(config_maps_, id.key, change.after);
      return change;
  }
  // A stored cluster or score keeps one reference to its number.
  if (change.before) ids_.release(change.cluster);
  if (!change.after) ids_.release(change.cluster);
  return change;
}

std::optional<Object> Fleet::find(const ObjectId& id) const {
  switch (id.kind) {
    case Kind::kCluster: {
      const std::optional<ClusterId> cluster = ids_.find(id.key.name);
      return cluster ? object_or_nothing(clusters_.get(*cluster)) : std::nullopt;
    }
    case Kind::kScore: {
      const std::optional<ClusterId> cluster = ids_.find(id.key.ns);
      return cluster ? object_or_nothing(scores_.get(*cluster, id.key.name)) : std::nullopt;
    }
    case Kind::kClusterSet:
      return find_in(sets_, id.key);
    case Kind::kBinding:
      return find_in(bindings_, id.key);
    case Kind::kPlacement:
      return find_in(placements_, id.key);
    case Kind::kPage:
      return object_or_nothing(decisions_.page(id.key));
    case Kind::kConfigMap:
      break;
  }
  return find_in(config_maps_, id.key);
}

void Fleet::snapshot(Kind kind, std::vector<Object>& objects) const {
  const auto add = [&](const auto& object) { objects.emplace_back(object); };
  const auto add_all = [&](const auto& by_key) {
    for (const auto& [key, object] : by_key) add(object);
  };
  switch (kind) {
    case Kind::kCluster:
      for (ClusterId id = 0; id < ids_.limit(); ++id) {
        if (clusters_.get(id)) add(clusters_.get(id));
      }
      return;
    case Kind::kScore:
      return scores_.for_each(add);
    case Kind::kClusterSet:
      return add_all(sets_);
    case Kind::kBinding:
      return add_all(bindings_);
    case Kind::kPlacement:
      return add_all(placements_);
    case Kind::kPage:
      return decisions_.for_each(add);
    case Kind::kConfigMap:
      return add_all(config_maps_);
  }
}

std::vector<Object> Fleet::snapshot() const {
  std::vector<Object> objects;
  for (const KindInfo& kind : kKinds) snapshot(kind.kind, objects);
  return objects;
}

std::vector<Ptr<ClusterSet>> Fleet::sets_bound_to(const std::string& ns) const {
  std::vector<Ptr<ClusterSet>> bound;
  for_each_in_namespace(bindings_, ns, [&](const Ptr<Binding>& binding) {
    if (const Ptr<ClusterSet>* set = find_value(sets_, Key{"", binding->meta.key.name}))
      bound.push_back(*set);
  });
  return bound;
}

}  // namespace berth
