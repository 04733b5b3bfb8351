#include "plugins/cel/collections.h"
#include "plugins/cel/functions/times.h"
#include "plugins/cel/library.h"

namespace berth::cel {
namespace {

using namespace type;

bool is_zero_value(Value value) {
  switch (value.kind) {
    case Kind::kNull:
    case Kind::kBool:
    case Kind::kInt:
    case Kind::kUint:
    case Kind::kDuration:
      return value.integer == 0;
    case Kind::kDouble:
      return value.real() == 0;
    case Kind::kTimestamp:
      return value.integer == kFirstSecond && value.size == 0;
    case Kind::kString:
    case Kind::kBytes:
    case Kind::kList:
    case Kind::kMap:
      return value.size == 0;
    default:
      return false;
  }
}

Value wrap(const Call& call) { return call.context.optional_of(call[0]); }
Value wrap_unless_zero(const Call& call) {
  return is_zero_value(call[0]) ? Value::none() : wrap(call);
}
Value has_content(const Call& call) { return Value::of_bool(call[0].content() != nullptr); }

Value content_of(const Call& call) {
  return call[0].content() ? *call[0].content() : call.fail("the optional has no value");
}

template <bool kLast>
Value end_of_list(const Call& call) {
  if (call[0].size == 0) return Value::none();
  return call.context.optional_of(item_at(call.context, call[0], kLast ? call[0].size - 1 : 0));
}

Value unwrap_all(const Call& call) {
  ListBuilder contents(call.context, call[0].size);
  for (Cursor items(call[0]); !items.done();) {
    const Value item = items.next();
    if (item.kind != Kind::kOptional) return call.fail("an item is not an optional");
    if (item.content()) contents.add(*item.content());
  }
  return contents.finish();
}

constexpr Overload kOptionalFunctions[] = {
    function("optional.of", {kA}, kOptional<kA>, wrap),
    function("optional.ofNonZeroValue", {kA}, kOptional<kA>, wrap_unless_zero),
    function("optional.none", {}, kOptional<kA>, [](const Call&) { return Value::none(); }),
    function("optional.unwrap", {kList<kOptional<kA>>}, kList<kA>, unwrap_all),
    method("unwrapOpt", {kList<kOptional<kA>>}, kList<kA>, unwrap_all),
    method("hasValue", {kOptional<kA>}, kBool, has_content),
    method("value", {kOptional<kA>}, kA, content_of),
    method("first", {kList<kA>}, kOptional<kA>, end_of_list<false>),
    method("last", {kList<kA>}, kOptional<kA>, end_of_list<true>),
    // The evaluator does these itself. They are here for their types.
    method("or", {kOptional<kA>, kOptional<kA>}, kOptional<kA>, nullptr),
    method("orValue", {kOptional<kA>, kA}, kA, nullptr),
    function("[]", {kOptional<kList<kA>>, kInt}, kOptional<kA>, nullptr),
    function("[]", {kOptional<kMap<kA, kB>>, kA}, kOptional<kB>, nullptr),
    function("[?]", {kList<kA>, kInt}, kOptional<kA>, nullptr),
    function("[?]", {kOptional<kList<kA>>, kInt}, kOptional<kA>, nullptr),
    function("[?]", {kMap<kA, kB>, kA}, kOptional<kB>, nullptr),
    function("[?]", {kOptional<kMap<kA, kB>>, kA}, kOptional<kB>, nullptr),
};

}  // namespace

Family optional_family() { return kOptionalFunctions; }

}  // namespace berth::cel
