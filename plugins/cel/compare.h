#pragma once

#include <compare>

#include "plugins/cel/context.h"

namespace berth::cel {

// Kubernetes' own types refuse to be compared with any other.
enum class Equality { kEqual, kDifferent, kRefused };

Equality equality_of(Context& context, Value a, Value b);

bool is_ordered(Kind kind);
// Unordered for a NaN, and for values that `<` does not take.
std::partial_ordering order_of(Context& context, Value a, Value b);

}  // namespace berth::cel
