#include <cmath>

#include "plugins/cel/collections.h"
#include "plugins/cel/library.h"
#include "plugins/cel/text.h"

namespace berth::cel {
namespace {

using namespace type;

constexpr uint64_t kWorkOfPrinting = 25;

Value string_to_bool(const Call& call) {
  const std::string_view text = call[0].text();
  for (const std::string_view yes : {"1", "t", "T", "true", "True", "TRUE"}) {
    if (text == yes) return Value::of_bool(true);
  }
  for (const std::string_view no : {"0", "f", "F", "false", "False", "FALSE"}) {
    if (text == no) return Value::of_bool(false);
  }
  return call.fail("not a bool:", call[0]);
}

Value string_to_int(const Call& call) {
  const auto number = parse_integer(call.scan(0));
  return number ? Value::of_int(*number) : call.fail("not an int:", call[0]);
}

Value string_to_uint(const Call& call) {
  const auto number = parse_natural(call.scan(0));
  return number ? Value::of_uint(*number) : call.fail("not a uint:", call[0]);
}

Value string_to_double(const Call& call) {
  call.context.spend(10 + 2 * uint64_t{call[0].size});
  call.context.require_memory(call[0].size);
  const auto number = parse_double(call[0].text());
  return number ? Value::of_double(*number) : call.fail("not a double:", call[0]);
}

template <Kind kKind>
Value number_to_integer(const Call& call) {
  Value number = call[0];
  if (number.kind == Kind::kDouble) {
    // -0.5 is no uint, though it would round to one.
    const bool barred = kKind == Kind::kUint && number.real() < 0;
    number = Value::of_double(barred ? -1 : std::trunc(number.real()));
  }
  const auto converted = convert_exactly(number, kKind);
  return converted ? *converted : call.fail("overflow");
}

Value time_to_int(const Call& call) { return Value::of_int(call[0].integer); }
Value number_to_double(const Call& call) { return Value::of_double(call[0].to_double()); }
Value string_to_bytes(const Call& call) { return Value::of_text(call[0].text(), Kind::kBytes); }
Value bool_to_string(const Call& call) {
  return Value::of_text(call[0].is_bool(true) ? "true" : "false");
}

Value bytes_to_string(const Call& call) {
  call.context.spend(call[0].size / 2);
  return is_utf8(call[0].text()) ? Value::of_text(call[0].text()) : call.fail("not valid UTF-8");
}

Value number_to_string(const Call& call) {
  call.context.spend(kWorkOfPrinting);
  const Value number = call[0];
  if (number.kind == Kind::kDouble) return call.context.copy_text(print_general(number.real()));
  return call.context.copy_text(number.kind == Kind::kInt ? std::to_string(number.integer)
                                                          : std::to_string(number.natural()));
}

constexpr Overload kConversions[] = {
    function("dyn", {kA}, kDyn, first_argument),
    function("type", {kA}, kType, [](const Call& call) { return Value::of_type(call[0].kind); }),
    function("bool", {kBool}, kBool, first_argument),
    function("bool", {kString}, kBool, string_to_bool),
    function("bytes", {kBytes}, kBytes, first_argument),
    function("bytes", {kString}, kBytes, string_to_bytes).costing(cost_of_traversing<0>),
    function("double", {kDouble}, kDouble, first_argument),
    function("double", {kInt}, kDouble, number_to_double),
    function("double", {kString}, kDouble, string_to_double),
    function("double", {kUint}, kDouble, number_to_double),
    function("int", {kInt}, kInt, first_argument),
    function("int", {kDouble}, kInt, number_to_integer<Kind::kInt>),
    function("int", {kDuration}, kInt, time_to_int),
    function("int", {kString}, kInt, string_to_int),
    function("int", {kTimestamp}, kInt, time_to_int),
    function("int", {kUint}, kInt, number_to_integer<Kind::kInt>),
    function("uint", {kUint}, kUint, first_argument),
    function("uint", {kDouble}, kUint, number_to_integer<Kind::kUint>),
    function("uint", {kInt}, kUint, number_to_integer<Kind::kUint>),
    function("uint", {kString}, kUint, string_to_uint),
    function("string", {kString}, kString, first_argument),
    function("string", {kBool}, kString, bool_to_string),
    function("string", {kBytes}, kString, bytes_to_string).costing(cost_of_traversing<0>),
    function("string", {kDouble}, kString, number_to_string),
    function("string", {kInt}, kString, number_to_string),
    function("string", {kUint}, kString, number_to_string),
};

}  // namespace

Family conversion_family() { return kConversions; }

}  // namespace berth::cel
