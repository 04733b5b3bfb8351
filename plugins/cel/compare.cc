#include "plugins/cel/compare.h"

#include "plugins/cel/collections.h"
#include "plugins/cel/functions/quantities.h"
#include "plugins/cel/functions/urls.h"

namespace berth::cel {
namespace {

Equality equal_if(bool same) { return same ? Equality::kEqual : Equality::kDifferent; }

std::partial_ordering order_numbers(Value a, Value b) {
  // As in cel-go, an integer is rounded when it meets a double.
  if (a.kind == Kind::kDouble || b.kind == Kind::kDouble) return a.to_double() <=> b.to_double();
  const bool a_negative = a.kind == Kind::kInt && a.integer < 0;
  const bool b_negative = b.kind == Kind::kInt && b.integer < 0;
  return a_negative != b_negative ? b_negative <=> a_negative : a.natural() <=> b.natural();
}

// Inside a collection, cel-go takes a refusal for equality.
bool same_collection(Context& context, Value a, Value b) {
  if (a.size != b.size) return false;
  const Context::Descent descent(context);
  for (Cursor left(a), right(b); !left.done();) {
    Value mine = left.next();
    std::optional<Value> theirs;
    if (a.kind == Kind::kList) {
      theirs = right.next();
    } else {
      theirs = find_in_map(context, b, mine);
      mine = left.value();
    }
    if (!theirs || equality_of(context, mine, *theirs) == Equality::kDifferent) return false;
  }
  return true;
}

bool refuses_others(Kind kind) {
  return kind == Kind::kFormat || (kind >= Kind::kUrl && kind <= Kind::kSemver);
}

}  // namespace

Equality equality_of(Context& context, Value a, Value b) {
  context.spend(1);
  if (a.is_number() && b.is_number()) return equal_if(order_numbers(a, b) == 0);
  if (a.kind != b.kind) {
    return refuses_others(a.kind) && b.kind != Kind::kNull ? Equality::kRefused
                                                           : Equality::kDifferent;
  }
  switch (a.kind) {
    case Kind::kString:
    case Kind::kBytes:
    case Kind::kIp:
    case Kind::kCidr:
    case Kind::kSemver:
      if (a.size != b.size || a.extra != b.extra) return Equality::kDifferent;
      context.spend_on_bulk(a.size);
      return equal_if(a.text() == b.text());
    case Kind::kList:
    case Kind::kMap:
      return equal_if(same_collection(context, a, b));
    case Kind::kOptional: {
      if (!a.content() || !b.content()) return equal_if(a.content() == b.content());
      const Context::Descent descent(context);
      return equality_of(context, *a.content(), *b.content());
    }
    case Kind::kUrl:
      return equal_if(same_url(context, a, b));
    case Kind::kQuantity:
      // Kubernetes does not recognise the result of add() or sub() on the right of `==`.
      return b.variant ? Equality::kRefused : equal_if(compare_quantities(context, a, b) == 0);
    default:
      return equal_if(a.integer == b.integer && a.size == b.size);
  }
}

bool is_ordered(Kind kind) {
  return (kind >= Kind::kBool && kind <= Kind::kTimestamp) || kind == Kind::kString ||
         kind == Kind::kBytes;
}

std::partial_ordering order_of(Context& context, Value a, Value b) {
  context.spend(1);
  if (a.is_number() && b.is_number()) return order_numbers(a, b);
  if (a.kind != b.kind || !is_ordered(a.kind)) return std::partial_ordering::unordered;
  if (a.is_self_contained()) return std::pair(a.integer, a.size) <=> std::pair(b.integer, b.size);
  context.spend_on_bulk(std::min(a.size, b.size));
  return a.text() <=> b.text();
}

}  // namespace berth::cel
