#pragma once

#include "plugins/cel/context.h"
#include "plugins/cel/expr.h"

namespace berth::cel {

// Replaces calls, lists and maps that hold only constants with their value, error or not, and their
// cost. What `allowance` units of work do not cover is left for run time.
void fold_constants(Context& context, Expr& root, uint64_t allowance);

}  // namespace berth::cel
