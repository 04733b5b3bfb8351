#include "controller/testing/test_bed.h"

#include <set>

namespace berth::testing {

Names clusters_of(const Fleet& fleet, const Key& placement) {
  std::set<std::string> names;
  for (const auto& [name, page] : fleet.decisions().holding(placement).pages()) {
    if (!page.page->label(kPlacementLabel)) continue;
    for (const ClusterId id : page.clusters) names.insert(fleet.ids().name(id));
  }
  return {names.begin(), names.end()};
}

TestBed::TestBed(const std::vector<Object>& objects, Registry registry, SchedulerOptions options)
    : registry_(std::move(registry)), options_(std::move(options)) {
  const std::vector<Object> basics{cluster_set("global"), binding("app/global")};
  rehearsal_ = std::make_unique<Rehearsal>(registry_, options_, basics, kNoon);
  apply(objects);
}

TestBed::TestBed(const std::vector<Object>& objects, std::vector<Descriptor> plugins)
    : TestBed(objects, Registry::of(std::move(plugins)).value()) {}

void TestBed::apply(const std::vector<Object>& objects) {
  for (const Object& object : objects) rehearsal_->apply(object);
  settle();
}

void TestBed::remove(Kind kind, std::string_view name) {
  rehearsal_->remove({kind, info(kind).namespaced ? key(name) : Key{"", std::string(name)}});
  settle();
}

void TestBed::advance(Duration time) {
  rehearsal_->advance(time);
  settle();
}

void TestBed::restart() {
  rehearsal_ = std::make_unique<Rehearsal>(registry_, options_, fleet().snapshot(), now());
  settle();
}

void TestBed::settle() {
  const size_t writes_before = rehearsal_->writes();
  const size_t steps_before = rehearsal_->steps();
  changes_.clear();
  for (const DecisionChange& change : rehearsal_->settle()) {
    if (change.by_another) continue;
    for (const auto& [name, cause] : change.removed)
      changes_.push_back(fmt::format("{} -{} ({})", change.placement.text(), name, cause));
    for (const auto& [name, cause] : change.added)
      changes_.push_back(fmt::format("{} +{} ({})", change.placement.text(), name, cause));
  }
  writes_ = rehearsal_->writes() - writes_before;
  steps_ = rehearsal_->steps() - steps_before;
}

Condition TestBed::condition(std::string_view placement, std::string_view type) const {
  const Condition* found = status(placement).condition(type);
  return found == nullptr ? Condition() : *found;
}

Names TestBed::pages(std::string_view placement) const {
  std::map<std::pair<size_t, std::string>, std::string> by_number;
  for (const auto& [name, numbered] : fleet().decisions().holding(key(placement)).pages()) {
    const Page& page = *numbered.page;
    std::string& text = by_number[{name.size(), name}];
    text = fmt::format("{} {}:", page.label(kGroupIndexLabel).text(),
                       page.label(kGroupNameLabel).text());
    for (const Decision& decision : page.decisions.value_or(std::vector<Decision>())) {
      text += " " + decision.cluster + (decision.score ? fmt::format("={}", *decision.score) : "");
    }
  }
  Names pages;
  for (auto& [number, text] : by_number) pages.push_back(std::move(text));
  return pages;
}

std::map<std::string, int64_t> TestBed::totals(std::string_view placement) const {
  Scheduler scheduler(registry_, options_);
  for (const Object& object : fleet().snapshot()) scheduler.apply(object);
  const Plan plan =
      scheduler.schedule(fleet().placements().at(key(placement)), {.now = now(), .explain = true});
  std::map<std::string, int64_t> totals;
  for (size_t i = 0; i < plan.ranking.clusters.size(); ++i) {
    totals[scheduler.fleet().ids().name(plan.ranking.clusters[i])] = plan.ranking.totals[i];
  }
  return totals;
}

}  // namespace berth::testing
