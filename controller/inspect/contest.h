#pragma once

#include <optional>

#include "controller/scheduler/plan.h"

namespace berth {

// Where the feasible clusters stand, in a plan that was made to explain. Under Sticky, only those
// that are neither held nor promised compete, and only if there is a vacancy.
class Contest {
 public:
  Contest(const Plan& plan, const Handle& handle);

  bool is_ranked(ClusterId id) const { return ranked_.contains(id); }
  // One that is not ranked has only its name to go by.
  Rank rank_of(ClusterId id) const;

  ClusterBits promised;           // In the plan's claims, and not yet selected.
  std::optional<Rank> last_in;    // The worst of those that their scores got in.
  std::optional<Rank> first_out;  // The best of those that fit, and are not in.

 private:
  const Plan& plan_;
  std::span<const uint32_t> name_ranks_;
  std::function<uint32_t(ClusterId)> tie_breaker_;
  ClusterBits ranked_;
};

}  // namespace berth
