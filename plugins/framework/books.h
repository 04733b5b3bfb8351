#pragma once

#include <functional>
#include <map>

#include "plugins/framework/journal.h"
#include "plugins/framework/ledger.h"

namespace berth {

struct Terms;

// Another placement, as a plugin may see it. What a plugin says about one must not name it, unless
// it is in the same namespace.
struct Peer {
  const Placement& placement;
  const Terms& terms;
  bool holds;  // It is left alone, or keeps its clusters because of an error.
};

// A decision that a claim is about to end, by a move or by preemption.
struct Departure {
  Key claimant;
  uint64_t revision = 0;
  bool preempted = false;
};

// What placements have booked and been promised. A plugin may keep a reference to it.
struct Books {
  explicit Books(Fleet& fleet) : ledger(fleet) {}

  Ledger ledger;
  Journal journal;
  uint64_t stored_revision = 0;  // Of the journal on the hub.
  bool journal_unreadable = false;
  // By placement, and then by cluster.
  std::map<Key, std::map<std::string, Departure, std::less<>>> departures;
  // Nothing if there is no such placement.
  std::function<std::optional<Peer>(const Key&)> peer;

  bool is_stored(uint64_t revision) const { return revision != 0 && revision <= stored_revision; }
  std::span<const Claim> claims_of(const Key& placement) const;
  // Null if the placement is to stay there.
  const Departure* departure(const Key& placement, std::string_view cluster) const;
  // What will still be booked on the cluster once its departures are over.
  Units staying(const Cluster& cluster, ClusterId id, std::string_view resource) const;

  enum class Leavers { kCount, kDoNotCount };
  // The clusters that exist, and that the placement has or is about to have. In ascending order.
  std::vector<ClusterId> clusters_of(const Fleet& fleet, const Key& placement,
                                     Leavers leavers) const;
};

// What a placement that wants more than it has may wait for, besides the facts about clusters.
namespace topics {
// Room has come free on some cluster. Only that cluster is looked at again.
inline Input room() { return "topic/room/"; }
inline Input quota(std::string_view ns) { return fmt::format("topic/quota/{}/", ns); }
inline Input pool(std::string_view name) { return fmt::format("topic/pool/{}/", name); }
// A fact has changed on any cluster at all.
inline Input anywhere(const Input& fact) { return "topic/anywhere/" + fact; }
inline Input journal() { return "topic/journal/"; }
// One has come or gone, asks for something else, or has started or ceased to hold.
inline Input placements() { return "topic/placements/"; }
inline Input placements(std::string_view ns) { return fmt::format("topic/placements/{}/", ns); }
inline Input decisions(const Key& placement) {
  return fmt::format("topic/decisions/{}/", placement.text());
}
}  // namespace topics

}  // namespace berth
