#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/time.h"
#include "model/kind.h"
#include "model/selector.h"
#include "model/taint.h"

// OCM's resources. An object is immutable and shared, so a snapshot of a hub is a list of pointers
// that any thread may read. A `source` has passed its schema, and has its defaults.
namespace berth {

inline constexpr std::string_view kClusterSetLabel =
    "cluster.open-cluster-management.io/clusterset";
inline constexpr std::string_view kPlacementLabel = "cluster.open-cluster-management.io/placement";
inline constexpr std::string_view kGroupIndexLabel =
    "cluster.open-cluster-management.io/decision-group-index";
inline constexpr std::string_view kGroupNameLabel =
    "cluster.open-cluster-management.io/decision-group-name";
inline constexpr std::string_view kDisableAnnotation =
    "cluster.open-cluster-management.io/experimental-scheduling-disable";

struct Meta {
  Key key;
  std::string uid;
  std::string resource_version;
  int64_t generation = 0;
  bool deleting = false;
};

inline constexpr std::string_view kAvailableCondition = "ManagedClusterConditionAvailable";

// When an allocatable amount counts. OCM's prioritizers want the capacity beside it.
enum class Reported { kWithCapacity, kAtAll };

struct Cluster {
  Meta meta;
  JsonDocument source;  // Also what CEL sees.
  std::vector<Taint> taints;

  const std::string& name() const { return meta.key.name; }
  Json labels() const { return source["metadata"]["labels"]; }
  // A list of {name, value}.
  Json claims() const { return source["status"]["clusterClaims"]; }
  std::optional<std::string_view> label(std::string_view key) const;
  std::optional<std::string_view> claim(std::string_view name) const;
  std::optional<double> allocatable(std::string_view resource,
                                    Reported reported = Reported::kWithCapacity) const;
  // Missing if it has none of that type.
  Json condition(std::string_view type) const;
};

struct ClusterSet {
  Meta meta;
  JsonDocument source;
  // An error if it is broken, and nothing if the set has no selector and so no members.
  Result<std::optional<Selector>> members;
};

struct Binding {
  Meta meta;  // The name is that of the set.
  JsonDocument source;
};

struct Score {
  Meta meta;  // The namespace is the cluster's name.
  JsonDocument source;
  WallTime valid_until = kNever;

  // A list of {name, value}.
  Json values() const { return source["status"]["scores"]; }
};

struct Condition {
  std::string type;
  std::string status;
  std::string reason;
  std::string message;
  int64_t observed_generation = 0;
  WallTime since = kZeroTime;

  bool operator==(const Condition&) const = default;
};

struct GroupStatus {
  int64_t index = 0;
  std::string name;
  std::vector<std::string> pages;
  int64_t cluster_count = 0;

  bool operator==(const GroupStatus&) const = default;
};

struct PlacementStatus {
  int64_t selected = 0;
  std::vector<GroupStatus> groups;
  std::vector<Condition> conditions;
  std::optional<WallTime> last_score_update;

  const Condition* condition(std::string_view type) const;

  bool operator==(const PlacementStatus&) const = default;
};

struct Placement {
  Meta meta;
  JsonDocument source;  // Without the status.
  PlacementStatus status;

  Json spec() const { return source["spec"]; }
  Json labels() const { return source["metadata"]["labels"]; }
  Json annotations() const { return source["metadata"]["annotations"]; }
  // The owner reference that is its controller, if any.
  Json controller() const;
  // It is being deleted, or another scheduler has it.
  bool left_alone() const {
    return meta.deleting || annotations()[kDisableAnnotation].text() == "true";
  }
  // Whether the two ask for the same, whatever their status.
  bool same_request(const Placement& other) const;
};

struct Decision {
  std::string cluster;
  std::string reason;
  std::optional<int64_t> score;

  bool operator==(const Decision&) const = default;
};

// A PlacementDecision: one page of a placement's decisions.
struct Page {
  Meta meta;
  JsonDocument metadata;
  std::optional<std::vector<Decision>> decisions;  // Nothing until its status is first written.

  Json label(std::string_view key) const { return metadata["labels"][key]; }
  // The owner reference that is its controller, if any.
  Json controller() const;
  bool has_foreign_controller() const;
  // The name of the placement that it belongs to, or empty if there is none.
  std::string_view placement() const;
};

inline constexpr size_t kPageCapacity = 100;

// "<placement>-decision-<number>"
std::string page_name(std::string_view placement, size_t number);
// The placement in such a name, or empty if the name has another form.
std::string_view placement_in_page_name(std::string_view name);

struct ConfigMap {
  Meta meta;
  JsonDocument source;

  Json data() const { return source["data"]; }
};

template <typename T>
using Ptr = std::shared_ptr<const T>;

using Object = std::variant<Ptr<Cluster>, Ptr<ClusterSet>, Ptr<Binding>, Ptr<Score>, Ptr<Placement>,
                            Ptr<Page>, Ptr<ConfigMap>>;

inline Kind kind_of(const Object& object) { return static_cast<Kind>(object.index()); }
const Meta& meta_of(const Object& object);
inline ObjectId id_of(const Object& object) { return {kind_of(object), meta_of(object).key}; }

// Whether resource version `a` came before `b`, for one kind on one hub. Kubernetes guarantees
// that they are decimal numbers that only grow.
inline bool is_older_version(std::string_view a, std::string_view b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

}  // namespace berth
