// Links: berth_cel
#include <cstdlib>

#include "base/text.h"
#include "test/cel/sample_cluster.h"

namespace {

void require(bool promise) {
  if (!promise) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace berth::cel;
  constexpr Limits kLimits{.work = 200'000, .memory_bytes = 1 << 20};
  static const SampleCluster cluster;

  const Compilation compiled = compile({data, size}, kLimits);
  require(compiled.work <= kLimits.work && compiled.error.empty() == (compiled.program != nullptr));
  require(compiled.error == berth::printable(compiled.error));
  if (!compiled.program) return 0;

  const Evaluation first = compiled.program->evaluate(cluster, kLimits, true);
  require(first.work <= kLimits.work && first.detail == berth::printable(first.detail));
  // The work reported is enough to reach the same end again.
  const Evaluation again = compiled.program->evaluate(cluster, {first.work, kLimits.memory_bytes});
  require(again.verdict == first.verdict && again.cost == first.cost && again.work == first.work);
  return 0;
}
