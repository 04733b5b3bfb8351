#include "plugins/cel/functions/quantities.h"

#include "base/quantity.h"
#include "plugins/cel/functions/comparable.h"

namespace berth::cel {
namespace {

using namespace type;

const Quantity& quantity_in(Context& context, Value value) {
  const Quantity& quantity = *value.as<Quantity>();
  context.spend_on_scan(quantity.width());
  return quantity;
}

std::optional<Quantity> read_quantity(const Call& call) {
  call.context.spend(15 + call[0].size);
  call.context.require_memory(4 * size_t{call[0].size});
  return Quantity::parse(call[0].text());
}

Value is_quantity(const Call& call) { return Value::of_bool(read_quantity(call).has_value()); }

Value string_to_quantity(const Call& call) {
  auto quantity = read_quantity(call);
  if (!quantity) return call.fail("not a quantity:", call[0]);
  call.context.keep_memory(call[0].size);
  return Value::view(Kind::kQuantity, call.context.make<Quantity>(std::move(*quantity)));
}

template <bool kSubtract>
Value add_quantities(const Call& call) {
  const Quantity& a = quantity_in(call.context, call[0]);
  const Quantity whole(call[1].kind == Kind::kInt ? call[1].integer : 0);
  const Quantity& b = call[1].kind == Kind::kInt ? whole : quantity_in(call.context, call[1]);
  const size_t width = a.width_of_sum(b);
  call.context.spend(width / 2);
  call.context.keep_memory(2 * width);
  Value sum = Value::view(Kind::kQuantity, call.context.make<Quantity>(kSubtract ? a - b : a + b));
  sum.variant = true;
  return sum;
}

Value sign_of(const Call& call) { return Value::of_int(call[0].as<Quantity>()->sign()); }

Value is_whole(const Call& call) {
  return Value::of_bool(quantity_in(call.context, call[0]).integer().has_value());
}

Value as_whole(const Call& call) {
  const auto whole = quantity_in(call.context, call[0]).integer();
  return whole ? Value::of_int(*whole) : call.fail("the quantity is not written as an integer");
}

Value as_approximate(const Call& call) {
  call.context.spend(15);
  return Value::of_double(quantity_in(call.context, call[0]).approximate());
}

constexpr Overload kQuantityFunctions[] = {
    function("quantity", {kString}, kQuantity, string_to_quantity),
    function("isQuantity", {kString}, kBool, is_quantity),
    function("sign", {kQuantity}, kInt, sign_of),
    method("isLessThan", {kQuantity, kQuantity}, kBool, is_less_than<compare_quantities>),
    method("isGreaterThan", {kQuantity, kQuantity}, kBool, is_greater_than<compare_quantities>),
    method("compareTo", {kQuantity, kQuantity}, kInt, compare_to<compare_quantities>),
    method("isInteger", {kQuantity}, kBool, is_whole),
    method("asInteger", {kQuantity}, kInt, as_whole),
    method("asApproximateFloat", {kQuantity}, kDouble, as_approximate),
    method("add", {kQuantity, kQuantity}, kQuantity, add_quantities<false>),
    method("add", {kQuantity, kInt}, kQuantity, add_quantities<false>),
    method("sub", {kQuantity, kQuantity}, kQuantity, add_quantities<true>),
    method("sub", {kQuantity, kInt}, kQuantity, add_quantities<true>),
};

}  // namespace

std::strong_ordering compare_quantities(Context& context, Value a, Value b) {
  return quantity_in(context, a) <=> quantity_in(context, b);
}

Family quantity_family() { return kQuantityFunctions; }

}  // namespace berth::cel
