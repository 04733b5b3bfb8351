#pragma once

#include "plugins/cel/context.h"

namespace berth::cel {

inline constexpr int64_t kFirstSecond = -62'135'596'800;  // Of the year 1, in Unix time.

// `direction` is 1 to add the nanoseconds, and -1 to subtract them.
Value shift_timestamp(Context& context, Value timestamp, int64_t nanoseconds, int direction);
Value time_between(Context& context, Value later, Value earlier);

// A timestamp in RFC 3339's form, or a duration in seconds.
std::string print_time(Context& context, Value time);

// "2027-01-31"
bool is_calendar_date(std::string_view text);

}  // namespace berth::cel
