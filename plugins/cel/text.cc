#include "plugins/cel/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/charconv.h>

#include <algorithm>
#include <cmath>

namespace berth::cel {
namespace {

std::string print_scientific(double finite) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), finite, std::chars_format::scientific).ptr};
}

int64_t exponent_in(std::string_view scientific) {
  return *parse_integer(scientific.substr(scientific.find('e') + 1));
}

// Go lets an underscore stand between two digits, or after "0x".
std::optional<std::string> without_underscores(std::string_view text, bool hex) {
  const auto digit = [&](char c) { return hex ? absl::ascii_isxdigit(c) : is_digit(c); };
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '_') {
      plain += text[i];
    } else if (!(i == 0 ? hex : digit(text[i - 1])) || i + 1 == text.size() ||
               !digit(text[i + 1])) {
      return std::nullopt;
    }
  }
  return plain;
}

}  // namespace

size_t count_characters(std::string_view text) {
  // A string that starts with a stray byte must not seem empty.
  if (text.empty()) return 0;
  return text.size() - std::ranges::count_if(text.substr(1), continues_character);
}

std::optional<size_t> offset_of_character(std::string_view text, int64_t index) {
  size_t offset = 0;
  for (; index > 0 && offset < text.size(); --index) {
    offset += first_character(text.substr(offset)).size();
  }
  return index == 0 ? std::optional(offset) : std::nullopt;
}

std::string_view first_character(std::string_view text) {
  size_t length = 1;
  while (length < text.size() && continues_character(text[length])) ++length;
  return text.substr(0, length);
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    text.remove_prefix(character.size());
    const auto lead = static_cast<unsigned char>(character[0]);
    const size_t length = lead < 0x80 ? 1 : std::countl_one(lead);
    if (character.size() != length || continues_character(character[0]) || length > 4) return false;
    if (length == 1) continue;
    char32_t code = lead & (0x7fU >> length);
    for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3f);
    constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
    if (code < kLeast[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return false;
  }
  return true;
}

void append_utf8(std::string& out, char32_t code_point) {
  constexpr unsigned kLead[] = {0, 0xc0, 0xe0, 0xf0};
  int trailing = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  out += static_cast<char>(kLead[trailing] | code_point >> 6 * trailing);
  while (trailing-- > 0) out += static_cast<char>(0x80 | (code_point >> 6 * trailing & 0x3f));
}

bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(
      text, shape, [](char got, char want) { return want == '0' ? is_digit(got) : got == want; });
}

std::optional<int64_t> apply_sign(uint64_t magnitude, bool negative) {
  if (magnitude > uint64_t{INT64_MAX} + (negative ? 1 : 0)) return std::nullopt;
  return static_cast<int64_t>(negative ? -magnitude : magnitude);
}

std::optional<int64_t> parse_integer(std::string_view text) {
  const bool negative = !consume(text, "+") && consume(text, "-");
  const auto magnitude = parse_natural(text);
  return magnitude ? apply_sign(*magnitude, negative) : std::nullopt;
}

std::optional<double> parse_double(std::string_view text) {
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  const bool negative = !consume(text, "+") && consume(text, "-");
  const bool hex = consume(text, "0x") || consume(text, "0X");
  const auto plain = without_underscores(text, hex);
  if (!plain || text.starts_with('-') || text.ends_with(')')) return std::nullopt;
  if (hex && text.find_first_of("pP") == std::string_view::npos) return std::nullopt;
  double number = 0;
  const char* end = plain->data() + plain->size();
  const auto read = absl::from_chars(plain->data(), end, number,
                                     hex ? absl::chars_format::hex : absl::chars_format::general);
  const bool underflow = read.ec == std::errc::result_out_of_range && number < 1;
  if (read.ptr != end || (read.ec != std::errc() && !underflow)) return std::nullopt;
  if (has_sign && std::isnan(number)) return std::nullopt;
  return negative ? -number : number;
}

std::string print_plain(double finite) {
  std::string digits = print_scientific(std::abs(finite));
  const int64_t whole_digits = exponent_in(digits) + 1;
  digits.resize(digits.find('e'));
  std::erase(digits, '.');
  if (whole_digits <= 0) {
    digits.insert(0, "0." + std::string(-whole_digits, '0'));
  } else if (whole_digits < std::ssize(digits)) {
    digits.insert(whole_digits, ".");
  } else {
    digits.resize(whole_digits, '0');
  }
  return std::signbit(finite) ? "-" + digits : digits;
}

std::string print_general(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "+Inf" : "-Inf";
  std::string scientific = print_scientific(number);
  const int64_t exponent = exponent_in(scientific);
  return exponent < -4 || exponent >= 6 ? scientific : print_plain(number);
}

}  // namespace berth::cel
