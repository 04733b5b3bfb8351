#pragma once

#include <algorithm>

#include "base/time.h"

namespace berth::kube {

// Allows `per_second` on average and `burst` at once, or with no rate, everything.
class TokenBucket {
 public:
  TokenBucket(double per_second, int burst)
      : interval_(per_second > 0 ? static_cast<int64_t>(1e6 / std::max(per_second, 1e-3)) : 0),
        allowance_(interval_ * (std::max(burst, 1) - 1)) {}

  SteadyTime next_token_at() const { return full_at_ - allowance_; }
  void take(SteadyTime now) { full_at_ = std::max(full_at_, now) + interval_; }

 private:
  Duration interval_;
  Duration allowance_;
  SteadyTime full_at_;
};

}  // namespace berth::kube
