#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/json.h"

namespace berth::cel {

enum class Kind : uint8_t {
  // These fit in a Value.
  kNull,
  kBool,
  kInt,
  kUint,
  kDouble,
  kDuration,
  kTimestamp,
  kType,
  kFormat,
  // These point elsewhere.
  kString,
  kBytes,
  kList,
  kMap,
  kOptional,
  kUrl,
  kQuantity,
  kIp,
  kCidr,
  kSemver,
  kError,
  // Only the type checker sees these.
  kDyn,
  kParameter,
  kUnknown,
};

// The name of the type in CEL.
std::string_view name_of(Kind kind);

// A view of a value that lives in an Arena, in the program or in the input.
struct Value {
  Kind kind = Kind::kNull;
  // A list or a map: it points at Json. A quantity: it is a sum or a difference.
  bool variant = false;
  // A timestamp: minutes east of UTC. A CIDR: the length of the prefix.
  int16_t extra = 0;
  // Bytes, items or entries. A timestamp: nanoseconds.
  uint32_t size = 0;
  union {
    int64_t integer = 0;  // A duration: nanoseconds. A timestamp: Unix seconds.
    const void* pointer;
  };

  static Value scalar(Kind kind, int64_t integer) {
    Value value{.kind = kind};
    value.integer = integer;
    return value;
  }
  static Value view(Kind kind, const void* pointer, size_t size = 0) {
    Value value{.kind = kind, .size = static_cast<uint32_t>(size)};
    value.pointer = pointer;
    return value;
  }
  static Value of_bool(bool flag) { return scalar(Kind::kBool, flag ? 1 : 0); }
  static Value of_int(int64_t number) { return scalar(Kind::kInt, number); }
  static Value of_uint(uint64_t number) {
    return scalar(Kind::kUint, static_cast<int64_t>(number));
  }
  static Value of_double(double number) {
    return scalar(Kind::kDouble, std::bit_cast<int64_t>(number));
  }
  static Value of_type(Kind named) { return scalar(Kind::kType, static_cast<int64_t>(named)); }
  static Value of_text(std::string_view text, Kind kind = Kind::kString) {
    return view(kind, text.data(), text.size());
  }
  static Value none() { return view(Kind::kOptional, nullptr); }
  static Value of_json(Json json);

  bool is_error() const { return kind == Kind::kError; }
  bool is_bool(bool flag) const { return kind == Kind::kBool && (integer != 0) == flag; }
  bool is_number() const { return kind >= Kind::kInt && kind <= Kind::kDouble; }
  bool is_self_contained() const { return kind < Kind::kString; }

  uint64_t natural() const { return static_cast<uint64_t>(integer); }
  double real() const { return std::bit_cast<double>(integer); }
  // Any number, to the nearest double.
  double to_double() const {
    if (kind == Kind::kDouble) return real();
    return kind == Kind::kInt ? static_cast<double>(integer) : static_cast<double>(natural());
  }
  std::string_view text() const { return {as<char>(), size}; }
  Json json() const { return Json(as<char>()); }
  // What an optional holds, or null.
  const Value* content() const { return as<Value>(); }
  template <typename T>
  const T* as() const {
    return static_cast<const T*>(pointer);
  }
};

inline Value Value::of_json(Json json) {
  switch (json.type()) {
    case Json::Type::kString:
      return of_text(json.text());
    case Json::Type::kList:
    case Json::Type::kObject: {
      Value value =
          view(json.is_list() ? Kind::kList : Kind::kMap, json.bytes().data(), json.size());
      value.variant = true;
      return value;
    }
    case Json::Type::kInt:
      return of_int(json.integer());
    case Json::Type::kDouble:
      return of_double(json.number());
    case Json::Type::kBool:
      return of_bool(json.boolean());
    default:
      return {};
  }
}

// What a value of Kind::kError points at.
struct Failure {
  const char* message;
  Value subject;    // Shown after the message, if it is a string or a number.
  uint32_t offset;  // In the expression.
};

}  // namespace berth::cel
