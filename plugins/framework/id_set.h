#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"

namespace berth {

// Both ends belong to it.
struct IdRange {
  static constexpr int64_t kHighest = UINT32_MAX;

  int64_t first = 0;
  int64_t last = 0;

  // "0-15", or "7" for just one.
  static Result<IdRange> parse(std::string_view text);

  bool contains(int64_t id) const { return first <= id && id <= last; }
  size_t size() const { return last - first + 1; }
};

// A set of IDs, kept as runs, since they are handed out from the lowest up.
class IdSet {
 public:
  // "0-15,20"
  static Result<IdSet> parse(std::string_view text);
  std::string text() const;

  bool empty() const { return runs_.empty(); }
  size_t runs() const { return runs_.size(); }
  bool contains(int64_t id) const { return first_missing_from(id) != id; }
  int64_t first_missing_from(int64_t id) const;
  void for_each(auto&& visit) const {
    for (const auto& [first, last] : runs_) {
      for (int64_t id = first; id <= last; ++id) visit(id);
    }
  }

  void insert(int64_t id);
  void erase(int64_t id);

 private:
  std::map<int64_t, int64_t> runs_;  // First to last. No two touch.
};

}  // namespace berth
