#pragma once

#include "plugins/cel/context.h"
#include "plugins/cel/expr.h"

namespace berth::cel {

struct Macro {
  std::string_view name;
  Op op;
  size_t arguments;
};

inline constexpr Macro kMacros[] = {
    {"all", Op::kAll, 2},
    {"exists", Op::kExists, 2},
    {"exists_one", Op::kExistsOne, 2},
    {"filter", Op::kFilter, 2},
    {"map", Op::kTransform, 2},
    {"map", Op::kTransform, 3},
    {"optMap", Op::kOptMap, 2},
    {"optFlatMap", Op::kOptFlatMap, 2},
};

// Throws Rejection. The tree points into `source`, and is at most a few times kMaxNesting deep.
Expr& parse(Context& context, std::string_view source);

}  // namespace berth::cel
