#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/objects.h"

// Objects for tests, a line each. A mistake in one throws.
namespace berth::testing {

// 2027-01-01T12:00:00Z
inline constexpr WallTime kNoon{std::chrono::seconds{1'798'804'800}};

class ClusterBuilder {
 public:
  explicit ClusterBuilder(std::string name) : name_(std::move(name)) {}

  ClusterBuilder& label(const std::string& key, const std::string& value);
  ClusterBuilder& claim(const std::string& name, const std::string& value);
  ClusterBuilder& taint(const std::string& key, TaintEffect effect = TaintEffect::kNoSelect,
                        WallTime added = kNoon);
  // Sets the capacity too.
  ClusterBuilder& allocatable(const std::string& resource, const std::string& quantity);
  ClusterBuilder& condition(const std::string& type, bool status, WallTime since = kNoon);
  ClusterBuilder& untainted();

  const std::string& name() const { return name_; }
  Object build() const;
  operator Object() const { return build(); }

 private:
  std::string name_;
  std::map<std::string, std::string> labels_;
  std::map<std::string, std::string> claims_;
  std::map<std::string, std::string> resources_;
  std::map<std::string, std::pair<bool, WallTime>> conditions_;
  std::vector<Taint> taints_;
};

inline ClusterBuilder cluster(std::string name) { return ClusterBuilder(std::move(name)); }

// `name` is "namespace/name", or a name in the namespace "app". The rest is YAML.
Key key(std::string_view name);
Object placement(std::string_view name, std::string_view spec = "{}",
                 const std::map<std::string, std::string>& annotations = {},
                 const std::map<std::string, std::string>& labels = {});
Object cluster_set(std::string_view name, std::string_view label_selector = "{}");
Object binding(std::string_view name);
Object score(std::string_view cluster, std::string_view name,
             const std::map<std::string, int>& values, WallTime valid_until = kNever);
Object page(std::string_view placement, size_t number, const std::vector<std::string>& clusters);
Object config_map(std::string_view name, const std::map<std::string, std::string>& data);

// The object after a merge patch in YAML.
Object edited(const Object& object, std::string_view patch);

}  // namespace berth::testing
