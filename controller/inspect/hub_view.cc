#include "controller/inspect/hub_view.h"

#include "base/text.h"

namespace berth {
namespace {

// About 20 ms, after which the clock is looked at.
constexpr uint64_t kWorkBetweenLooks = 2'000'000;

}  // namespace

Result<Inquiry> Inquiry::at(const std::string& time) const {
  const std::optional<WallTime> named = time.empty() ? now : parse_time(time);
  if (!named) return invalid("now: {} is not a time such as 2027-01-01T12:00:00Z", quote(time));
  return Inquiry{*named, fleet_wide, out_of_time, remote};
}

void HubView::update(const SchedulerOptions& options, std::vector<Object> objects) {
  if (options != options_) {
    options_ = options;
    scheduler_.reset();
  }
  if (scheduler_) {
    absl::flat_hash_map<const Meta*, const Object*> gone(objects_.size());
    for (const Object& object : objects_) gone.emplace(&meta_of(object), &object);
    absl::flat_hash_set<ObjectId> replaced;
    for (const Object& object : objects) {
      if (gone.erase(&meta_of(object)) > 0) continue;
      scheduler_->apply(object);
      replaced.insert(id_of(object));
    }
    for (const auto& [meta, object] : gone) {
      if (const ObjectId id = id_of(*object); !replaced.contains(id)) scheduler_->erase(id);
    }
  }
  objects_ = std::move(objects);
}

void HubView::rewind() {
  if (!scheduler_ || !scheduler_->bookkeeper().journal_is_unstored()) return;
  scheduler_->bookkeeper().on_stored_journal(
      find_config_map(scheduler_->fleet(), kJournalName, options_.hub_namespace));
}

Scheduler& HubView::scheduler() {
  if (!scheduler_) {
    scheduler_ = std::make_unique<Scheduler>(registry_, options_);
    for (const Object& object : objects_) scheduler_->apply(object);
  }
  return *scheduler_;
}

Result<Ptr<Placement>> HubView::placement(const Key& key, const Inquiry& inquiry) {
  if (const Ptr<Placement>* found = find_value(fleet().placements(), key)) return *found;
  const std::string typed = key.text();
  std::vector<std::string> known;
  std::string hint;
  for (const auto& [other, placement] : fleet().placements()) {
    if (!inquiry.fleet_wide && other.ns != key.ns) continue;
    known.push_back(other.text());
    if (other.name == key.name && hint.empty())
      hint = fmt::format("; did you mean {}?", quote(known.back()));
  }
  if (hint.empty())
    hint = did_you_mean(typed, std::vector<std::string_view>(known.begin(), known.end()));
  return failure(Error::Kind::kNotFound, "there is no placement {}{}", quote(typed), hint);
}

std::vector<Ptr<Placement>> HubView::placements(const std::string& ns) {
  std::vector<Ptr<Placement>> found;
  for (const auto& [key, placement] : fleet().placements()) {
    if (ns.empty() || key.ns == ns) found.push_back(placement);
  }
  return found;
}

Result<Plan> HubView::schedule(const Ptr<Placement>& placement, const Inquiry& inquiry,
                               bool explain) {
  Occasion occasion{.now = inquiry.now, .explain = explain};
  if (!inquiry.out_of_time) return scheduler().schedule(placement, occasion);
  occasion.turn = {kWorkBetweenLooks, jobs_.get()};
  jobs_->run(inquiry.out_of_time);
  while (!inquiry.out_of_time()) {
    Plan plan = scheduler().schedule(placement, occasion);
    if (plan.problem.code == Status::Code::kWait) jobs_->await_one();
    jobs_->run(inquiry.out_of_time);
    if (!plan.problem.unfinished()) return plan;
  }
  return unavailable("the answer takes too long");
}

}  // namespace berth
