#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace berth::simulation {

// Uses none of the standard distributions, whose results differ between libraries.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  bool percent(size_t chance) { return below(100) < chance; }

  auto& one_of(auto& items) {
    return *std::next(items.begin(), static_cast<ptrdiff_t>(below(items.size())));
  }
  template <typename T>
  T one_of(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace berth::simulation
