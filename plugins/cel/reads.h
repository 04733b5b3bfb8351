#pragma once

#include "plugins/cel/context.h"
#include "plugins/cel/expr.h"

namespace berth::cel {

// Throws Rejection if the expression reads metadata.managedFields.
Reads find_reads(Context& context, const Expr& root);

}  // namespace berth::cel
