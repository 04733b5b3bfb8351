#include "plugins/cel/collections.h"
#include "plugins/cel/compare.h"
#include "plugins/cel/functions/operators.h"
#include "plugins/cel/library.h"

// As in Kubernetes, two items that cannot be compared with each other count as in order.
namespace berth::cel {
namespace {

using namespace type;

Value is_sorted(const Call& call) {
  Value previous;
  for (Cursor items(call[0]); !items.done();) {
    const Value item = items.next();
    if (!is_ordered(item.kind)) return call.fail("an item has no order");
    if (order_of(call.context, previous, item) > 0) return Value::of_bool(false);
    previous = item;
  }
  return Value::of_bool(true);
}

template <bool kGreatest>
Value extreme(const Call& call) {
  if (call[0].size == 0) return call.fail("the list is empty");
  Value best = Cursor(call[0]).next();
  for (Cursor items(call[0]); !items.done();) {
    const Value item = items.next();
    if (!is_ordered(item.kind)) return call.fail("an item has no order");
    const std::partial_ordering order = order_of(call.context, item, best);
    if (kGreatest ? order > 0 : order < 0) best = item;
  }
  return best;
}

template <Kind kKind>
Value sum_of(const Call& call) {
  Value sum = Value::scalar(kKind, 0);
  for (Cursor items(call[0]); !items.done() && !sum.is_error();) {
    call.context.spend(2);
    sum = add_values(call.context, sum, items.next());
  }
  return sum;
}

template <bool kLast>
Value index_in_list(const Call& call) {
  int64_t found = -1;
  Cursor items(call[0]);
  for (int64_t index = 0; !items.done() && (kLast || found < 0); ++index) {
    if (equality_of(call.context, items.next(), call[1]) == Equality::kEqual) found = index;
  }
  return Value::of_int(found);
}

constexpr auto kListFunctions = [] {
  constexpr const Type* kOrderedLists[] = {kList<kInt>,    kList<kUint>,     kList<kDouble>,
                                           kList<kBool>,   kList<kDuration>, kList<kTimestamp>,
                                           kList<kString>, kList<kBytes>};
  constexpr Overload kOthers[] = {
      method("sum", {kList<kInt>}, kInt, sum_of<Kind::kInt>),
      method("sum", {kList<kUint>}, kUint, sum_of<Kind::kUint>),
      method("sum", {kList<kDouble>}, kDouble, sum_of<Kind::kDouble>),
      method("sum", {kList<kDuration>}, kDuration, sum_of<Kind::kDuration>),
      method("indexOf", {kList<kA>, kA}, kInt, index_in_list<false>),
      method("lastIndexOf", {kList<kA>, kA}, kInt, index_in_list<true>),
  };
  std::array<Overload, std::size(kOthers) + 3 * std::size(kOrderedLists)> table;
  auto row = std::ranges::copy(kOthers, table.begin()).out;
  for (const Type* list : kOrderedLists) {
    *row++ = method("isSorted", {list}, kBool, is_sorted);
    *row++ = method("min", {list}, list->first, extreme<false>);
    *row++ = method("max", {list}, list->first, extreme<true>);
  }
  return table;
}();

}  // namespace

Family list_family() { return kListFunctions; }

}  // namespace berth::cel
