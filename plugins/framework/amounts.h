#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/json.h"

namespace berth {

// A whole number of a resource's smallest units: thousandths for cpu, and ones for all else. Sums
// are exact, so what is booked and released again leaves nothing behind.
using Units = uint64_t;

inline double units_per_one(std::string_view resource) { return resource == "cpu" ? 1000 : 1; }
// "500m", "8", "32Gi"
std::string format_units(std::string_view resource, Units units);

// So much of each of a few resources.
class Amounts {
 public:
  struct Entry {
    std::string resource;
    Units units = 0;

    bool operator==(const Entry&) const = default;
  };

  static constexpr size_t kMostResources = 16;
  static constexpr Units kMostUnits = Units{1} << 50;  // 1Pi

  // From an object of quantities.
  static Result<Amounts> parse(Json quantities);
  // From what text() gives: "cpu:8,memory:32Gi".
  static std::optional<Amounts> parse(std::string_view text);
  std::string text() const;

  Units operator[](std::string_view resource) const;
  void set(std::string_view resource, Units units);
  // Both go resource by resource.
  void raise_to(const Amounts& floor);
  void lower_to(const Amounts& ceiling);
  Amounts& operator+=(const Amounts& other);

  // In order of name, and without zeros.
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  bool empty() const { return entries_.empty(); }

  bool operator==(const Amounts&) const = default;

 private:
  absl::InlinedVector<Entry, 2> entries_;
};

// Rounds up. Nothing if it is no quantity, is negative, or is over `most`.
std::optional<Units> parse_units(std::string_view resource, std::string_view quantity,
                                 Units most = Amounts::kMostUnits);

}  // namespace berth
