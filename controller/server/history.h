#pragma once

#include <list>
#include <mutex>

#include "controller/inspect/api.h"
#include "controller/reconciler/reports.h"

namespace berth {

// Each placement's latest changes. Any thread may use it.
class ChangeHistory {
 public:
  struct Limits {
    size_t changes_per_placement = 32;
    size_t moves_per_change = 100;   // Of each kind.
    size_t bytes = size_t{8} << 20;  // Past it, the oldest change of all is forgotten.
  };

  explicit ChangeHistory(Limits limits) : limits_(limits) {}

  void record(const DecisionChange& change);
  void forget(const Key& placement);
  // Fills in `changes` alone.
  api::History of(const Key& placement) const;

 private:
  struct Record {
    Key placement;
    std::string change;  // Serialised, which takes a fifth of the room.
  };

  void drop_oldest_of(Key placement);

  const Limits limits_;
  mutable std::mutex mutex_;
  std::list<Record> records_;
  absl::flat_hash_map<Key, std::vector<std::list<Record>::iterator>> by_placement_;
  size_t bytes_ = 0;
};

}  // namespace berth
