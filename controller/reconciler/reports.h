#pragma once

#include <string>
#include <variant>
#include <vector>

#include "controller/mover/move.h"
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

// A move has been written, or would have been but for a dry run.
struct Moved {
  Ptr<Placement> placement;
  Move move;
  bool dry_run = false;
};

struct PassEnded {
  std::array<size_t, kObstacleNames.size()> proposals;  // By obstacle.
  std::string pause;
};

// Another configuration is in force, or what is wrong with it or with the journal has changed.
struct Configured {
  std::string text;
  bool in_force = false;
  std::string problem;
  std::string journal_problem;

  bool operator==(const Configured&) const = default;
};

using Report = std::variant<DecisionChange, PageWritten, Settled, WriteFailed, Held,
                            PlacementDeleted, Moved, PassEnded, Configured>;

}  // namespace berth
