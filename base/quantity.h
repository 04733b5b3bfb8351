#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace berth {

// A Kubernetes resource quantity, such as "500m" or "32Gi". Only a sum takes longer than the text
// is long, whatever the exponent.
class Quantity {
 public:
  Quantity() = default;
  explicit Quantity(int64_t whole) : small_(whole), notation_(Notation::kExponent) {}

  static std::optional<Quantity> parse(std::string_view text);

  // Equal, to the last bit, to Kubernetes' AsApproximateFloat64.
  double approximate() const;

  // The text that Kubernetes prints after parsing it: "1.5Gi" becomes "1536Mi".
  std::string canonical() const;

  // Kubernetes' AsInt64, which goes by how the number was written: "1000m" and "1.5Gi" have none.
  std::optional<int64_t> integer() const;

  int sign() const;
  std::strong_ordering operator<=>(const Quantity& other) const;
  bool operator==(const Quantity& other) const { return (*this <=> other) == 0; }

  // At least as many digits as this has.
  size_t width() const;
  // The same for a sum or a difference. Check it first: 1e2000000000 + 1 is two gigabytes long.
  size_t width_of_sum(const Quantity& other) const;
  Quantity operator+(const Quantity& other) const;
  Quantity operator-(const Quantity& other) const;

 private:
  enum class Notation { kDecimal, kBinary, kExponent };
  // An exact number, digits * 10^exponent, with no zero at either end of the digits.
  struct Decimal {
    bool negative = false;
    std::string digits;
    int64_t exponent = 0;

    void trim();
    std::strong_ordering compare_magnitude(const Decimal& other) const;
    Decimal plus(const Decimal& other) const;
    void round_up_to_nanos();
    // Both take powers of two, up to 2^60. Division changes nothing, and fails, if it is inexact.
    void multiply(uint64_t factor);
    bool divide(uint64_t divisor);
  };
  struct Parts;

  static std::optional<Quantity> parse_small(const Parts& parts, std::string_view text);
  static std::optional<Quantity> parse_large(const Parts& parts);
  Decimal exact() const;

  // As in Kubernetes, a quantity is small_ * 10^scale_ while that fits. A large one has a scale
  // too. Both show in integer() and in the rounding of approximate().
  int64_t small_ = 0;
  int64_t scale_ = 0;
  std::optional<Decimal> large_;
  Notation notation_ = Notation::kDecimal;
  std::string kept_text_;  // Kubernetes prints some texts back as they came.
};

}  // namespace berth
