#pragma once

#include <span>
#include <string_view>

#include "plugins/cel/value.h"

namespace berth::cel {

struct Overload;

// The comments give the children.
enum class Op : uint8_t {
  kConstant,
  kName,  // Until the checker finds out which of the next two, or which type, it names.
  kCluster,
  kVariable,
  kSelect,       // operand, field's name
  kIndex,        // operand, key
  kHas,          // operand, field's name
  kConditional,  // condition, then, else
  kCall,         // [receiver,] arguments...
  kAnd,          // terms...
  kOr,           // terms...
  kOptionalOr,   // optional, fallback
  kOrValue,      // optional, fallback
  kList,         // items...
  kMap,          // key, value, key, value...
  // The macros, which bind `name`.
  kAll,         // range, condition
  kExists,      // range, condition
  kExistsOne,   // range, condition
  kFilter,      // range, condition
  kTransform,   // range, [condition,] result
  kOptMap,      // optional, result
  kOptFlatMap,  // optional, result
};

// The syntax tree, which is checked, simplified and then evaluated in place. It lives in an Arena.
struct Expr {
  Op op = Op::kConstant;
  bool is_member = false;       // A call with a receiver.
  bool is_rooted = false;       // A name with a leading dot, which no variable hides.
  bool is_optional = false;     // `.?field` or `[?key]`.
  bool is_conditional = false;  // `?item` or `?key: value`, in a literal.
  Kind static_kind = Kind::kDyn;
  uint16_t height = 0;  // As cel-go's limit on nesting counts it.
  uint32_t offset = 0;  // In the source.
  uint32_t slot = 0;    // Of the variable that is read or bound.
  uint32_t cost = 0;    // What OCM charges to work out a constant.
  std::string_view name;
  Value value;
  std::span<Expr*> children;
  std::span<const Overload*> overloads;  // Those that fit a call's static types.
  const void* prepared = nullptr;        // See Overload::prepare.

  Expr& operator[](size_t child) const { return *children[child]; }
  bool is_access() const { return op == Op::kSelect || op == Op::kIndex || op == Op::kHas; }
  bool is_constant_string() const { return op == Op::kConstant && value.kind == Kind::kString; }
};

}  // namespace berth::cel
