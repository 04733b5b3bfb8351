#include "plugins/cel/functions/times.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>

#include <filesystem>

#include "base/hash_map.h"
#include "plugins/cel/library.h"
#include "plugins/cel/text.h"

namespace berth::cel {
namespace {

using namespace type;

constexpr int64_t kNanosPerSecond = 1'000'000'000;
constexpr int64_t kLastSecond = 253'402'300'799;  // Of the year 9999.
constexpr absl::CivilSecond kEpoch(1970);

Value make_timestamp(Context& context, int64_t seconds, int64_t nanos, int64_t minutes_east) {
  if (seconds < kFirstSecond || seconds > kLastSecond)
    return context.fail("timestamp out of range");
  Value timestamp = Value::scalar(Kind::kTimestamp, seconds);
  timestamp.size = static_cast<uint32_t>(nanos);
  timestamp.extra = static_cast<int16_t>(minutes_east);
  return timestamp;
}

int digits_at(std::string_view text, size_t start, size_t count) {
  return static_cast<int>(*parse_natural(text.substr(start, count)));
}

std::optional<absl::CivilDay> read_date(std::string_view text) {
  if (!has_shape(text, "0000-00-00")) return std::nullopt;
  const int month = digits_at(text, 5, 2);
  const int day = digits_at(text, 8, 2);
  const absl::CivilDay date(digits_at(text, 0, 4), month, day);
  return date.month() == month && date.day() == day ? std::optional(date) : std::nullopt;
}

std::optional<int> read_minutes_east(std::string_view text) {
  if (text == "Z") return 0;
  if (!has_shape(text, "+00:00") && !has_shape(text, "-00:00")) return std::nullopt;
  const int hours = digits_at(text, 1, 2);
  const int minutes = digits_at(text, 4, 2);
  if (hours > 24 || minutes > 60) return std::nullopt;
  return (hours * 60 + minutes) * (text[0] == '-' ? -1 : 1);
}

int64_t take_nanos(std::string_view& text) {
  if (!has_shape(text.substr(0, 2), ".0") && !has_shape(text.substr(0, 2), ",0")) return 0;
  text.remove_prefix(1);
  int64_t nanos = 0;
  for (int64_t place = kNanosPerSecond; !text.empty() && is_digit(text[0]); text.remove_prefix(1)) {
    place /= 10;
    nanos += place * (text[0] - '0');
  }
  return nanos;
}

// Go's reading of RFC 3339 differs from Abseil's: no leap second, but a comma or a one-digit hour.
Value string_to_timestamp(const Call& call) {
  call.context.spend(20);
  std::string_view rest = call.scan(0);
  const auto date = read_date(take_until(rest, 'T'));
  const std::string_view hour = take_until(rest, ':');
  if (date && (has_shape(hour, "00") || has_shape(hour, "0")) &&
      has_shape(rest.substr(0, 5), "00:00")) {
    const int hours = digits_at(hour, 0, 2);
    const int minutes = digits_at(rest, 0, 2);
    const int seconds = digits_at(rest, 3, 2);
    rest.remove_prefix(5);
    const int64_t nanos = take_nanos(rest);
    const auto east = read_minutes_east(rest);
    if (east && hours < 24 && minutes < 60 && seconds < 60) {
      const absl::CivilSecond utc(date->year(), date->month(), date->day(), hours, minutes - *east,
                                  seconds);
      return make_timestamp(call.context, utc - kEpoch, nanos, *east);
    }
  }
  return call.fail("not a timestamp:", call[0]);
}

Value int_to_timestamp(const Call& call) {
  return make_timestamp(call.context, call[0].integer, 0, 0);
}

Value string_to_duration(const Call& call) {
  call.context.spend(20 + 2 * uint64_t{call[0].size});
  call.context.require_memory(call[0].size);
  const std::string text = absl::StrReplaceAll(to_absl(call[0].text()), {{"µ", "u"}, {"μ", "u"}});
  absl::Duration duration;
  if (!absl::ParseDuration(text, &duration) || duration > absl::Nanoseconds(INT64_MAX) ||
      duration < absl::Nanoseconds(INT64_MIN)) {
    return call.fail("not a duration:", call[0]);
  }
  return Value::scalar(Kind::kDuration, absl::ToInt64Nanoseconds(duration));
}

Value time_to_string(const Call& call) {
  return call.context.copy_text(print_time(call.context, call[0]));
}

// Abseil would open any path, and remembers every name that it is asked for, so it is given only
// the plain names of files in the time zone database.
std::optional<absl::TimeZone> load_named_zone(Context& context, std::string_view name) {
  constexpr size_t kLongestName = 64;
  constexpr uint64_t kWorkOfLoading = 15'000;
  if (name.empty() || name == "UTC" || name == "Local") return absl::UTCTimeZone();
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '/' || c == '_' || c == '-' || c == '+';
  };
  if (name.size() > kLongestName || !absl::ascii_isupper(name[0]) ||
      !std::ranges::all_of(name, is_plain) || name.find("//") != std::string_view::npos) {
    return std::nullopt;
  }
  context.spend(kWorkOfLoading);
  const std::string path = fmt::format("/usr/share/zoneinfo/{}", name);
  std::error_code error;
  absl::TimeZone zone;
  if (!std::filesystem::is_regular_file(path, error) || !absl::LoadTimeZone(path, &zone)) {
    return std::nullopt;
  }
  return zone;
}

struct Zone {
  absl::TimeZone named;
  int64_t seconds_east = 0;
};

// "Europe/Paris" or "-08:00".
std::optional<Zone> find_zone(Context& context, std::string_view name) {
  context.spend_on_scan(name.size());
  if (name.find(':') == std::string_view::npos) {
    const auto named = load_named_zone(context, name);
    return named ? std::optional(Zone{*named}) : std::nullopt;
  }
  const int sign = name[0] == '-' ? -1 : 1;
  const auto hours = parse_integer(take_until(name, ':'));
  const auto minutes = parse_integer(name);
  const auto is_sane = [](auto number) {
    return number && *number > -1'000'000 && *number < 1'000'000;
  };
  if (!is_sane(hours) || !is_sane(minutes)) return std::nullopt;
  return Zone{.seconds_east = (*hours * 60 + *minutes * sign) * 60};
}

const void* prepare_zone(Context& context, const Expr& call) {
  if (!call[1].is_constant_string()) return nullptr;
  const auto zone = find_zone(context, call[1].value.text());
  return zone ? context.make<Zone>(*zone) : nullptr;
}

enum class Field {
  kYear,
  kMonth,
  kDayOfYear,
  kDayOfMonth,
  kDate,
  kDayOfWeek,
  kHour,
  kMinute,
  kSecond,
  kMilli
};

Value field_of_timestamp(const Call& call, Field field) {
  call.context.spend(15);
  std::optional<Zone> zone = call.prepared ? *static_cast<const Zone*>(call.prepared) : Zone();
  if (call.count == 2 && !call.prepared) zone = find_zone(call.context, call[1].text());
  if (!zone) return call.fail("unknown time zone", call[1]);
  const absl::CivilSecond time =
      absl::ToCivilSecond(absl::FromUnixSeconds(call[0].integer + zone->seconds_east), zone->named);
  const int64_t fields[] = {time.year(),
                            time.month() - 1,
                            absl::GetYearDay(time) - 1,
                            time.day() - 1,
                            time.day(),
                            (static_cast<int>(absl::GetWeekday(time)) + 1) % 7,
                            time.hour(),
                            time.minute(),
                            time.second(),
                            call[0].size / 1'000'000};
  return Value::of_int(fields[static_cast<int>(field)]);
}

template <Field kField>
Value get_field(const Call& call) {
  return field_of_timestamp(call, kField);
}

template <Field kField>
constexpr Overload in_utc(std::string_view name) {
  return method(name, {kTimestamp}, kInt, get_field<kField>);
}

template <Field kField>
constexpr Overload in_zone(std::string_view name) {
  return method(name, {kTimestamp, kString}, kInt, get_field<kField>).prepared_by(prepare_zone);
}

template <int64_t kNanosPerUnit>
Value whole_units(const Call& call) {
  return Value::of_int(call[0].integer / kNanosPerUnit);
}

constexpr Overload kTimeFunctions[] = {
    function("timestamp", {kTimestamp}, kTimestamp, first_argument),
    function("timestamp", {kInt}, kTimestamp, int_to_timestamp),
    function("timestamp", {kString}, kTimestamp, string_to_timestamp),
    function("duration", {kDuration}, kDuration, first_argument),
    function("duration", {kString}, kDuration, string_to_duration),
    function("string", {kDuration}, kString, time_to_string),
    function("string", {kTimestamp}, kString, time_to_string),
    in_utc<Field::kYear>("getFullYear"),
    in_zone<Field::kYear>("getFullYear"),
    in_utc<Field::kMonth>("getMonth"),
    in_zone<Field::kMonth>("getMonth"),
    in_utc<Field::kDayOfYear>("getDayOfYear"),
    in_zone<Field::kDayOfYear>("getDayOfYear"),
    in_utc<Field::kDayOfMonth>("getDayOfMonth"),
    in_zone<Field::kDayOfMonth>("getDayOfMonth"),
    in_utc<Field::kDate>("getDate"),
    in_zone<Field::kDate>("getDate"),
    in_utc<Field::kDayOfWeek>("getDayOfWeek"),
    in_zone<Field::kDayOfWeek>("getDayOfWeek"),
    in_utc<Field::kHour>("getHours"),
    in_zone<Field::kHour>("getHours"),
    in_utc<Field::kMinute>("getMinutes"),
    in_zone<Field::kMinute>("getMinutes"),
    in_utc<Field::kSecond>("getSeconds"),
    in_zone<Field::kSecond>("getSeconds"),
    in_utc<Field::kMilli>("getMilliseconds"),
    in_zone<Field::kMilli>("getMilliseconds"),
    method("getHours", {kDuration}, kInt, whole_units<3600 * kNanosPerSecond>),
    method("getMinutes", {kDuration}, kInt, whole_units<60 * kNanosPerSecond>),
    method("getSeconds", {kDuration}, kInt, whole_units<kNanosPerSecond>),
    method("getMilliseconds", {kDuration}, kInt, whole_units<kNanosPerSecond / 1000>),
};

}  // namespace

Value shift_timestamp(Context& context, Value timestamp, int64_t nanoseconds, int direction) {
  // A second is borrowed, so that the nanoseconds are never negative.
  const int64_t nanos =
      timestamp.size + nanoseconds % kNanosPerSecond * direction + kNanosPerSecond;
  const int64_t seconds = timestamp.integer + nanoseconds / kNanosPerSecond * direction - 1;
  return make_timestamp(context, seconds + nanos / kNanosPerSecond, nanos % kNanosPerSecond,
                        timestamp.extra);
}

Value time_between(Context& context, Value later, Value earlier) {
  int64_t nanos = 0;
  if (__builtin_mul_overflow(later.integer - earlier.integer, kNanosPerSecond, &nanos) ||
      __builtin_add_overflow(nanos, int64_t{later.size} - earlier.size, &nanos)) {
    return context.fail("overflow");
  }
  return Value::scalar(Kind::kDuration, nanos);
}

std::string print_time(Context& context, Value time) {
  context.spend(60);
  if (time.kind == Kind::kDuration) {
    const auto [seconds, nanos] = std::div(time.integer, kNanosPerSecond);
    return print_plain(static_cast<double>(seconds) + static_cast<double>(nanos) / 1e9) + "s";
  }
  const absl::Time local = absl::FromUnixSeconds(time.integer) + absl::Minutes(time.extra) +
                           absl::Nanoseconds(time.size);
  const std::string text = absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*S", local, absl::UTCTimeZone());
  if (time.extra == 0) return text + "Z";
  const int minutes = std::abs(time.extra);
  return fmt::format("{}{}{:02}:{:02}", text, time.extra < 0 ? '-' : '+', minutes / 60,
                     minutes % 60);
}

bool is_calendar_date(std::string_view text) { return read_date(text).has_value(); }

Family time_family() { return kTimeFunctions; }

}  // namespace berth::cel
