#include "base/time.h"

#include <absl/time/time.h>

#include <algorithm>

#include "base/hash_map.h"

namespace berth {
namespace {

std::string format_utc(const char* layout, WallTime time) {
  return absl::FormatTime(layout, absl::FromUnixMicros(time.time_since_epoch().count()),
                          absl::UTCTimeZone());
}

// Abseil also takes spaces, short fields and "infinite-future"; Kubernetes does not.
bool has_rfc3339_shape(std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00T00:00:00";
  return text.size() > kShape.size() && text.back() != ' ' &&
         std::equal(kShape.begin(), kShape.end(), text.begin(), [](char want, char got) {
           return want == '0' ? got >= '0' && got <= '9' : got == want;
         });
}

}  // namespace

Now Now::read() {
  using std::chrono::time_point_cast;
  return {.wall = time_point_cast<Duration>(std::chrono::system_clock::now()),
          .steady = time_point_cast<Duration>(std::chrono::steady_clock::now())};
}

WallTime add_seconds(WallTime time, int64_t seconds) {
  constexpr int64_t kBeyondAnyDate = int64_t{1} << 40;
  if (seconds > kBeyondAnyDate || time == kNever) return kNever;
  return time + std::chrono::seconds{std::max(seconds, -kBeyondAnyDate)};
}

std::optional<WallTime> parse_time(std::string_view rfc3339) {
  absl::Time time;
  if (!has_rfc3339_shape(rfc3339) ||
      !absl::ParseTime(absl::RFC3339_full, to_absl(rfc3339), &time, nullptr)) {
    return std::nullopt;
  }
  return WallTime{Duration{absl::ToUnixMicros(time)}};
}

std::string format_time(WallTime time) { return format_utc("%E4Y-%m-%dT%H:%M:%SZ", time); }

std::string format_micro_time(WallTime time) { return format_utc("%E4Y-%m-%dT%H:%M:%E6SZ", time); }

std::optional<Duration> parse_duration(std::string_view text) {
  // Go's durations end at about 292 years.
  const absl::Duration longest = absl::Nanoseconds(INT64_MAX);
  absl::Duration duration;
  if (!absl::ParseDuration(to_absl(text), &duration) || absl::AbsDuration(duration) > longest) {
    return std::nullopt;
  }
  return absl::ToChronoMicroseconds(duration);
}

std::string format_duration(Duration duration) {
  return duration == Duration::zero() ? "0s" : absl::FormatDuration(absl::FromChrono(duration));
}

}  // namespace berth
