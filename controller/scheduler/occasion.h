#pragma once

#include <functional>

#include "controller/scheduler/outage.h"
#include "controller/scheduler/probe.h"
#include "plugins/framework/books.h"
#include "plugins/framework/plugin.h"

namespace berth {

// What --scheduler-config names, as it was last read.
struct ConfigFile {
  std::string name;
  Result<std::string> text;

  bool operator==(const ConfigFile&) const = default;
};

struct SchedulerOptions {
  OutageRule outage;
  bool canonical_pages = false;
  // Where the journal is kept. A ConfigMap of Berth's here goes before one anywhere else.
  std::string hub_namespace = "open-cluster-management-hub";
  std::optional<ConfigFile> config_file = {};  // It takes the place of the ConfigMap.

  bool operator==(const SchedulerOptions&) const = default;
};

// Asks where one decision could go. The plan then has a claim for the move, or none, and no pages.
struct MoveTrial {
  ClusterId from = 0;
  std::string strategy;
  std::string reason;
  // Picks out the acceptable destinations, from all that the placement could have without `from`.
  std::function<ClusterBits(const Handle&, const ClusterBits& eligible)> destinations;
};

// The circumstances of one run of the scheduler.
struct Occasion {
  WallTime now;
  Turn turn = {};
  Probe* probe = nullptr;
  bool explain = false;      // Run every plugin, even where the selection does not need it.
  bool omit_scores = false;  // For a hub whose CRDs are too old to store them.
  std::optional<WallTime> last_score_update = {};  // If it is later than the status says.
  bool commits = false;  // The plan will be written to a real hub, so binders may act.
  // For another placement's permit. Every new pick becomes a claim, and the plan has no pages.
  bool on_behalf = false;
  const MoveTrial* move = nullptr;
};

struct Plan;

// What a cycle works on. It leaves the books as it found them.
struct Surroundings {
  const Fleet& fleet;
  Books& books;
  const SchedulerOptions& options;
  bool configuration_lost = false;  // There is one, it is broken, and no earlier one is known.
  std::function<Plan(const Placement&, const Occasion&)> schedule_peer;
};

}  // namespace berth
