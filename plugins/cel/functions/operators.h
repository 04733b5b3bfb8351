#pragma once

#include "plugins/cel/context.h"

namespace berth::cel {

// `a + b`, for every type that has it.
Value add_values(Context& context, Value a, Value b);

}  // namespace berth::cel
