#pragma once

#include <string>
#include <variant>
#include <vector>

#include "model/fleet/fleet.h"

// What the reconciler has to tell people, through logs, events, metrics and history.
namespace berth {

// Clusters have entered or left a placement's decisions, and the hub has acknowledged it.
struct DecisionChange {
  struct Entry {
    std::string cluster;
    std::string cause;

    bool operator==(const Entry&) const = default;
  };

  Key placement;
  WallTime at;
  std::vector<Entry> added;
  std::vector<Entry> removed;
  bool by_another = false;
};

// What another's write of a page, already applied to the fleet, has done to placements.
std::vector<DecisionChange> changes_by_another(const Fleet& fleet, const Change& change,
                                               WallTime now);

struct PageWritten {
  enum class Action { kCreated, kUpdated, kDeleted };

  Action action;
  Ptr<Placement> placement;
  Meta page;
  std::string warning;  // A plugin's.
  std::string scores;   // "name:total " for the first feasible clusters, if they were ranked.
};

// A plan that changed pages has been carried out.
struct Settled {
  Duration since_wake;
  Duration writing;
};

struct WriteFailed {
  ObjectId id;
  std::string message;
  int failures_in_a_row;
};

// The placement has started to hold, or holds for a new reason.
struct Held {
  Ptr<Placement> placement;
  std::string cause;
};

struct PlacementDeleted {
  Key placement;
};

using Report =
    std::variant<DecisionChange, PageWritten, Settled, WriteFailed, Held, PlacementDeleted>;

}  // namespace berth
