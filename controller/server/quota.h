#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/hash_map.h"

namespace berth {

// Counts what users have under way, so that no one of them can take it all. Any thread may use it.
class Quota {
 public:
  // Given back when its last copy goes, which must be before the quota does.
  using Ticket = std::shared_ptr<void>;

  Quota(size_t in_all, size_t per_user) : left_(in_all), per_user_(per_user) {}

  // Null if there is none to be had.
  Ticket take(const std::string& user) {
    const std::lock_guard lock(mutex_);
    if (left_ == 0 || taken_[user] == per_user_) return nullptr;
    --left_;
    ++taken_[user];
    return {this, [user](Quota* self) { self->give_back(user); }};
  }

 private:
  void give_back(const std::string& user) {
    const std::lock_guard lock(mutex_);
    ++left_;
    if (--taken_[user] == 0) taken_.erase(user);
  }

  std::mutex mutex_;
  size_t left_;
  size_t per_user_;
  StringMap<size_t> taken_;
};

}  // namespace berth
