#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

// Characters and numbers in text, as Go reads and prints them. Callers pay for the work.
namespace berth::cel {

inline constexpr std::string_view kDigits = "0123456789";

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

size_t count_characters(std::string_view text);
// Where the character with this index starts. The end counts as one.
std::optional<size_t> offset_of_character(std::string_view text, int64_t index);
// Empty only if `text` is.
std::string_view first_character(std::string_view text);
bool is_utf8(std::string_view text);
void append_utf8(std::string& out, char32_t code_point);

// Removes `prefix`, if `text` starts with it.
inline bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes and returns what precedes the first `separator`, which goes too; or else everything.
inline std::string_view take_until(std::string_view& text, char separator) {
  size_t length = 0;
  while (length < text.size() && text[length] != separator) ++length;
  const std::string_view head = text.substr(0, length);
  text.remove_prefix(std::min(length + 1, text.size()));
  return head;
}

// Whether `text` is `shape`, with any digit in place of each '0'.
bool has_shape(std::string_view text, std::string_view shape);

// Digits and nothing else.
inline std::optional<uint64_t> parse_natural(std::string_view text, int base = 10) {
  uint64_t number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (read.ec != std::errc() || read.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}
std::optional<int64_t> apply_sign(uint64_t magnitude, bool negative);
std::optional<int64_t> parse_integer(std::string_view text);
// Fails if the number is too large, but not if it is too small.
std::optional<double> parse_double(std::string_view text);

// The fewest digits that read back the same: without an exponent, and as Go's %g.
std::string print_plain(double finite);
std::string print_general(double number);

}  // namespace berth::cel
