#include "base/yaml_scalar.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <string>

namespace berth {
namespace {

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool parses_whole(std::string_view text, auto& number, auto... base) {
  const auto result = std::from_chars(text.begin(), text.end(), number, base...);
  return result.ec == std::errc() && result.ptr == text.end();
}

bool write_number(std::string_view text, JsonBuilder& out) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || (!absl::ascii_isdigit(text[0]) && text[0] != '.')) return false;
  std::string digits(text);
  std::erase(digits, '_');

  const int marked = digits.starts_with("0x")   ? 16
                     : digits.starts_with("0o") ? 8
                     : digits.starts_with("0b") ? 2
                                                : 0;
  const int base = marked != 0 ? marked : digits.starts_with('0') ? 8 : 10;
  if (uint64_t whole = 0; parses_whole(digits.substr(marked != 0 ? 2 : 0), whole, base) &&
                          whole <= uint64_t{INT64_MAX} + (negative ? 1 : 0)) {
    out.value(static_cast<int64_t>(negative ? 0 - whole : whole));
    return true;
  }
  double real = 0;
  if (!parses_whole(digits, real)) return false;
  out.value(negative ? -real : real);
  return true;
}

}  // namespace

bool write_typed_scalar(std::string_view text, JsonBuilder& out) {
  if (text.size() <= 5) {
    if (is_any_of(text, {"", "~", "null", "Null", "NULL"})) {
      out.null();
      return true;
    }
    const bool yes =
        is_any_of(text, {"true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON"});
    if (yes || is_any_of(text, {"false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off",
                                "OFF"})) {
      out.value(yes);
      return true;
    }
  }
  return write_number(text, out);
}

}  // namespace berth
