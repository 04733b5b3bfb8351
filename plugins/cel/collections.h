#pragma once

#include <optional>

#include "plugins/cel/context.h"

// Lists and maps, whether they are the input's Json or were built by the expression.
namespace berth::cel {

struct Entry {
  Value key;
  Value value;
};

// Steps through the items of a list or the keys of a map. The caller pays for each step.
class Cursor {
 public:
  explicit Cursor(Value collection)
      : at_(collection.as<char>()),
        left_(collection.size),
        json_(collection.variant),
        stride_(collection.kind == Kind::kMap ? 2 : 1) {
    if (json_) at_ += json_layout::kContainerHeader;
  }

  bool done() const { return left_ == 0; }
  Value next() {
    --left_;
    const Value item = peek(at_);
    for (int i = 0; i < stride_; ++i) {
      last_ = at_;
      at_ += json_ ? Json(at_).bytes().size() : sizeof(Value);
    }
    return item;
  }
  // The value of the key that next() gave.
  Value value() const { return peek(last_); }

 private:
  Value peek(const void* at) const {
    return json_ ? Value::of_json(Json(static_cast<const char*>(at)))
                 : *static_cast<const Value*>(at);
  }

  const char* at_;
  const char* last_ = nullptr;
  uint32_t left_;
  bool json_;
  int stride_;
};

class ListBuilder {
 public:
  explicit ListBuilder(Context& context, size_t capacity = 0)
      : context_(context), items_(context.allocate<Value>(capacity)), capacity_(capacity) {}

  void add(Value item) {
    if (size_ == capacity_) grow();
    items_[size_++] = item;
  }
  size_t size() const { return size_; }
  Value finish() const { return Value::view(Kind::kList, items_, size_); }

 private:
  void grow();

  Context& context_;
  Value* items_;
  size_t capacity_;
  size_t size_ = 0;
};

Value item_at(Context& context, Value list, size_t index);

// Takes over `entries`, which must be in the arena. Of equal keys the last wins, and an entry whose
// value is an error removes its key.
Value make_map(Context& context, std::span<Entry> entries);

// Sorts entries by key, keeping the order of those with equal keys.
void sort_entries(Context& context, std::span<Entry> entries);

std::optional<Value> find_in_map(Context& context, Value map, Value key);

// The same number as an int or as a uint, if it is exactly one.
std::optional<Value> convert_exactly(Value number, Kind kind);

}  // namespace berth::cel
