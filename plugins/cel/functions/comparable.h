#pragma once

#include <compare>

#include "plugins/cel/library.h"

// The three methods that quantities and versions share.
namespace berth::cel {

using Comparison = std::strong_ordering (*)(Context&, Value, Value);

template <Comparison kCompare>
Value is_less_than(const Call& call) {
  return Value::of_bool(kCompare(call.context, call[0], call[1]) < 0);
}

template <Comparison kCompare>
Value is_greater_than(const Call& call) {
  return Value::of_bool(kCompare(call.context, call[0], call[1]) > 0);
}

template <Comparison kCompare>
Value compare_to(const Call& call) {
  const std::strong_ordering order = kCompare(call.context, call[0], call[1]);
  return Value::of_int(int{order > 0} - int{order < 0});
}

}  // namespace berth::cel
