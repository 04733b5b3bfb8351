#include "controller/inspect/pace.h"

namespace berth {

Result<> check_pace(const HubView& hub, std::span<const Object> applied, const Inquiry& inquiry) {
  if (!inquiry.out_of_time) return {};
  std::vector<Ptr<Placement>> with_cel;
  std::vector<Object> what_cel_reads;
  for (const std::span<const Object> objects : {std::span(hub.objects()), applied}) {
    for (const Object& object : objects) {
      // Without its profile, a placement would hold before it came to its expressions.
      if (kind_of(object) < Kind::kPlacement || kind_of(object) == Kind::kConfigMap)
        what_cel_reads.push_back(object);
      const auto* placement = std::get_if<Ptr<Placement>>(&object);
      if (placement != nullptr && !(*placement)->left_alone() &&
          std::ranges::any_of((*placement)->spec()["predicates"].items(), [](Json predicate) {
            return predicate["requiredClusterSelector"]["celSelector"]["celExpressions"].size() > 0;
          })) {
        with_cel.push_back(*placement);
      }
    }
  }
  HubView cold(hub.registry(), hub.options(), std::move(what_cel_reads));
  for (const Ptr<Placement>& placement : with_cel) {
    if (const Result<Plan> plan = cold.schedule(placement, inquiry, false); !plan)
      return error_of(plan);
  }
  return {};
}

}  // namespace berth
