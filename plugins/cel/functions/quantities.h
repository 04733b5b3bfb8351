#pragma once

#include <compare>

#include "plugins/cel/context.h"

namespace berth::cel {

std::strong_ordering compare_quantities(Context& context, Value a, Value b);

}  // namespace berth::cel
