#include "controller/server/history.h"

#include "controller/inspect/listing.h"

namespace berth {

void ChangeHistory::record(const DecisionChange& change) {
  std::string packed = to_message(change, limits_.moves_per_change).SerializeAsString();
  const std::lock_guard lock(mutex_);
  bytes_ += sizeof(Record) + packed.size();
  auto& own = by_placement_[change.placement];
  own.push_back(records_.insert(records_.end(), {change.placement, std::move(packed)}));
  if (own.size() > limits_.changes_per_placement) drop_oldest_of(change.placement);
  while (bytes_ > limits_.bytes) drop_oldest_of(records_.front().placement);
}

void ChangeHistory::forget(const Key& placement) {
  const std::lock_guard lock(mutex_);
  while (by_placement_.contains(placement)) drop_oldest_of(placement);
}

api::History ChangeHistory::of(const Key& placement) const {
  std::vector<std::string> packed;
  {
    const std::lock_guard lock(mutex_);
    if (const auto* own = find_value(by_placement_, placement)) {
      for (const auto& record : *own) packed.push_back(record->change);
    }
  }
  api::History history;
  for (const std::string& change : packed) history.add_changes()->ParseFromString(change);
  return history;
}

// By value, since the key may be that of the record which goes.
void ChangeHistory::drop_oldest_of(Key placement) {  // NOLINT(performance-unnecessary-value-param)
  auto& own = by_placement_.at(placement);
  bytes_ -= sizeof(Record) + own.front()->change.size();
  records_.erase(own.front());
  own.erase(own.begin());
  if (own.empty()) by_placement_.erase(placement);
}

}  // namespace berth
