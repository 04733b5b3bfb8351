#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "controller/inspect/api.h"
#include "model/fleet/fleet.h"

namespace berth {

// A SimulateRequest that has been read and checked, as far as that can be done without a hub.
struct WhatIf {
  static Result<WhatIf> of(const api::SimulateRequest& request);

  api::SimulateRequest request;  // Without its manifests.
  std::vector<Object> applied;
  std::vector<ObjectId> deleted;
  std::vector<Selector> lost;

  // The placements that it applies or deletes; nothing if it edits anything else.
  std::optional<std::vector<Key>> only_placements() const;
};

// What a trial makes of a fleet's objects.
struct Edits {
  std::map<ObjectId, std::optional<Object>> objects;  // Nothing for one that is deleted.
  std::vector<std::string> notes;                     // For people, a line for each edit.
};

Result<Edits> work_out_edits(const WhatIf& trial, const Fleet& fleet, WallTime now);

Result<Object> with_taints(const Ptr<Cluster>& cluster, std::span<const Taint> taints);

}  // namespace berth
