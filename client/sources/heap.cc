#include "client/sources/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <climits>
#include <cstdlib>

namespace berth::client {

void prepare_heap_for_a_hub() {
  constexpr size_t kHugePage = size_t{2} << 20;
  constexpr size_t kReserve = size_t{512} << 20;
  // What the parser frees is then used again, instead of going back to the kernel.
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  if (mallopt(M_MMAP_MAX, 0) == 0 || mallopt(M_TRIM_THRESHOLD, INT_MAX) == 0) return;
  // It takes no memory until it is used, and then it comes in huge pages.
  void* reserve = std::aligned_alloc(kHugePage, kReserve);
  if (reserve != nullptr) madvise(reserve, kReserve, MADV_HUGEPAGE);
  std::free(reserve);
}

}  // namespace berth::client
