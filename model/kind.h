#pragma once

#include <array>
#include <compare>
#include <string>
#include <string_view>

namespace berth {

// In the order of Object's alternatives.
enum class Kind { kCluster, kClusterSet, kBinding, kScore, kPlacement, kPage, kConfigMap };

struct KindInfo {
  Kind kind;
  std::string_view name;
  std::string_view api_version;
  std::string_view plural;
  bool namespaced;
};

inline constexpr std::string_view kApiGroup = "cluster.open-cluster-management.io";

inline constexpr std::array<KindInfo, 7> kKinds{{
    {Kind::kCluster, "ManagedCluster", "cluster.open-cluster-management.io/v1", "managedclusters",
     false},
    {Kind::kClusterSet, "ManagedClusterSet", "cluster.open-cluster-management.io/v1beta2",
     "managedclustersets", false},
    {Kind::kBinding, "ManagedClusterSetBinding", "cluster.open-cluster-management.io/v1beta2",
     "managedclustersetbindings", true},
    {Kind::kScore, "AddOnPlacementScore", "cluster.open-cluster-management.io/v1alpha1",
     "addonplacementscores", true},
    {Kind::kPlacement, "Placement", "cluster.open-cluster-management.io/v1beta1", "placements",
     true},
    {Kind::kPage, "PlacementDecision", "cluster.open-cluster-management.io/v1beta1",
     "placementdecisions", true},
    {Kind::kConfigMap, "ConfigMap", "v1", "configmaps", true},
}};

constexpr const KindInfo& info(Kind kind) { return kKinds[static_cast<size_t>(kind)]; }

// The only ConfigMaps that Berth reads, both in the controller's namespace.
inline constexpr std::string_view kConfigName = "berth-config";
inline constexpr std::string_view kJournalName = "berth-journal";

// Names an object of some kind. The namespace is empty if the kind has none.
struct Key {
  std::string ns;
  std::string name;

  std::string text() const { return ns.empty() ? name : ns + "/" + name; }

  auto operator<=>(const Key&) const = default;
  template <typename State>
  friend State AbslHashValue(State state, const Key& key) {
    return State::combine(std::move(state), key.ns, key.name);
  }
};

struct ObjectId {
  Kind kind;
  Key key;

  std::string text() const { return std::string(info(kind).name) + " " + key.text(); }

  auto operator<=>(const ObjectId&) const = default;
  template <typename State>
  friend State AbslHashValue(State state, const ObjectId& id) {
    return State::combine(std::move(state), id.kind, id.key);
  }
};

}  // namespace berth
