#include "plugins/builtin/descriptors.h"
#include "plugins/framework/admission.h"
#include "plugins/framework/terms.h"

namespace berth {
namespace {

class PrioritySort final : public QueueSort {
 public:
  explicit PrioritySort(int32_t priority) : priority_(priority) {}

  int32_t priority() const override { return priority_; }

 private:
  int32_t priority_;
};

}  // namespace

Descriptor descriptors::priority_sort() {
  return {.name = "PrioritySort",
          .description = "Schedules placements of a higher priority class first.",
          .points = kQueueSortPoint,
          .annotation_schema = "{priority-class: {type: string}}",
          .build = [](const Setup& setup) {
            return std::make_unique<PrioritySort>(setup.terms.priority.value);
          }};
}

}  // namespace berth
