#include "model/fleet/cluster_bits.h"

namespace berth {

size_t ClusterBits::count() const {
  size_t total = 0;
  for (const uint64_t bits : words_) total += bits == 0 ? 0 : std::popcount(bits);
  return total;
}

std::vector<ClusterId> ClusterBits::ids() const {
  std::vector<ClusterId> all(count());
  ClusterId* next = all.data();
  for_each([&](ClusterId id) { *next++ = id; });
  return all;
}

void ClusterBits::cover(size_t first, size_t end) {
  if (words_.empty()) first_ = first;
  if (first < first_) {
    words_.insert(words_.begin(), first_ - first, 0);
    first_ = first;
  }
  if (end > this->end()) words_.resize(end - first_, 0);
}

ClusterBits& ClusterBits::operator&=(const ClusterBits& other) {
  uint64_t* const words = words_.data();
  for (size_t i = 0, size = words_.size(); i < size; ++i) words[i] &= other.word(first_ + i);
  return *this;
}

ClusterBits& ClusterBits::operator-=(const ClusterBits& other) {
  uint64_t* const words = words_.data();
  const uint64_t* const others = other.words_.data();
  for (size_t i = std::max(first_, other.first_), last = std::min(end(), other.end()); i < last;
       ++i) {
    words[i - first_] &= ~others[i - other.first_];
  }
  return *this;
}

ClusterBits& ClusterBits::operator|=(const ClusterBits& other) {
  insert_common(other, other);
  return *this;
}

void ClusterBits::insert_common(const ClusterBits& a, const ClusterBits& b) {
  const size_t first = std::max(a.first_, b.first_);
  const size_t last = std::min(a.end(), b.end());
  if (first >= last) return;
  cover(first, last);
  uint64_t* const words = words_.data() + (first - first_);
  const uint64_t* const from_a = a.words_.data() + (first - a.first_);
  const uint64_t* const from_b = b.words_.data() + (first - b.first_);
  for (size_t i = 0; i < last - first; ++i) words[i] |= from_a[i] & from_b[i];
}

void Posting::insert(ClusterId id) {
  if (bits_ ? bits_->contains(id) : std::ranges::find(listed_, id) != listed_.end()) return;
  if (++size_ > kMostListed && !bits_) {
    bits_ = std::make_unique<ClusterBits>();
    for (const ClusterId listed : std::exchange(listed_, {})) bits_->insert(listed);
  }
  bits_ ? bits_->insert(id) : listed_.push_back(id);
}

void Posting::erase(ClusterId id) {
  if (bits_ && bits_->contains(id)) {
    bits_->erase(id);
    --size_;
  } else if (auto* const found = std::ranges::find(listed_, id); found != listed_.end()) {
    listed_.erase(found);
    --size_;
  }
}

void Posting::collect(const ClusterBits& among, ClusterBits& found) const {
  if (bits_) return found.insert_common(among, *bits_);
  for (const ClusterId id : listed_) {
    if (among.contains(id)) found.insert(id);
  }
}

}  // namespace berth
