#pragma once

#include <optional>
#include <random>
#include <string>

#include "kube/leader_elector.h"

namespace berth::kube {

inline constexpr Resource kLeases{"coordination.k8s.io/v1", "leases"};

// One candidate's part in an election. It does no I/O and reads no clock, and it never compares
// the times in the Lease with its own. It has one request out at most, so what it learns is in
// order.
class Election {
 public:
  enum class Phase { kStanding, kLeading, kLost, kResigning, kResigned };

  Election(ElectionOptions options, uint32_t seed);

  // Call it after each input, and at wake_at(). The reply to its request goes to answered().
  std::optional<Request> step(const Now& now);
  SteadyTime wake_at() const;

  // Returns an error only if it is worth reporting: losing a race is not.
  Result<> answered(const Reply& reply, SteadyTime now);
  // A watch saw this resourceVersion, or with an empty one, no Lease. It may be old news.
  void hint(std::string version) { hint_ = std::move(version); }
  void resign(SteadyTime now);

  Phase phase() const { return phase_; }
  SteadyTime write_deadline() const { return phase_ == Phase::kLeading ? deadline_ : SteadyTime(); }
  std::string_view holder() const { return lease_["spec"]["holderIdentity"].text(); }
  // Whether the Lease may still name us.
  bool may_hold() const { return may_hold_; }

 private:
  struct Sent {
    Method method;
    SteadyTime at;
  };

  std::string_view version() const { return lease_["metadata"]["resourceVersion"].text(); }
  bool is_ours() const { return holder() == options_.identity; }
  bool is_over() const { return phase_ == Phase::kLost || phase_ == Phase::kResigned; }
  SteadyTime claimable_at() const;
  void check_deadline(SteadyTime now);
  void observe(const JsonDocument& lease, SteadyTime now);
  Request request(Method method, const Now& now);
  std::string claim(WallTime now) const;

  ElectionOptions options_;
  std::minstd_rand random_;
  Phase phase_ = Phase::kStanding;
  JsonDocument lease_;
  bool is_current_ = false;  // As far as we know, the server still has `lease_`.
  SteadyTime changed_at_;    // When we first saw its spec.
  std::optional<std::string> hint_;
  std::optional<Sent> sent_;
  SteadyTime next_turn_;   // The next poll, renewal or retry.
  SteadyTime calm_until_;  // After a failure, not even a hint starts a request.
  SteadyTime deadline_;    // Of leading, or of resigning.
  bool may_hold_ = false;
};

}  // namespace berth::kube
