#include "plugins/builtin/affinity/neighbours.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/framework/strategy.h"
#include "plugins/framework/terms.h"

namespace berth {
namespace {

// It rules nothing out, because PlacementAffinity already keeps new picks away from rivals.
class EnforceAntiAffinity final : public Strategy {
 public:
  EnforceAntiAffinity(Neighbours neighbours, const Setup& setup)
      : neighbours_(std::move(neighbours)),
        books_(setup.books),
        priority_(setup.terms.priority.value) {}

  // Of two equals the first to be asked moves, and the second then finds it leaving.
  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    const Handle& handle = survey.handle;
    ClusterBits proposed;
    for (const Neighbours::Tie& rival : neighbours_.rivals(handle)) {
      const ClusterBits near =
          neighbours_.near(handle.fleet, {&rival, 1}, handle.held, Books::Leavers::kDoNotCount);
      if (near.empty() || priority_ > books_.peer(rival.peer)->terms.priority.value) continue;
      for (const Booking& decision : survey.decisions) {
        if (near.contains(decision.cluster) && !proposed.contains(decision.cluster))
          proposals.push_back({decision.cluster, rival.objection()});
      }
      proposed |= near;
    }
  }

 private:
  Neighbours neighbours_;
  const Books& books_;
  int32_t priority_;
};

}  // namespace

Descriptor descriptors::enforce_anti_affinity() {
  return {.name = "EnforceAntiAffinity",
          .description =
              "Parts placements that affinity.apartFrom keeps apart, by moving the one of lower "
              "priority.",
          .points = kDeschedulePoint,
          .validate = [](const Review& review) { return review.needs("PlacementAffinity"); },
          .build = [](const Setup& setup) -> Built {
            Result<Neighbours> neighbours = Neighbours::of(setup);
            if (!neighbours) return error_of(neighbours);
            return std::make_unique<EnforceAntiAffinity>(*std::move(neighbours), setup);
          }};
}

}  // namespace berth
