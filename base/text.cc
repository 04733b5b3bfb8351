#include "base/text.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace berth {
namespace {

// Swapping two neighbours is one edit.
size_t edit_distance_ignoring_case(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return absl::ascii_tolower(a[i]) == absl::ascii_tolower(b[j]);
  };
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 0; i < a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i + 1;
    for (size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({row[j] + 1, above[j + 1] + 1, above[j] + (same(i, j) ? 0 : 1)});
      if (i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j))
        row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string_view closest_name(std::string_view typed, std::span<const std::string_view> known) {
  constexpr size_t kLongestName = 320;
  if (typed.size() > kLongestName) return {};
  size_t to_beat = std::clamp<size_t>((typed.size() + 1) / 3, 1, 3) + 1;
  std::string_view best;
  for (const std::string_view name : known) {
    if (name.size() >= typed.size() + to_beat || typed.size() >= name.size() + to_beat) continue;
    if (const size_t distance = edit_distance_ignoring_case(typed, name); distance < to_beat) {
      to_beat = distance;
      best = name;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view typed, std::span<const std::string_view> known) {
  const std::string_view name = closest_name(typed, known);
  return name.empty() ? "" : fmt::format("; did you mean {}?", quote(name));
}

std::string printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte == 0xc2 && next >= 0x80 && next <= 0x9f) {  // The C1 controls, in UTF-8.
      out += fmt::format("\\u{:04x}", next);
      ++i;
    } else if (byte == '\n') {
      out += "\\n";
    } else if (byte < 0x20 || byte == 0x7f) {
      out += fmt::format("\\x{:02x}", byte);
    } else {
      out += text[i];
    }
  }
  return out;
}

std::string shorten(std::string_view text, size_t max_bytes) {
  constexpr std::string_view kMore = "...";
  if (text.size() <= max_bytes) return std::string(text);
  size_t end = std::max(max_bytes, kMore.size()) - kMore.size();
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
  return std::string(text.substr(0, end)).append(kMore);
}

std::string quote(std::string_view text) {
  constexpr size_t kLongestQuote = 120;
  return fmt::format("\"{}\"", printable(shorten(text, kLongestQuote)));
}

std::string count_of(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace berth
