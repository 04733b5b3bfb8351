#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace berth {

// Microseconds span every year that RFC 3339 can name; nanoseconds do not.
using Duration = std::chrono::microseconds;
using WallTime = std::chrono::sys_time<Duration>;
using SteadyTime = std::chrono::time_point<std::chrono::steady_clock, Duration>;

inline constexpr WallTime kNever = WallTime::max();
// What Kubernetes makes of a missing timestamp: 0001-01-01T00:00:00Z.
inline constexpr WallTime kZeroTime{std::chrono::seconds{-62'135'596'800}};

// One reading of both clocks. Wall time judges objects; steady time paces our own work.
struct Now {
  WallTime wall;
  SteadyTime steady;

  static Now read();
};

// Saturates instead of overflowing.
WallTime add_seconds(WallTime time, int64_t seconds);

std::optional<WallTime> parse_time(std::string_view rfc3339);
std::string format_time(WallTime time);        // 2027-01-01T12:00:00Z
std::string format_micro_time(WallTime time);  // 2027-01-01T12:00:00.000000Z

// Go's form, such as "1h30m" or "500ms".
std::optional<Duration> parse_duration(std::string_view text);
std::string format_duration(Duration duration);

}  // namespace berth
