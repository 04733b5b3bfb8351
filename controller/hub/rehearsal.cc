#include "controller/hub/rehearsal.h"

namespace berth {

Rehearsal::Rehearsal(const Registry& registry, SchedulerOptions options,
                     std::span<const Object> objects, WallTime now)
    : reconciler_(registry, {.scheduler = std::move(options)}),
      now_{now, SteadyTime{std::chrono::hours{1}}} {
  for (const Object& object : objects) store_.restore(object);
  for (const KindInfo& kind : kKinds) {
    for (const HubEvent& event : store_.list(kind.kind)) reconciler_.on_event(event, now_);
  }
  reconciler_.set_leading(true);
}

std::vector<DecisionChange> Rehearsal::settle() {
  std::vector<DecisionChange> changes;
  for (bool worked = true; worked;) {
    for (const HubEvent& event : store_.take_events()) reconciler_.on_event(event, now_);
    worked = false;
    for (; reconciler_.step(now_); ++steps_) worked = true;
    Reconciler::Effects effects = reconciler_.take_effects();
    for (Report& report : effects.reports) {
      if (auto* change = std::get_if<DecisionChange>(&report))
        changes.push_back(std::move(*change));
    }
    for (const Write& write : effects.writes)
      reconciler_.on_result(write, store_.execute(write), now_);
    writes_ += effects.writes.size();
  }
  return changes;
}

}  // namespace berth
