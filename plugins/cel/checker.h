#pragma once

#include "plugins/cel/context.h"
#include "plugins/cel/expr.h"

namespace berth::cel {

// Resolves names and overloads, checks types and prepares literal arguments. Throws Rejection.
// Returns how many variables can be bound at once.
size_t check(Context& context, Expr& root);

}  // namespace berth::cel
