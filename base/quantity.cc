#include "base/quantity.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace berth {
namespace {

constexpr int64_t kNanoScale = -9;
constexpr int64_t kInt64Digits = 19;
constexpr std::string_view kDecimalSuffixes[] = {"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
constexpr std::string_view kBinarySuffixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

std::string_view take_digits(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

// Consumes a sign, and tells whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::optional<int64_t> times_power_of_ten(int64_t value, int64_t power) {
  for (; power > 0 && value != 0; --power) {
    if (__builtin_mul_overflow(value, 10, &value)) return std::nullopt;
  }
  return value;
}

// Go combines two rounded powers, so its result is not always the nearest double.
double go_power_of_ten(int64_t power) {
  static constexpr double kOnes[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                     1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                     1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22, 1e23,
                                     1e24, 1e25, 1e26, 1e27, 1e28, 1e29, 1e30, 1e31};
  static constexpr double kSteps[] = {1e0,   1e32,  1e64,  1e96,  1e128,
                                      1e160, 1e192, 1e224, 1e256, 1e288};
  if (power > 308) return HUGE_VAL;
  // No quantity but zero is finer than a nano.
  if (power < 0) return power < -31 ? 0 : 1 / kOnes[-power];
  return kSteps[power / 32] * kOnes[power % 32];
}

}  // namespace

void Quantity::Decimal::trim() {
  const size_t end = digits.find_last_not_of('0') + 1;
  exponent += static_cast<int64_t>(digits.size() - end);
  digits.resize(end);
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) *this = {};
}

std::strong_ordering Quantity::Decimal::compare_magnitude(const Decimal& other) const {
  if (digits.empty() || other.digits.empty()) return digits.size() <=> other.digits.size();
  const auto order = std::ssize(digits) + exponent <=> std::ssize(other.digits) + other.exponent;
  return order != 0 ? order : digits <=> other.digits;
}

Quantity::Decimal Quantity::Decimal::plus(const Decimal& other) const {
  if (compare_magnitude(other) < 0) return other.plus(*this);
  if (other.digits.empty()) return *this;
  Decimal sum{negative, "0" + digits, std::min(exponent, other.exponent)};
  sum.digits.append(exponent - sum.exponent, '0');
  const int direction = negative == other.negative ? 1 : -1;
  auto place = sum.digits.rbegin() + (other.exponent - sum.exponent);
  auto addend = other.digits.rbegin();
  for (int carry = 0; addend != other.digits.rend() || carry != 0; ++place) {
    int digit = *place - '0' + carry;
    if (addend != other.digits.rend()) digit += direction * (*addend++ - '0');
    carry = digit < 0 ? -1 : digit / 10;
    *place = static_cast<char>('0' + digit - carry * 10);
  }
  sum.trim();
  return sum;
}

void Quantity::Decimal::round_up_to_nanos() {
  if (exponent >= kNanoScale) return;
  digits.resize(std::max<int64_t>(0, std::ssize(digits) - (kNanoScale - exponent)));
  exponent = kNanoScale;
  const Decimal nano{negative, "1", kNanoScale};
  trim();
  *this = plus(nano);
}

void Quantity::Decimal::multiply(uint64_t factor) {
  digits.insert(0, kInt64Digits, '0');
  uint64_t carry = 0;
  for (size_t place = digits.size(); place-- > 0;) {
    carry += (digits[place] - '0') * factor;
    digits[place] = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  trim();
}

bool Quantity::Decimal::divide(uint64_t divisor) {
  // Zeros beyond the sixtieth cannot make it any more divisible.
  const int64_t zeros = std::min<int64_t>(exponent, 60);
  Decimal quotient{negative, digits + std::string(zeros, '0'), exponent - zeros};
  uint64_t remainder = 0;
  for (char& place : quotient.digits) {
    remainder = remainder * 10 + (place - '0');
    place = static_cast<char>('0' + remainder / divisor);
    remainder %= divisor;
  }
  if (remainder != 0) return false;
  quotient.trim();
  *this = std::move(quotient);
  return true;
}

struct Quantity::Parts {
  bool negative = false;
  bool has_digits = false;
  std::string_view whole;  // Without leading zeros, but never empty.
  std::string_view fraction;
  Notation notation = Notation::kDecimal;
  int32_t power = 0;  // Of two in binary notation, else of ten.

  bool read_suffix(std::string_view suffix) {
    if (const auto* at = std::ranges::find(kDecimalSuffixes, suffix);
        at != std::end(kDecimalSuffixes)) {
      power = static_cast<int32_t>((at - kDecimalSuffixes) * 3 + kNanoScale);
      return true;
    }
    if (const auto* at = std::ranges::find(kBinarySuffixes, suffix);
        at != std::end(kBinarySuffixes)) {
      notation = Notation::kBinary;
      power = static_cast<int32_t>((at - kBinarySuffixes) * 10);
      return true;
    }
    if (suffix[0] != 'e' && suffix[0] != 'E') return false;
    suffix.remove_prefix(
        suffix.substr(1).starts_with('+') && !suffix.substr(2).starts_with('-') ? 2 : 1);
    int64_t exponent = 0;
    const auto read = std::from_chars(suffix.data(), suffix.data() + suffix.size(), exponent);
    notation = Notation::kExponent;
    power = static_cast<int32_t>(exponent);  // Kubernetes wraps too.
    return read.ec == std::errc() && read.ptr == suffix.data() + suffix.size();
  }

  int64_t scale() const {
    return (notation == Notation::kBinary ? 0 : power) - std::ssize(fraction);
  }
};

std::optional<Quantity> Quantity::parse(std::string_view text) {
  if (text.empty()) return std::nullopt;
  std::string_view rest = text;
  Parts parts{.negative = take_sign(rest), .whole = take_digits(rest)};
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    parts.fraction = take_digits(rest);
  }
  parts.has_digits = !parts.whole.empty() || !parts.fraction.empty();
  const size_t first = parts.whole.find_first_not_of('0');
  parts.whole = first == std::string_view::npos ? "0" : parts.whole.substr(first);
  if (!parts.read_suffix(rest)) return std::nullopt;
  auto small = parse_small(parts, text);
  return small ? small : parse_large(parts);
}

std::optional<Quantity> Quantity::parse_small(const Parts& parts, std::string_view text) {
  const bool binary = parts.notation == Notation::kBinary;
  const int64_t length = std::ssize(parts.whole) + std::ssize(parts.fraction);
  const bool fits = binary ? parts.fraction.empty() && length + parts.power * 3 / 10 <= 14
                           : length < kInt64Digits && parts.scale() >= kNanoScale;
  if (!fits) return std::nullopt;
  int64_t number = 0;
  for (const std::string_view digits : {parts.whole, parts.fraction}) {
    for (const char digit : digits) number = number * 10 + (digit - '0');
  }
  Quantity result;
  result.small_ = (binary ? number << parts.power : number) * (parts.negative ? -1 : 1);
  result.scale_ = parts.scale();
  result.notation_ = parts.notation;
  if (binary ? number % 8 != 0
             : result.scale_ % 3 == 0 && number % 1000 != 0 && parts.whole != "0") {
    result.kept_text_ = text;
  }
  return result;
}

std::optional<Quantity> Quantity::parse_large(const Parts& parts) {
  if (!parts.has_digits) return std::nullopt;
  Quantity result;
  result.notation_ = parts.notation;
  Decimal& number = result.large_.emplace(
      Decimal{parts.negative, std::string(parts.whole).append(parts.fraction), parts.scale()});
  number.trim();
  result.scale_ = number.digits.empty() ? parts.scale() : kNanoScale;
  if (parts.notation == Notation::kBinary) number.multiply(uint64_t{1} << parts.power);
  number.round_up_to_nanos();
  if (parts.notation == Notation::kBinary && !number.digits.empty()) {
    if (Decimal cap{parts.negative, std::to_string(INT64_MAX)}; number.compare_magnitude(cap) > 0) {
      number = std::move(cap);
      result.scale_ = 0;
    }
    if (std::ssize(number.digits) + number.exponent <= 0) result.notation_ = Notation::kDecimal;
  }
  return result;
}

Quantity::Decimal Quantity::exact() const {
  if (large_) return *large_;
  Decimal number{small_ < 0, std::to_string(small_).substr(small_ < 0 ? 1 : 0), scale_};
  number.trim();
  return number;
}

double Quantity::approximate() const {
  auto unscaled = static_cast<double>(small_);
  if (large_ && !large_->digits.empty()) {
    const std::string text = fmt::format("{}e{}", large_->digits, large_->exponent - scale_);
    if (std::from_chars(text.data(), text.data() + text.size(), unscaled).ec != std::errc()) {
      unscaled = HUGE_VAL;
    }
    if (large_->negative) unscaled = -unscaled;
  }
  return unscaled * go_power_of_ten(scale_);
}

std::string Quantity::canonical() const {
  if (!kept_text_.empty()) return kept_text_;
  Decimal number = exact();
  if (number.digits.empty()) return "0";
  std::string suffix;
  if (notation_ == Notation::kBinary && number.exponent >= 0 &&
      number.compare_magnitude({.digits = "1024"}) >= 0) {
    size_t steps = 0;
    while (steps + 1 < std::size(kBinarySuffixes) && number.divide(1024)) ++steps;
    suffix = kBinarySuffixes[steps];
    number.digits.append(number.exponent, '0');
  } else {
    const int64_t zeros = (number.exponent % 3 + 3) % 3;
    const int64_t power = number.exponent - zeros;
    number.digits.append(zeros, '0');
    if (notation_ == Notation::kExponent) {
      if (power != 0) suffix = fmt::format("e{}", power);
    } else if (const int64_t at = (power - kNanoScale) / 3; at < std::ssize(kDecimalSuffixes)) {
      suffix = kDecimalSuffixes[at];  // Past "E", Kubernetes prints no suffix at all.
    }
  }
  return fmt::format("{}{}{}", number.negative ? "-" : "", number.digits, suffix);
}

std::optional<int64_t> Quantity::integer() const {
  return large_ || scale_ < 0 ? std::nullopt : times_power_of_ten(small_, scale_);
}

int Quantity::sign() const {
  if (!large_) return (small_ > 0) - (small_ < 0);
  return large_->negative ? -1 : static_cast<int>(!large_->digits.empty());
}

std::strong_ordering Quantity::operator<=>(const Quantity& other) const {
  if (sign() != other.sign()) return sign() <=> other.sign();
  if (!large_ && !other.large_) {
    const auto left = times_power_of_ten(small_, scale_ - other.scale_);
    const auto right = times_power_of_ten(other.small_, other.scale_ - scale_);
    if (left && right) return *left <=> *right;
  }
  const auto order = exact().compare_magnitude(other.exact());
  return sign() < 0 ? 0 <=> order : order;
}

size_t Quantity::width() const { return large_ ? large_->digits.size() : kInt64Digits; }

size_t Quantity::width_of_sum(const Quantity& other) const {
  const auto lowest_place = [](const Quantity& q) {
    return q.large_ ? q.large_->exponent : q.scale_;
  };
  const bool aligns = sign() != 0 && other.sign() != 0;
  return width() + other.width() +
         (aligns ? std::abs(lowest_place(*this) - lowest_place(other)) : 0);
}

Quantity Quantity::operator+(const Quantity& other) const {
  Quantity sum;
  sum.notation_ = sign() == 0 ? other.notation_ : notation_;
  sum.scale_ = std::min(scale_, other.scale_);
  if (!large_ && !other.large_) {
    if (small_ == 0 || other.small_ == 0) sum.scale_ = other.small_ == 0 ? scale_ : other.scale_;
    const auto left = times_power_of_ten(small_, scale_ - sum.scale_);
    const auto right = times_power_of_ten(other.small_, other.scale_ - sum.scale_);
    if (left && right && !__builtin_add_overflow(*left, *right, &sum.small_)) return sum;
    sum.small_ = 0;
  }
  sum.large_ = exact().plus(other.exact());
  return sum;
}

Quantity Quantity::operator-(const Quantity& other) const {
  Quantity negated = other;
  if (other.small_ == INT64_MIN) negated.large_ = other.exact();
  negated.small_ = negated.large_ ? 0 : -other.small_;
  if (negated.large_) negated.large_->negative = other.sign() > 0;
  return *this + negated;
}

}  // namespace berth
