#pragma once

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

#include "test/support/support.h"

namespace berth::test {

// What happened on other threads, in order.
class Journal {
 public:
  void add(std::string entry) {
    const std::lock_guard lock(mutex_);
    entries_.push_back(std::move(entry));
  }

  std::vector<std::string> entries() const {
    const std::lock_guard lock(mutex_);
    return entries_;
  }

  size_t count(std::string_view prefix) const {
    return std::ranges::count_if(
        entries(), [&](const std::string& entry) { return entry.starts_with(prefix); });
  }

  bool await(std::string_view prefix, size_t times = 1) const {
    return wait_until([&] { return count(prefix) >= times; });
  }

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> entries_;
};

}  // namespace berth::test
