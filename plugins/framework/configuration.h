#pragma once

#include <map>
#include <string>
#include <vector>

#include "plugins/framework/amounts.h"
#include "plugins/framework/id_set.h"
#include "plugins/framework/profile.h"

namespace berth {

// What the namespaces that match may use.
struct Grant {
  std::string match;                  // A name, in which * stands for any text.
  std::vector<std::string> profiles;  // The first is their default.
  std::vector<std::string> priority_classes;
  std::vector<std::string> id_pools;
  // For each namespace by itself. A resource that is not named has no limit.
  std::map<std::string, Units, std::less<>> quota;
  size_t most_ids = SIZE_MAX;
};

struct PriorityClass {
  int32_t value = 0;
  bool preempts = false;
};

struct IdPool {
  IdRange range;
  Duration reuse_after{};
};

struct MovePolicy {
  struct Limits {
    size_t total = 0;
    size_t per_cluster = 0;  // That moves leave.
    size_t per_namespace = 0;
    size_t per_placement = 0;
  };

  Duration interval{};
  Duration window{};
  Limits limits;
  Duration min_age{};
  size_t min_clusters = 0;
  Duration cooldown{};
  double pause_when_unavailable_percent = 0;
  bool dry_run = false;
};

// The operator's config.yaml. Empty, it gives every placement the default profile.
struct Configuration {
  static constexpr size_t kMaxBytes = 128 << 10;
  static constexpr std::string_view kDataKey = "config.yaml";

  // An error reads "FILE:LINE: field: problem". The registry must outlive the result.
  static Result<Configuration> parse(std::string_view text, std::string_view file,
                                     const Registry& registry);

  std::vector<Grant> grants;
  std::map<std::string, PriorityClass, std::less<>> priority_classes;
  std::map<std::string, IdPool, std::less<>> id_pools;
  MovePolicy moves;
  std::map<std::string, Profile, std::less<>> profiles;  // The default one is always there.
  // In the file's own format, with every default, and with every plugin that is on.
  JsonDocument effective;

  // The first that matches, or null.
  const Grant* grant_for(std::string_view ns) const;
  bool has_plugin_for(unsigned points) const;
};

// What a plugin's validator is given. Its errors are put at the plugin's line.
struct Review {
  Json config;  // With its defaults.
  const Profile& profile;
  const Configuration& configuration;

  Result<> needs(std::string_view plugin) const;
  Result<> needs_sticky() const;
  // An error if the other is on in this profile with a say, or is a strategy in any profile.
  Result<> would_fight(std::string_view plugin, std::string_view why) const;
};

}  // namespace berth
