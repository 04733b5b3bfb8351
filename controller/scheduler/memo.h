#pragma once

#include "controller/scheduler/plan.h"

namespace berth {

// The little that must be remembered of a plan to tell whether a change to some clusters could
// alter it, at the cost of those clusters alone. Valid until the placement, a set or a binding
// changes.
class Memo {
 public:
  Memo() = default;
  explicit Memo(const Plan& plan);

  // What the placement reads of a cluster. Sorted.
  std::vector<Input> inputs() const;

  // Call it after the `changed` inputs have changed for clusters that the plan neither selects nor
  // removes. If it says no, the plan stands.
  bool may_be_outdated_by(const ClusterBits& clusters, std::span<const Input> changed,
                          const Fleet& fleet, const Placement& placement, WallTime now,
                          Turn& turn) const;

 private:
  bool feeds_first_filter(std::span<const Input> changed) const;
  std::shared_ptr<const Pipeline> pipeline_;
  Reach reach_;
  std::vector<Input> first_filter_inputs_;  // With those that decide which clusters it is given.
  // With a floor, only a cluster that reaches it matters. Without one, every feasible cluster does.
  std::optional<int64_t> floor_;
  ClusterBits feasible_;
  WallTime requeue_at_ = kNever;
  // Its conditions count the clusters that do not fit, or it holds, so any change may show.
  bool sensitive_ = true;
  // It is Sticky and full, so only its own clusters matter.
  bool closed_ = false;
  std::vector<Input> topics_;
};

}  // namespace berth
