#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <type_traits>

#include "plugins/cel/arena.h"
#include "plugins/cel/program.h"
#include "plugins/cel/value.h"

namespace berth::cel {

// Thrown to end a compilation or an evaluation at once. It never leaves the library.
struct Stop {
  Verdict verdict;
  const char* reason;
};

// Thrown for an expression that does not compile. It never leaves the library.
struct Rejection {
  uint32_t offset;
  std::string message;
};

// The memory and the meters of one compilation or evaluation. Each meter throws Stop at its limit.
class Context {
 public:
  Context(Arena& arena, Limits limits, const Input* input = nullptr)
      : arena_(arena),
        input_(input),
        work_limit_(limits.work),
        work_left_(limits.work),
        memory_limit_(std::min<size_t>(limits.memory_bytes, INT32_MAX)) {}

  Arena& arena() { return arena_; }
  // Null while compiling.
  const Input* input() const { return input_; }

  void spend(uint64_t work) {
    if (work > work_left_) [[unlikely]]
      stop(Verdict::kOutOfWork);
    work_left_ -= work;
  }
  // For a loop that looks at each byte.
  void spend_on_scan(size_t bytes) { spend(1 + bytes / 4); }
  // For memcmp, memcpy and the like, or for touching new memory.
  void spend_on_bulk(size_t bytes) { spend(1 + bytes / 16); }
  uint64_t work() const { return work_limit_ - work_left_; }
  Limits remaining() const { return {work_left_, memory_limit_}; }

  // OCM's own measure, which decides what OCM would have called a miss.
  void add_cost(uint64_t cost) {
    cost_ += cost;
    if (cost_ > kExpressionCostLimit) [[unlikely]]
      stop(Verdict::kMiss);
  }
  // Stops now if a cost that is sure to come would pass the limit.
  void foresee_cost(uint64_t cost) {
    if (cost_ + cost > kExpressionCostLimit) add_cost(cost);
  }
  uint64_t cost() const { return cost_; }

  // Call before taking memory outside the arena.
  void require_memory(size_t bytes) {
    if (arena_.size() + bytes > memory_limit_) [[unlikely]]
      stop(Verdict::kOutOfMemory);
  }
  // The same, for memory that stays taken.
  void keep_memory(size_t bytes) {
    require_memory(bytes);
    arena_.count(bytes);
  }

  // The items are not initialised.
  template <typename T>
  T* allocate(size_t count) {
    static_assert(alignof(T) <= Arena::kAlignment);
    const size_t bytes = count * sizeof(T);  // NOLINT(bugprone-sizeof-expression)
    require_memory(bytes);
    spend_on_bulk(bytes);
    return static_cast<T*>(arena_.allocate(bytes));
  }
  template <typename T, typename... Args>
  T* make(Args&&... args) {
    T* object = new (allocate<T>(1)) T{std::forward<Args>(args)...};
    if constexpr (!std::is_trivially_destructible_v<T>) {
      arena_.destroy_on_rewind(object, [](void* doomed) { static_cast<T*>(doomed)->~T(); });
    }
    return object;
  }
  template <typename T>
  std::span<T> copy(std::span<const T> items) {
    T* first = allocate<T>(items.size());
    return {first, std::uninitialized_copy(items.begin(), items.end(), first)};
  }
  Value copy_text(std::string_view text, Kind kind = Kind::kString) {
    return Value::view(kind, copy<char>(text).data(), text.size());
  }
  Value optional_of(Value content) { return Value::view(Kind::kOptional, make<Value>(content)); }

  // A run-time error, which `||`, `&&`, all() and exists() may yet absorb.
  Value fail(const char* message, Value subject = {}) {
    return Value::view(Kind::kError, make<Failure>(message, subject, offset_));
  }
  // Where in the expression the next failure is.
  void locate(uint32_t offset) { offset_ = offset; }

  // Guards one level of a walk over a value or a type, which macros can nest beyond any stack.
  class Descent {
   public:
    explicit Descent(Context& context) : context_(context) {
      constexpr int kMaxDepth = 1000;
      context.spend(2);
      if (++context.depth_ > kMaxDepth) {
        throw Stop{Verdict::kOutOfMemory, "a value is nested too deeply"};
      }
    }
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() { --context_.depth_; }

   private:
    Context& context_;
  };

 private:
  [[noreturn]] void stop(Verdict verdict);

  Arena& arena_;
  const Input* input_;
  uint64_t work_limit_;
  uint64_t work_left_;
  size_t memory_limit_;
  uint64_t cost_ = 0;
  uint32_t offset_ = 0;
  int depth_ = 0;
};

// Builds a string whose length is not known beforehand.
class TextBuilder {
 public:
  explicit TextBuilder(Context& context) : context_(context) {}

  void append(std::string_view text) {
    context_.spend_on_bulk(text.size());
    context_.require_memory(2 * (text_.size() + text.size()));
    text_ += text;
  }
  Value finish() { return context_.copy_text(text_); }

 private:
  Context& context_;
  std::string text_;
};

}  // namespace berth::cel
