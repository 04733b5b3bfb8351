#pragma once

#include <span>
#include <string>
#include <string_view>

namespace berth {

// The known name that `typed` is most likely a slip for, or empty if none is close.
std::string_view closest_name(std::string_view typed, std::span<const std::string_view> known);

// `; did you mean "name"?`, or empty if no known name is close.
std::string did_you_mean(std::string_view typed, std::span<const std::string_view> known);

// Escapes control characters, so that users' text cannot forge a log line or drive a terminal.
std::string printable(std::string_view text);

// Cuts at a character boundary so that, with "..." added, at most `max_bytes` remain.
std::string shorten(std::string_view text, size_t max_bytes);

// Users' text for a message: short, printable and in double quotes.
std::string quote(std::string_view text);

// "1 cluster", "2 clusters".
std::string count_of(size_t count, std::string_view noun);

}  // namespace berth
