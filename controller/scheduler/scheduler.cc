#include "controller/scheduler/scheduler.h"

namespace berth {

Scheduler::Scheduler(const Registry& registry, SchedulerOptions options)
    : options_(options), profile_(default_profile(registry)) {}

Change Scheduler::observed(Change change) {
  shared_.observe(change);
  if (const auto* gone = change.was<Placement>(); gone != nullptr && !change.after) {
    compiled_.erase(gone->meta.key);
    drop_intent(gone->meta.key);
  }
  return change;
}

std::shared_ptr<const Pipeline> Scheduler::pipeline_of(const Ptr<Placement>& placement) {
  Compiled& compiled = compiled_[placement->meta.key];
  if (compiled.from != placement) {
    // The old one goes last, so that what the two share stays cached.
    if (!compiled.from || !compiled.from->same_request(*placement)) {
      compiled.pipeline =
          std::make_shared<const Pipeline>(Pipeline::compile(*placement, profile_, shared_));
    }
    compiled.from = placement;
  }
  return compiled.pipeline;
}

Plan Scheduler::schedule(const Ptr<Placement>& placement, const Occasion& occasion) {
  drop_intent(placement->meta.key);
  return run_cycle(fleet_, *placement, pipeline_of(placement), options_, occasion);
}

void Scheduler::intend(const Key& placement, const Plan& plan) {
  fleet_.intend(placement, plan.added().ids(), plan.removed().ids());
}

void Scheduler::commit(const Placement& placement, const Plan& plan) {
  const Key& key = placement.meta.key;
  // Every page is made before any is stored, since storing one may free a cluster's number.
  std::vector<Ptr<Page>> pages;
  pages.reserve(plan.pages.size());
  StringSet surplus;
  for (const auto& [name, page] : fleet_.decisions().holding(key).pages()) surplus.insert(name);
  for (const PagePlan& page : plan.pages) {
    pages.push_back(planned_page(fleet_, placement, page));
    surplus.erase(page.name);
  }
  for (const Ptr<Page>& page : pages) apply(page);
  for (const std::string& name : surplus) erase({Kind::kPage, {key.ns, name}});
  apply(
      std::make_shared<const Placement>(Placement{placement.meta, placement.source, plan.status}));
}

}  // namespace berth
