#include "controller/scheduler/scheduler.h"

#include "controller/scheduler/conditions.h"

namespace berth {

Scheduler::Scheduler(const Registry& registry, SchedulerOptions options)
    : options_(std::move(options)), configurator_(registry) {
  bookkeeper_.books().peer = [this](const Key& key) { return peer(key); };
  reconfigure();
}

Change Scheduler::observed(Change change) {
  shared_.observe(change);
  bookkeeper_.observe(change);
  if (const auto* gone = change.was<Placement>(); gone != nullptr && !change.after) {
    compiled_.erase(gone->meta.key);
    fleet_.intend(gone->meta.key, {}, {});
  }
  if (const auto* map = change.after ? change.is<ConfigMap>() : change.was<ConfigMap>()) {
    if (map->meta.key.name == kJournalName)
      bookkeeper_.on_stored_journal(find_config_map(fleet_, kJournalName, options_.hub_namespace));
    reconfigure();
  }
  return change;
}

void Scheduler::set_config_file(ConfigFile file) {
  options_.config_file = std::move(file);
  reconfigure();
}

void Scheduler::reconfigure() {
  const std::optional<std::string>& text = configurator_.text();
  if (configurator_.update(fleet_, options_, books().journal.configuration)) {
    // The pipelines stay until they are replaced, so that what they share stays cached.
    for (auto& [key, compiled] : compiled_) compiled.from = nullptr;
    bookkeeper_.reconfigure(text ? &configurator_.configuration() : nullptr);
  }
  if (text) bookkeeper_.remember_configuration(*text);
}

std::optional<Peer> Scheduler::peer(const Key& key) {
  const Ptr<Placement>* placement = find_value(fleet_.placements(), key);
  if (placement == nullptr) return std::nullopt;
  const Pipeline& pipeline = *pipeline_of(*placement);
  return Peer{**placement, pipeline.terms,
              !pipeline.problem.ok() || (*placement)->left_alone() ||
                  (*placement)->status.condition(kHeldCondition) != nullptr};
}

int32_t Scheduler::priority_of(const Key& placement) {
  const Ptr<Placement>* found =
      configurator_.text() ? find_value(fleet_.placements(), placement) : nullptr;
  return found == nullptr ? 0 : pipeline_of(*found)->queue_priority;
}

std::shared_ptr<const Pipeline> Scheduler::pipeline_of(const Ptr<Placement>& placement) {
  Compiled& compiled = compiled_[placement->meta.key];
  if (compiled.from != placement) {
    // The old one goes last, so that what the two share stays cached.
    if (!compiled.from || !compiled.from->same_request(*placement)) {
      compiled.pipeline =
          Pipeline::compile(*placement, configurator_.terms().read(*placement), books(), shared_);
    }
    compiled.from = placement;
  }
  return compiled.pipeline;
}

Plan Scheduler::schedule(const Ptr<Placement>& placement, const Occasion& occasion) {
  bookkeeper_.refresh(occasion.now);
  // Its reservations stand until the next plan replaces them: no plugin counts a placement's own.
  fleet_.intend(placement->meta.key, {}, {});
  return run(placement, occasion);
}

Plan Scheduler::run(const Ptr<Placement>& placement, const Occasion& occasion) {
  const auto schedule_peer = [this](const Placement& other, const Occasion& on_behalf) {
    return run(fleet_.placements().at(other.meta.key), on_behalf);
  };
  return run_cycle({fleet_, bookkeeper_.books(), options_, configurator_.is_lost(), schedule_peer},
                   *placement, pipeline_of(placement), occasion);
}

void Scheduler::promise(const Key& placement, const Plan& plan, WallTime now) {
  bookkeeper_.set_claims(placement, plan.claims, now);
  for (const auto& [other, claims] : plan.others_claims) bookkeeper_.set_claims(other, claims, now);
}

void Scheduler::intend(const Key& placement, const Plan& plan) {
  fleet_.intend(placement, plan.added().ids(), plan.removed().ids());
  std::vector<Booking> bookings = plan.bookings;
  // A cluster between two pages may have two notes. The one that it keeps must not lapse while it
  // is written over the other.
  if (const Holding& holding = fleet_.decisions().holding(placement);
      configurator_.text() && holding.pages().size() > 1) {
    for (const PagePlan& page : plan.pages) {
      for (const Pick& pick : page.picks) {
        if (holding.listings(pick.cluster) > 1)
          bookings.push_back({pick.cluster, Note::parse(pick.reason)});
      }
    }
  }
  bookkeeper_.reserve(placement, std::move(bookings));
}

void Scheduler::drop_intent(const Key& placement) {
  fleet_.intend(placement, {}, {});
  bookkeeper_.reserve(placement, {});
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
