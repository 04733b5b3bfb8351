#include "model/fleet/cluster_ids.h"

#include <algorithm>

namespace berth {

ClusterId ClusterIds::acquire(std::string_view name) {
  if (const ClusterId* known = find_value(by_name_, name)) {
    acquire(*known);
    return *known;
  }
  if (free_.empty()) {
    free_.push_back(static_cast<ClusterId>(names_.size()));
    names_.emplace_back();
    hashes_.push_back(0);
    references_.push_back(0);
  }
  const ClusterId id = free_.back();
  free_.pop_back();
  names_[id] = name;
  hashes_[id] = stable_hash(name);
  by_name_.emplace(name, id);
  acquire(id);
  renamed_.insert(id);
  ranks_stale_ = true;
  return id;
}

void ClusterIds::release(ClusterId id) {
  if (--references_[id] > 0) return;
  // The name stays until the number is reused, which keeps the order of names valid.
  by_name_.erase(names_[id]);
  free_.push_back(id);
}

std::optional<ClusterId> ClusterIds::find(std::string_view name) const {
  const ClusterId* known = find_value(by_name_, name);
  return known == nullptr ? std::nullopt : std::optional(*known);
}

std::span<const uint32_t> ClusterIds::name_ranks() const {
  if (!std::exchange(ranks_stale_, false)) return ranks_;
  const auto by_name = [this](ClusterId a, ClusterId b) { return names_[a] < names_[b]; };
  std::erase_if(ordered_, [this](ClusterId id) { return renamed_.contains(id); });
  std::vector<ClusterId> fresh = std::exchange(renamed_, {}).ids();
  std::ranges::sort(fresh, by_name);

  // A search for each new name compares far fewer strings than a plain merge.
  std::vector<ClusterId> merged;
  merged.reserve(limit());
  auto rest = ordered_.begin();
  for (const ClusterId id : fresh) {
    const auto place = std::lower_bound(rest, ordered_.end(), id, by_name);
    merged.insert(merged.end(), std::exchange(rest, place), place);
    merged.push_back(id);
  }
  merged.insert(merged.end(), rest, ordered_.end());
  ordered_ = std::move(merged);

  ranks_.resize(limit());
  for (uint32_t rank = 0; rank < ordered_.size(); ++rank) ranks_[ordered_[rank]] = rank;
  return ranks_;
}

void ClusterIds::sort_by_name(std::vector<ClusterId>& ids) const {
  const std::span<const uint32_t> ranks = name_ranks();
  if (ids.size() < limit() / 256) {
    std::ranges::sort(ids, {}, [&](ClusterId id) { return ranks[id]; });
    return;
  }
  ClusterBits by_rank = ClusterBits::with_room_for(limit());
  for (const ClusterId id : ids) by_rank.insert(ranks[id]);
  ids.clear();
  by_rank.for_each([&](uint32_t rank) { ids.push_back(ordered_[rank]); });
}

}  // namespace berth
