#include "plugins/cel/functions/operators.h"

#include "plugins/cel/collections.h"
#include "plugins/cel/compare.h"
#include "plugins/cel/functions/times.h"
#include "plugins/cel/library.h"

namespace berth::cel {
namespace {

using namespace type;

template <char kSymbol, typename Integer>
Value calculate_integers(Context& context, Kind kind, Integer a, Integer b) {
  Integer result = 0;
  bool overflow = false;
  if constexpr (kSymbol == '+') {
    overflow = __builtin_add_overflow(a, b, &result);
  } else if constexpr (kSymbol == '-') {
    overflow = __builtin_sub_overflow(a, b, &result);
  } else if constexpr (kSymbol == '*') {
    overflow = __builtin_mul_overflow(a, b, &result);
  } else {
    if (b == 0) return context.fail("division by zero");
    if constexpr (std::is_signed_v<Integer>) overflow = a == INT64_MIN && b == -1;
    if (!overflow) result = kSymbol == '/' ? a / b : a % b;
  }
  return overflow ? context.fail("overflow") : Value::scalar(kind, static_cast<int64_t>(result));
}

template <char kSymbol>
Value calculate(Context& context, Value a, Value b) {
  constexpr bool kAdditive = kSymbol == '+' || kSymbol == '-';
  if (a.kind == b.kind) {
    if (a.kind == Kind::kInt || (kAdditive && a.kind == Kind::kDuration)) {
      return calculate_integers<kSymbol>(context, a.kind, a.integer, b.integer);
    }
    if (a.kind == Kind::kUint) {
      return calculate_integers<kSymbol>(context, a.kind, a.natural(), b.natural());
    }
    if (a.kind == Kind::kDouble && kSymbol != '%') {
      const double x = a.real();
      const double y = b.real();
      if (kAdditive) return Value::of_double(kSymbol == '+' ? x + y : x - y);
      return Value::of_double(kSymbol == '*' ? x * y : x / y);
    }
  }
  if (kAdditive && a.kind == Kind::kTimestamp && b.kind == Kind::kDuration) {
    return shift_timestamp(context, a, b.integer, kSymbol == '+' ? 1 : -1);
  }
  return context.fail("the operands have the wrong types");
}

template <char kSymbol>
Value arithmetic(const Call& call) {
  return calculate<kSymbol>(call.context, call[0], call[1]);
}

Value concatenate_text(Context& context, Value a, Value b) {
  const size_t size = size_t{a.size} + b.size;
  char* joined = context.allocate<char>(size);
  std::ranges::copy(b.text(), std::ranges::copy(a.text(), joined).out);
  return Value::view(a.kind, joined, size);
}

Value concatenate_lists(Context& context, Value a, Value b) {
  ListBuilder joined(context, size_t{a.size} + b.size);
  for (const Value list : {a, b}) {
    for (Cursor items(list); !items.done();) joined.add(items.next());
  }
  return joined.finish();
}

Value plus(const Call& call) { return add_values(call.context, call[0], call[1]); }

Value minus(const Call& call) {
  if (call[0].kind == Kind::kTimestamp && call[1].kind == Kind::kTimestamp) {
    return time_between(call.context, call[0], call[1]);
  }
  return arithmetic<'-'>(call);
}

Value negate(const Call& call) {
  const Value operand = call[0];
  if (operand.kind == Kind::kDouble) return Value::of_double(-operand.real());
  if (operand.kind != Kind::kInt && operand.kind != Kind::kDuration) return call.fail_on_types();
  return calculate<'-'>(call.context, Value::scalar(operand.kind, 0), operand);
}

Value logical_not(const Call& call) { return Value::of_bool(call[0].is_bool(false)); }

Value equals(const Call& call) {
  const Equality equality = equality_of(call.context, call[0], call[1]);
  if (equality == Equality::kRefused) return call.fail_on_types();
  return Value::of_bool(equality == Equality::kEqual);
}

Value differs(const Call& call) {
  return Value::of_bool(equality_of(call.context, call[0], call[1]) != Equality::kEqual);
}

Value is_in(const Call& call) {
  if (call[1].kind == Kind::kMap) {
    return Value::of_bool(find_in_map(call.context, call[1], call[0]).has_value());
  }
  if (call[1].kind != Kind::kList) return call.fail_on_types();
  for (Cursor items(call[1]); !items.done();) {
    if (equality_of(call.context, call[0], items.next()) == Equality::kEqual) {
      return Value::of_bool(true);
    }
  }
  return Value::of_bool(false);
}

Value size_of(const Call& call) {
  if (call[0].kind < Kind::kString || call[0].kind > Kind::kMap) return call.fail_on_types();
  return Value::of_int(static_cast<int64_t>(call.extent(0)));
}

template <bool kLess, bool kOrEqual>
Value relation(const Call& call) {
  const std::partial_ordering order = order_of(call.context, call[0], call[1]);
  if (order == std::partial_ordering::unordered) return call.fail("the operands have no order");
  return Value::of_bool(order == 0 ? kOrEqual : (order < 0) == kLess);
}

uint64_t comparison_cost(const Call& call) {
  // Counting characters is most of the time of a short comparison, and up to ten cost the same.
  if (call[0].kind == Kind::kString && call[1].kind == Kind::kString) {
    if (const size_t bytes = std::min(call[0].size, call[1].size); bytes <= 10) {
      return traversal_cost(bytes);
    }
  }
  return traversal_cost(std::min(call.extent(0), call.extent(1)));
}

uint64_t concatenation_cost(const Call& call) {
  return traversal_cost(call.extent(0) + call.extent(1));
}

constexpr Overload infix(std::string_view symbol, const Type* both, Overload::Function body) {
  return function(symbol, {both, both}, both, body).generic();
}

constexpr Overload kOperators[] = {
    function("==", {kA, kA}, kBool, equals).generic().costing(comparison_cost),
    function("!=", {kA, kA}, kBool, differs).generic().costing(comparison_cost),
    function("!", {kBool}, kBool, logical_not),
    function("in", {kA, kList<kA>}, kBool, is_in).generic().costing([](const Call& call) {
      return call.extent(1);
    }),
    function("in", {kA, kMap<kA, kB>}, kBool, is_in).generic(),
    infix("+", kBytes, plus).costing(concatenation_cost),
    infix("+", kDouble, plus),
    infix("+", kDuration, plus),
    function("+", {kDuration, kTimestamp}, kTimestamp, plus).generic(),
    function("+", {kTimestamp, kDuration}, kTimestamp, plus).generic(),
    infix("+", kInt, plus),
    infix("+", kList<kA>, plus),
    infix("+", kString, plus).costing(concatenation_cost),
    infix("+", kUint, plus),
    infix("-", kDouble, minus),
    infix("-", kDuration, minus),
    infix("-", kInt, minus),
    function("-", {kTimestamp, kDuration}, kTimestamp, minus).generic(),
    function("-", {kTimestamp, kTimestamp}, kDuration, minus).generic(),
    infix("-", kUint, minus),
    function("-", {kDouble}, kDouble, negate).generic(),
    function("-", {kInt}, kInt, negate).generic(),
    infix("*", kDouble, arithmetic<'*'>),
    infix("*", kInt, arithmetic<'*'>),
    infix("*", kUint, arithmetic<'*'>),
    infix("/", kDouble, arithmetic<'/'>),
    infix("/", kInt, arithmetic<'/'>),
    infix("/", kUint, arithmetic<'/'>),
    infix("%", kInt, arithmetic<'%'>),
    infix("%", kUint, arithmetic<'%'>),
    function("size", {kBytes}, kInt, size_of).generic(),
    function("size", {kList<kA>}, kInt, size_of).generic(),
    function("size", {kMap<kA, kB>}, kInt, size_of).generic(),
    function("size", {kString}, kInt, size_of).generic(),
    method("size", {kBytes}, kInt, size_of).generic(),
    method("size", {kList<kA>}, kInt, size_of).generic(),
    method("size", {kMap<kA, kB>}, kInt, size_of).generic(),
    method("size", {kString}, kInt, size_of).generic(),
    // The evaluator does these itself. They are here for their types.
    function("?:", {kBool, kA, kA}, kA, nullptr),
    function("[]", {kList<kA>, kInt}, kA, nullptr),
    function("[]", {kMap<kA, kB>, kA}, kB, nullptr),
};

constexpr auto kRelations = [] {
  constexpr std::pair<std::string_view, Overload::Function> kSymbols[] = {
      {"<", relation<true, false>},
      {"<=", relation<true, true>},
      {">", relation<false, false>},
      {">=", relation<false, true>}};
  constexpr std::pair<const Type*, const Type*> kOperands[] = {
      {kBool, kBool},           {kInt, kInt},          {kInt, kDouble},    {kInt, kUint},
      {kUint, kUint},           {kUint, kDouble},      {kUint, kInt},      {kDouble, kDouble},
      {kDouble, kInt},          {kDouble, kUint},      {kString, kString}, {kBytes, kBytes},
      {kTimestamp, kTimestamp}, {kDuration, kDuration}};
  std::array<Overload, std::size(kSymbols) * std::size(kOperands)> table;
  auto row = table.begin();
  for (const auto& [symbol, body] : kSymbols) {
    for (const auto& [left, right] : kOperands) {
      *row = function(symbol, {left, right}, kBool, body).generic();
      if (left->kind == Kind::kString || left->kind == Kind::kBytes) row->cost = comparison_cost;
      row->mixes_numbers = left->kind != right->kind;
      ++row;
    }
  }
  return table;
}();

}  // namespace

Value add_values(Context& context, Value a, Value b) {
  if (a.kind == b.kind && a.kind == Kind::kList) return concatenate_lists(context, a, b);
  if (a.kind == b.kind && (a.kind == Kind::kString || a.kind == Kind::kBytes)) {
    return concatenate_text(context, a, b);
  }
  if (b.kind == Kind::kTimestamp) std::swap(a, b);
  return calculate<'+'>(context, a, b);
}

Family operator_family() { return kOperators; }
Family relation_family() { return kRelations; }

}  // namespace berth::cel
