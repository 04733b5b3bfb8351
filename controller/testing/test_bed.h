#pragma once

#include <map>
#include <string>
#include <vector>

#include "controller/hub/rehearsal.h"
#include "plugins/builtin/builtin.h"
#include "plugins/testing/builders.h"

namespace berth::testing {

using Names = std::vector<std::string>;

// The sorted clusters in the pages that carry the placement's label, as a consumer finds them.
Names clusters_of(const Fleet& fleet, const Key& placement);

// The real scheduler and reconciler on a hub in memory, with a clock that starts at kNoon and moves
// only when told. The set "global" has every cluster, and is bound to the namespace "app". Every
// call that changes something returns once the controller has nothing left to do.
class TestBed {
 public:
  explicit TestBed(const std::vector<Object>& objects = {}, Registry registry = builtin_registry(),
                   SchedulerOptions options = {});
  // With these plugins and no others.
  TestBed(const std::vector<Object>& objects, std::vector<Descriptor> plugins);

  void apply(const std::vector<Object>& objects);
  void apply(const Object& object) { apply(std::vector{object}); }
  void remove(Kind kind, std::string_view name);
  void advance(Duration time);
  // A new controller, on what the hub has.
  void restart();

  const Fleet& fleet() const { return rehearsal_->fleet(); }
  WallTime now() const { return rehearsal_->now(); }
  Names clusters(std::string_view placement) const { return clusters_of(fleet(), key(placement)); }
  const PlacementStatus& status(std::string_view placement) const {
    return fleet().placements().at(key(placement))->status;
  }
  // An empty one if the placement has none of that type.
  Condition condition(std::string_view placement, std::string_view type) const;
  // Each page in order, as "<group index> <group name>: <clusters>".
  Names pages(std::string_view placement) const;
  // Each feasible cluster's total, as explain would give it now.
  std::map<std::string, int64_t> totals(std::string_view placement) const;

  // What the last call did: "app/web -a (cause)" for each change, and how much work it took.
  const Names& changes() const { return changes_; }
  size_t writes() const { return writes_; }
  size_t steps() const { return steps_; }

 private:
  void settle();

  Registry registry_;
  SchedulerOptions options_;
  std::unique_ptr<Rehearsal> rehearsal_;
  Names changes_;
  size_t writes_ = 0;
  size_t steps_ = 0;
};

}  // namespace berth::testing
