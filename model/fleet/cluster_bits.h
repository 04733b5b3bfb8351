#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

namespace berth {

// A cluster's dense number within one Fleet. Numbers are reused.
using ClusterId = uint32_t;

// A set of clusters. It stores only a window of words, and narrowing it costs only that window,
// so the same filter serves a whole fleet and, in constant time, one cluster.
class ClusterBits {
 public:
  ClusterBits() = default;
  ClusterBits(std::initializer_list<ClusterId> ids) {
    for (const ClusterId id : ids) insert(id);
  }

  // Empty, and quick to fill in any order.
  static ClusterBits with_room_for(size_t limit) {
    ClusterBits bits;
    bits.cover(0, (limit + 63) / 64);
    return bits;
  }

  bool contains(ClusterId id) const { return (word(id / 64) & bit(id)) != 0; }
  bool empty() const {
    return std::ranges::all_of(words_, [](uint64_t bits) { return bits == 0; });
  }
  size_t count() const;
  std::vector<ClusterId> ids() const;

  // In ascending order. `visit` may erase the cluster that it is given.
  void for_each(auto&& visit) const {
    for (size_t i = 0; i < words_.size(); ++i) {
      for (uint64_t bits = words_[i]; bits != 0; bits &= bits - 1) {
        visit(static_cast<ClusterId>((first_ + i) * 64 + std::countr_zero(bits)));
      }
    }
  }

  void insert(ClusterId id) {
    if (!covers(id / 64)) cover(id / 64, id / 64 + 1);
    words_[id / 64 - first_] |= bit(id);
  }
  void erase(ClusterId id) {
    if (covers(id / 64)) words_[id / 64 - first_] &= ~bit(id);
  }
  void set(ClusterId id, bool member) { member ? insert(id) : erase(id); }
  void keep_if(auto&& keep) {
    for_each([&](ClusterId id) {
      if (!keep(id)) erase(id);
    });
  }

  ClusterBits& operator&=(const ClusterBits& other);
  ClusterBits& operator-=(const ClusterBits& other);
  ClusterBits& operator|=(const ClusterBits& other);
  // Adds the clusters that are in both `a` and `b`, at the cost of the smaller window.
  void insert_common(const ClusterBits& a, const ClusterBits& b);

  friend ClusterBits operator&(ClusterBits a, const ClusterBits& b) { return std::move(a &= b); }
  friend ClusterBits operator-(ClusterBits a, const ClusterBits& b) { return std::move(a -= b); }
  friend ClusterBits operator|(ClusterBits a, const ClusterBits& b) { return std::move(a |= b); }
  bool operator==(const ClusterBits& other) const {
    return (*this - other).empty() && (other - *this).empty();
  }

 private:
  static uint64_t bit(ClusterId id) { return uint64_t{1} << (id % 64); }
  size_t end() const { return first_ + words_.size(); }
  bool covers(size_t index) const { return index - first_ < words_.size(); }
  uint64_t word(size_t index) const { return covers(index) ? words_[index - first_] : 0; }
  void cover(size_t first, size_t end);

  size_t first_ = 0;
  absl::InlinedVector<uint64_t, 1> words_;
};

// The clusters that have some label, claim or taint. A short list while they are few, so that
// values unique to each cluster take memory in proportion to the fleet and not to its square.
class Posting {
 public:
  bool empty() const { return size_ == 0; }
  void insert(ClusterId id);
  void erase(ClusterId id);
  // Adds to `found` those of `among` that are here.
  void collect(const ClusterBits& among, ClusterBits& found) const;

 private:
  static constexpr size_t kMostListed = 32;

  size_t size_ = 0;
  absl::InlinedVector<ClusterId, 4> listed_;
  std::unique_ptr<ClusterBits> bits_;
};

}  // namespace berth
