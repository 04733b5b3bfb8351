#include "plugins/cel/arena.h"

#include <algorithm>

namespace berth::cel {

struct Cleanup {
  void* object;
  void (*destroy)(void*);
  Cleanup* earlier;
};

void Arena::destroy_on_rewind(void* object, void (*destroy)(void*)) {
  top_.cleanups = new (allocate(sizeof(Cleanup))) Cleanup{object, destroy, top_.cleanups};
}

void Arena::add_block(size_t bytes) {
  constexpr size_t kBlockBytes = 2048;
  if (!kSeparateBlocks) bytes = std::max(bytes, kBlockBytes);
  top_.next = blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(bytes)).get();
  top_.end = top_.next + bytes;
  top_.blocks = blocks_.size();
}

void Arena::release(const Mark& mark) {
  for (const Cleanup* at = top_.cleanups; at != mark.cleanups; at = at->earlier) {
    at->destroy(at->object);
  }
  blocks_.resize(mark.blocks);
}

}  // namespace berth::cel
