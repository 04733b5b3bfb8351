#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/hash_map.h"
#include "model/fleet/cluster_bits.h"

namespace berth {

// FNV-1a. Decisions depend on it, so it is the same in every process and every release.
inline uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

// Numbers every cluster name that a cluster, a score or a decision refers to, for as long as
// one does.
class ClusterIds {
 public:
  ClusterId acquire(std::string_view name);
  void acquire(ClusterId id) { ++references_[id]; }
  void release(ClusterId id);

  std::optional<ClusterId> find(std::string_view name) const;
  const std::string& name(ClusterId id) const { return names_[id]; }
  // One more than the highest number ever given: the length of a column.
  size_t limit() const { return names_.size(); }

  // stable_hash() of each name, by number.
  std::span<const uint64_t> name_hashes() const { return hashes_; }
  // Each number's place in the bytewise order of names, so that ties break on integers.
  std::span<const uint32_t> name_ranks() const;
  // `ids` has no repeats.
  void sort_by_name(std::vector<ClusterId>& ids) const;

 private:
  StringMap<ClusterId> by_name_;
  std::vector<std::string> names_;
  std::vector<uint64_t> hashes_;
  std::vector<uint32_t> references_;
  std::vector<ClusterId> free_;

  // Brought up to date when asked for, so that a burst of new names costs one merge.
  mutable std::vector<ClusterId> ordered_;
  mutable ClusterBits renamed_;
  mutable bool ranks_stale_ = false;
  mutable std::vector<uint32_t> ranks_;
};

}  // namespace berth
