#pragma once

#include <span>
#include <vector>

#include "controller/hub/object_store.h"
#include "controller/reconciler/reconciler.h"

namespace berth {

// The real reconciler on a copy of a hub, where every write lands at once. It answers "what would
// the controller do?" in the controller's own order, which matters to Balance.
class Rehearsal {
 public:
  Rehearsal(const Registry& registry, SchedulerOptions options, std::span<const Object> objects,
            WallTime now);

  // Edits of the copy. The reconciler sees all that are made before a settle() together.
  void apply(const Object& object) { store_.apply(object); }
  void remove(const ObjectId& id) { store_.remove(id); }
  void advance(Duration time) { now_ = {now_.wall + time, now_.steady + time}; }

  // Runs until there is nothing more to do at this time, and returns the changes of decisions in
  // the order in which they were made. A cluster may come and go within them.
  std::vector<DecisionChange> settle();

  const Fleet& fleet() const { return reconciler_.fleet(); }
  WallTime now() const { return now_.wall; }
  // How many writes there have been, and how many turns the reconciler has taken.
  size_t writes() const { return writes_; }
  size_t steps() const { return steps_; }

 private:
  ObjectStore store_;
  Reconciler reconciler_;
  Now now_;
  size_t writes_ = 0;
  size_t steps_ = 0;
};

}  // namespace berth
