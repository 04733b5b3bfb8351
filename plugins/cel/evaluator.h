#pragma once

#include "plugins/cel/context.h"
#include "plugins/cel/expr.h"

namespace berth::cel {

// Evaluates a checked tree that binds at most `slots` variables at once. Throws Stop.
Value evaluate(Context& context, const Expr& root, size_t slots);

}  // namespace berth::cel
