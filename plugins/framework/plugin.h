#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/fleet/fleet.h"
#include "plugins/framework/background.h"
#include "plugins/framework/points.h"
#include "plugins/framework/status.h"

// A plugin is built once for each version of a placement, and called with a set of clusters at a
// time. It does no I/O and reads no clock. One class may serve several extension points.
namespace berth {

// What a plugin may see while one placement is scheduled.
struct Handle {
  const Fleet& fleet;
  const Placement& placement;
  const ClusterBits& held;  // The clusters that are in the placement's decisions now.
  WallTime now;
  Turn& turn;
  // Set when the scheduler asks what would fit but for taints with this key.
  std::string_view overlooked_taint = {};

  // Only for a cluster that exists, as all that a plugin is given do.
  const Cluster& cluster(ClusterId id) const { return *fleet.clusters().get(id); }
};

// What might let a placement have a cluster that it cannot have now.
struct Awaited {
  std::vector<Input> topics;  // See books.h.
  WallTime time = kNever;
};

class Plugin {
 public:
  virtual ~Plugin() = default;

  // False if this one instance has nothing to do at a point that its class serves.
  virtual bool serves(Point /*point*/) const { return true; }

  // Adds the facts about a cluster that the plugin reads. No other change wakes the placement.
  virtual void add_inputs(std::vector<Input>& /*inputs*/) const {}
  // When time alone next changes what the plugin says of any of these clusters.
  virtual WallTime requeue_at(const Handle& /*handle*/, const ClusterBits& /*feasible*/) const {
    return kNever;
  }
  // Asked under a configured profile, unless the placement has all that it wants and will keep it.
  virtual void await(const Handle& /*handle*/, Awaited& /*awaited*/) const {}
};

// So many clusters were turned away for one reason. The phrase follows the number: "have the
// taint gpu". It must not name a cluster.
struct Tally {
  std::string phrase;
  size_t count = 0;

  bool operator==(const Tally&) const = default;
};

class Filter : public virtual Plugin {
 public:
  // Filters run in this order.
  enum class Scope {
    kAlways,    // It removes held clusters too.
    kNewPicks,  // It is not shown held clusters.
    kRoom,      // The same, and preemption may make up for what it finds.
  };

  virtual Scope scope() const { return Scope::kAlways; }
  // Skip lets every cluster pass. Unschedulable and Unresolvable let only the held ones pass.
  virtual Status pre_filter(const Handle& /*handle*/) { return {}; }
  // Removes the clusters that do not fit.
  virtual Status filter(const Handle& handle, ClusterBits& clusters) = 0;

  // Asked only about clusters that filter() removed, and only when somebody wants to know.
  virtual std::string why_not(const Handle& handle, ClusterId id) const = 0;
  virtual std::vector<Tally> tally(const Handle& /*handle*/,
                                   const ClusterBits& /*rejected*/) const {
    return {};
  }

  // Adds to `last_resort` the feasible clusters that should rank after all others.
  virtual void demote(const Handle& /*handle*/, const ClusterBits& /*feasible*/,
                      ClusterBits& /*last_resort*/) const {}
  // Whether it still removes clusters from a placement that holds because of an error.
  virtual bool applies_on_hold() const { return false; }
};

inline constexpr int32_t kMaxScore = 100;
// Counts as 0, and is left out of explanations.
inline constexpr int32_t kNoScore = INT32_MIN;

class Prioritizer : public virtual Plugin {
 public:
  enum class Role {
    kOwnMerit,  // A cluster's score depends on that cluster alone.
    kRelative,  // It depends on the other feasible clusters too.
    kSteers,    // It guides new picks, and must not push out a held cluster.
    kRetains,   // It favours held clusters, and with a positive weight turns that protection on.
  };

  virtual Role role() const { return Role::kOwnMerit; }
  // Skip leaves the prioritizer out.
  virtual Status pre_score(const Handle& /*handle*/) { return {}; }
  // `scores` comes in zeroed, one for each cluster.
  virtual Status score(const Handle& handle, std::span<const ClusterId> clusters,
                       std::span<int32_t> scores) = 0;
  // Rescales what score() gave. The framework then clamps it to +-kMaxScore.
  virtual void normalize(std::span<int32_t> /*scores*/) const {}
  // If given, it orders clusters with equal totals in place of their names. By cluster number.
  virtual std::function<uint32_t(ClusterId)> tie_breaker(const Handle& /*handle*/) const {
    return {};
  }
};

// Where a cluster stands: last resorts last, then by total, then by name.
struct Rank {
  bool last_resort = false;
  int64_t total = 0;
  uint64_t name_rank = 0;  // Or a tie-breaker's, followed by it.
  ClusterId cluster = 0;

  bool beats(const Rank& other) const {
    if (last_resort != other.last_resort) return other.last_resort;
    if (total != other.total) return total > other.total;
    return name_rank < other.name_rank;
  }
};

// Fills a placement's vacancies in some other way than taking the best in rank.
class Picker : public virtual Plugin {
 public:
  struct Picked {
    std::vector<ClusterId> clusters;  // At most as many as were asked for.
    std::string shortfall;            // Why there are fewer, if candidates remain.
    std::string violation;            // A rule of the picker's that the kept clusters break.
  };

  virtual Picked pick(const Handle& handle, std::span<const ClusterId> kept,
                      std::span<const Rank> candidates, size_t vacancies, int weight) = 0;
  // Those of all the `eligible` clusters that its rules allow beside the held ones.
  virtual ClusterBits allowed(const Handle& /*handle*/, const ClusterBits& eligible) const {
    return eligible;
  }
};

}  // namespace berth
