#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace berth::cel {

// Memory that is handed out in order, and taken back in reverse order or all at once.
class Arena {
 public:
  static constexpr size_t kAlignment = 8;

  struct Mark {
    char* next = nullptr;
    char* end = nullptr;
    size_t size = 0;
    size_t blocks = 0;
    struct Cleanup* cleanups = nullptr;
  };

  // Uses the heap only once `first_block` is full.
  explicit Arena(std::span<char> first_block = {})
      : top_{.next = first_block.data(), .end = first_block.data() + first_block.size()} {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { rewind({}); }

  void* allocate(size_t bytes) {
    bytes = (bytes + kAlignment - 1) & ~(kAlignment - 1);
    top_.size += bytes;
    if (kSeparateBlocks || bytes > static_cast<size_t>(top_.end - top_.next)) add_block(bytes);
    top_.next += bytes;
    return top_.next - bytes;
  }
  void destroy_on_rewind(void* object, void (*destroy)(void*));
  // Counts heap memory that an object in the arena owns.
  void count(size_t bytes) { top_.size += bytes; }
  size_t size() const { return top_.size; }

  Mark mark() const { return top_; }
  void rewind(const Mark& mark) {
    if (top_.blocks != mark.blocks || top_.cleanups != mark.cleanups) release(mark);
    top_ = mark;
  }

 private:
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  static constexpr bool kSeparateBlocks = true;  // So that AddressSanitizer sees each object.
#else
  static constexpr bool kSeparateBlocks = false;
#endif

  void add_block(size_t bytes);
  void release(const Mark& mark);

  Mark top_;
  std::vector<std::unique_ptr<char[]>> blocks_;
};

}  // namespace berth::cel
