#include "controller/scheduler/cycle.h"

#include "base/names.h"
#include "controller/scheduler/conditions.h"

namespace berth {
namespace {

class Cycle {
 public:
  Cycle(const Fleet& fleet, const Placement& placement, const SchedulerOptions& options,
        Occasion& occasion, Plan& plan)
      : fleet_(fleet),
        placement_(placement),
        holding_(fleet.decisions().holding(placement.meta.key)),
        pipeline_(*plan.pipeline),
        options_(options),
        occasion_(occasion),
        plan_(plan),
        handle_{fleet, placement, plan.held, occasion.now, occasion.turn} {}

  void run() {
    plan_.held = holding_.held(fleet_.ids().limit());
    plan_.status.last_score_update =
        std::max(placement_.status.last_score_update, occasion_.last_score_update);
    plan_.funnel.reach = Reach::of(fleet_, placement_.meta.key.ns, pipeline_.cluster_sets);
    plan_.funnel.candidates =
        members_of(fleet_, plan_.funnel.reach.eligible, fleet_.clusters().live());

    plan_.problem = decide();
    std::vector<Group> groups = plan_.holds() ? hold() : arrange();
    plan_.clashes.assign(holding_.contested().begin(), holding_.contested().end());
    if (placement_.meta.key.name.size() <= kMaxLabelValueLength) fill_pages(std::move(groups));
    plan_.status.selected = static_cast<int64_t>(plan_.selected.count());
    plan_.status.groups = group_statuses(plan_.pages);
    plan_.status.conditions = conditions_for(plan_, handle_);
  }

 private:
  Status decide() {
    if (!pipeline_.problem.ok()) return pipeline_.problem;
    if (Status status = filter(); !status.ok()) return status;
    if (const ClusterSet* set = plan_.funnel.reach.broken()) {
      return Status::error(fmt::format("the ManagedClusterSet {} is broken: {}", set->meta.key.name,
                                       set->members.error().message));
    }
    if (!holding_.contested().empty()) {
      return Status::error(
          fmt::format("the PlacementDecision {} has this placement's label, but another controller",
                      *holding_.contested().begin()));
    }

    const ClusterBits& feasible = plan_.funnel.feasible();
    Ranker ranker(pipeline_, handle_, feasible, occasion_.probe, plan_.ranking);
    Status status = ranker.select(pipeline_.picker && was_edited(placement_), plan_.selection);
    if (status.ok() && (occasion_.explain || pipeline_.sorts_by_score)) status = ranker.score_all();
    if (!status.ok()) return status;
    plan_.selected = ClusterBits::with_room_for(fleet_.ids().limit());
    for (const ClusterId id : plan_.selection.clusters) plan_.selected.insert(id);
    set_timers(pipeline_.all, feasible);

    const size_t vacancies = pipeline_.count.value_or(SIZE_MAX) - plan_.selection.clusters.size();
    return withhold(pipeline_.filters, (plan_.held & plan_.funnel.candidates) - feasible,
                    vacancies);
  }

  Status filter() {
    for (const Stage<Filter>& stage : pipeline_.filters) {
      ClusterBits clusters = plan_.funnel.feasible();
      const uint64_t spent_before = occasion_.turn.spent;
      Status status = call_plugin(occasion_.probe, "filter", stage.name,
                                  [&] { return stage.plugin->filter(handle_, clusters); });
      if (occasion_.probe != nullptr && occasion_.turn.spent > spent_before)
        occasion_.probe->plugin_ran_cel();
      if (!status.ok()) return status;
      plan_.funnel.steps.push_back({stage.name, std::move(clusters)});
    }
    return {};
  }

  void set_timers(const auto& stages, const ClusterBits& clusters) {
    for (const auto& stage : stages)
      plan_.requeue.offer(stage.plugin->requeue_at(handle_, clusters), stage.name);
  }

  // During an outage, keeps up to `most` of the `lost` clusters, whose only fault is that they
  // have just become unreachable.
  Status withhold(std::span<const Stage<Filter>> filters, ClusterBits lost, size_t most) {
    if (most == 0 || lost.empty()) return {};
    const std::optional<WallTime> outage_ends = options_.outage.ends_at(fleet_, occasion_.now);
    if (!outage_ends) return {};
    const auto of_age_at = [&](ClusterId id) {
      return options_.outage.of_age_at(handle_.cluster(id));
    };
    lost.keep_if([&](ClusterId id) { return of_age_at(id) > occasion_.now; });
    Handle overlooking = handle_;
    overlooking.overlooked_taint = kUnreachableTaint;
    for (const Stage<Filter>& stage : filters) {
      if (Status status = stage.plugin->filter(overlooking, lost); !status.ok()) return status;
    }

    std::vector<ClusterId> spared = lost.ids();
    fleet_.ids().sort_by_name(spared);
    spared.resize(std::min(spared.size(), most));
    for (const ClusterId id : spared) {
      plan_.withheld.insert(id);
      plan_.requeue.offer(std::min(of_age_at(id), *outage_ends), "Outage");
    }
    set_timers(filters, plan_.withheld);
    plan_.selected |= plan_.withheld;
    return {};
  }

  // Keeps every cluster that the placement may still use, in the group that it is in.
  std::vector<Group> hold() {
    plan_.selection = {};
    const ClusterBits permitted =
        members_of(fleet_, plan_.funnel.reach.bound, plan_.held, BrokenSets::kHaveAll);
    plan_.selected = permitted;
    std::vector<Stage<Filter>> binding;
    for (const Stage<Filter>& stage : pipeline_.filters) {
      ClusterBits narrowed = plan_.selected;
      if (!stage.plugin->applies_on_hold() || !stage.plugin->filter(handle_, narrowed).ok())
        continue;
      plan_.selected = std::move(narrowed);
      binding.push_back(stage);
    }
    set_timers(binding, plan_.selected);
    withhold(binding, permitted - plan_.selected, SIZE_MAX);
    return groups_as_they_stand(holding_, plan_.selected);
  }

  std::vector<Group> arrange() {
    std::vector<ClusterId> clusters =
        plan_.withheld.empty() ? plan_.selection.clusters : plan_.selected.ids();
    fleet_.ids().sort_by_name(clusters);
    std::vector<Pick> picks(clusters.size());
    for (size_t i = 0; i < clusters.size(); ++i) picks[i].cluster = clusters[i];
    if (pipeline_.sorts_by_score) sort_by_score(picks);
    return pipeline_.grouping.split(fleet_, std::move(picks));
  }

  // `picks` come sorted by name.
  void sort_by_score(std::vector<Pick>& picks) {
    absl::flat_hash_map<ClusterId, int64_t> written;
    for (const auto& [name, page] : holding_.pages()) {
      for (const Pick& pick : picks_in(page)) {
        if (pick.score) written.emplace(pick.cluster, *pick.score);
      }
    }
    bool changed = false;
    for (Pick& pick : picks) {
      const int64_t* old = find_value(written, pick.cluster);
      const bool ranked = !plan_.withheld.contains(pick.cluster);
      pick.score = ranked           ? plan_.ranking.totals[plan_.ranking.position(pick.cluster)]
                   : old != nullptr ? *old
                                    : 0;
      changed |= old == nullptr || *old != pick.score;
    }

    const std::optional<WallTime> last = plan_.status.last_score_update;
    // A time in the future, from another's clock, must not put the next write off for longer.
    const WallTime due = last && *last <= occasion_.now + pipeline_.score_rate_limit
                             ? *last + pipeline_.score_rate_limit
                             : occasion_.now;
    const bool scores_alone = plan_.selected == plan_.held && !was_edited(placement_) &&
                              (occasion_.omit_scores || written.size() == picks.size());
    if (changed && scores_alone && occasion_.now < due) {
      plan_.requeue.offer(due, "scoreRateLimit");
      // Where the hub keeps no scores, the order that the pages have stands in for them.
      if (occasion_.omit_scores) written = order_as_scores();
      for (Pick& pick : picks) pick.score = written[pick.cluster];
    } else if (changed) {
      plan_.status.last_score_update = std::chrono::floor<std::chrono::seconds>(occasion_.now);
    }
    std::ranges::stable_sort(picks, std::greater(), &Pick::score);
    if (occasion_.omit_scores) {
      for (Pick& pick : picks) pick.score.reset();
    }
  }

  absl::flat_hash_map<ClusterId, int64_t> order_as_scores() const {
    absl::flat_hash_map<ClusterId, int64_t> scores;
    for (const Group& group : groups_as_they_stand(holding_, plan_.held)) {
      for (const Pick& pick : group.picks) scores.emplace(pick.cluster, -std::ssize(scores));
    }
    return scores;
  }

  void fill_pages(std::vector<Group> groups) {
    const bool in_order = !plan_.holds() && (options_.canonical_pages || pipeline_.sorts_by_score);
    PageNames names(fleet_, placement_.meta.key);
    plan_.pages = lay_out(std::move(groups), holding_, names,
                          in_order ? Packing::kInOrder : Packing::kStable);
    for (const std::string& name : names.passed_over()) {
      if (!holding_.contested().contains(name)) plan_.clashes.push_back(name);
    }
  }

  const Fleet& fleet_;
  const Placement& placement_;
  const Holding& holding_;
  const Pipeline& pipeline_;
  const SchedulerOptions& options_;
  Occasion& occasion_;
  Plan& plan_;
  const Handle handle_;
};

}  // namespace

Plan run_cycle(const Fleet& fleet, const Placement& placement,
               std::shared_ptr<const Pipeline> pipeline, const SchedulerOptions& options,
               Occasion occasion) {
  Plan plan{.pipeline = std::move(pipeline)};
  if (occasion.probe != nullptr) occasion.probe->cycle_starts();
  Cycle(fleet, placement, options, occasion, plan).run();
  if (occasion.probe != nullptr) occasion.probe->cycle_ended();
  return plan;
}

}  // namespace berth
