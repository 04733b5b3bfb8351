#include "controller/scheduler/cycle.h"

#include "base/names.h"
#include "controller/scheduler/admission.h"
#include "controller/scheduler/conditions.h"
#include "controller/scheduler/score_order.h"

namespace berth {
namespace {

class Cycle {
 public:
  Cycle(const Surroundings& surroundings, const Placement& placement, Occasion& occasion,
        Plan& plan)
      : surroundings_(surroundings),
        fleet_(surroundings.fleet),
        placement_(placement),
        holding_(fleet_.decisions().holding(placement.meta.key)),
        pipeline_(*plan.pipeline),
        profile_(*pipeline_.terms.profile),
        occasion_(occasion),
        plan_(plan),
        handle_{fleet_, placement, plan.held, occasion.now, occasion.turn} {}

  void run() {
    plan_.held = holding_.held(fleet_.ids().limit());
    if (occasion_.move != nullptr) plan_.held.erase(occasion_.move->from);
    plan_.status.last_score_update =
        std::max(placement_.status.last_score_update, occasion_.last_score_update);
    plan_.funnel = Funnel::of(pipeline_, handle_);

    plan_.problem = decide();
    if (occasion_.move != nullptr || occasion_.on_behalf) return;
    std::vector<Group> groups = plan_.holds() ? hold() : arrange();
    plan_.clashes.assign(holding_.contested().begin(), holding_.contested().end());
    if (placement_.meta.key.name.size() <= kMaxLabelValueLength) fill_pages(std::move(groups));
    plan_.status.selected = static_cast<int64_t>(plan_.selected.count());
    plan_.status.groups = group_statuses(plan_.pages);
    plan_.status.conditions = conditions_for(plan_, handle_);
    // What a leaver or a second listing frees may be what another decision lacks.
    if (admission_ &&
        (!plan_.reservation.empty() || admission_->allowed() <= plan_.selected.count()))
      plan_.provisional |= !plan_.removed().empty() || lists_twice();
    if (profile_.configured && !plan_.is_content()) await();
  }

 private:
  Status decide() {
    if (Status status = check_profile(); !status.ok()) return status;
    if (Status status = plan_.funnel.run(pipeline_.hard_filters(), handle_, occasion_.probe);
        !status.ok())
      return status;
    if (const ClusterSet* set = plan_.funnel.reach.broken()) {
      return Status::error(fmt::format("the ManagedClusterSet {} is broken: {}", set->meta.key.name,
                                       set->members.error().message));
    }
    if (!holding_.contested().empty()) {
      return Status::error(
          fmt::format("the PlacementDecision {} has this placement's label, but another controller",
                      *holding_.contested().begin()));
    }
    plan_.failed_only_to_pick = profile_.configured;
    if (Status status = pick(); !status.ok()) return status;
    plan_.failed_only_to_pick = false;

    plan_.selected = ClusterBits::with_room_for(fleet_.ids().limit());
    for (const ClusterId id : plan_.selection.clusters) plan_.selected.insert(id);
    const ClusterBits& feasible = plan_.funnel.feasible();
    set_timers(pipeline_.all, feasible);
    ClusterBits lost = (plan_.held & plan_.funnel.candidates) - feasible;
    for (const Succession& succession : successions()) lost.erase(succession.from);
    size_t wanted = pipeline_.count.value_or(SIZE_MAX);
    // At its quota, a new pick takes an unreachable cluster's place, and does not join it.
    if (admission_) wanted = std::min(wanted, std::max(admission_->allowed(), plan_.held.count()));
    return withhold(pipeline_.hard_filters(), std::move(lost),
                    wanted - std::min(wanted, plan_.selection.clusters.size()));
  }

  // A placement never falls back to the default profile unless somebody says so.
  Status check_profile() const {
    if (surroundings_.configuration_lost &&
        (!pipeline_.terms.sound || (!pipeline_.terms.chosen && plan_.held.empty())))
      return Status::error("Berth's configuration cannot be read; the controller's log says why");
    if (!pipeline_.problem.ok() || pipeline_.terms.chosen) return pipeline_.problem;
    for (const auto& [name, page] : holding_.pages()) {
      if (page.clusters.empty() || !Note::is_note(page.page->decisions->front().reason)) continue;
      return Status::error(
          fmt::format("its decisions were made under a profile, and none applies now. Restore the "
                      "configuration, or set the annotation {}profile ({} will do)",
                      kAnnotationPrefix, kDefaultProfile));
    }
    return {};
  }

  Status pick() {
    if (!profile_.sticky || occasion_.explain || has_vacancy()) {
      if (Status status = plan_.funnel.run(pipeline_.new_pick_filters(), handle_, occasion_.probe);
          !status.ok())
        return status;
    }
    for (const Funnel::Step& step : plan_.funnel.steps) {
      if (step.refusal.code == Status::Code::kWarning) plan_.ranking.warning = step.refusal;
    }
    const ClusterBits& feasible = plan_.funnel.feasible();
    const ClusterBits destinations =
        occasion_.move == nullptr ? ClusterBits()
                                  : occasion_.move->destinations(handle_, feasible - plan_.held);
    if (occasion_.move != nullptr && destinations.empty()) return {};
    Ranker ranker(pipeline_, handle_, occasion_.move == nullptr ? feasible : destinations,
                  occasion_.probe, plan_.ranking);
    Status status =
        profile_.configured
            ? admission_.emplace(surroundings_, handle_, occasion_, plan_).run(ranker)
            : ranker.select(pipeline_.count.value_or(SIZE_MAX),
                            pipeline_.picker && was_edited(placement_), plan_.selection);
    if (status.ok() && (occasion_.explain || pipeline_.sorts_by_score)) status = ranker.score_all();
    return status;
  }

  bool lists_twice() const {
    return std::ranges::any_of(plan_.held.ids(),
                               [&](ClusterId id) { return holding_.listings(id) > 1; });
  }

  bool has_vacancy() const {
    return (plan_.held & plan_.funnel.feasible()).count() < pipeline_.count.value_or(SIZE_MAX) ||
           !surroundings_.books.claims_of(placement_.meta.key).empty();
  }

  std::span<const Succession> successions() const {
    return admission_ && !plan_.holds() ? admission_->successions() : std::span<const Succession>();
  }

  void set_timers(const auto& stages, const ClusterBits& clusters) {
    for (const auto& stage : stages)
      plan_.requeue.offer(stage.plugin->requeue_at(handle_, clusters), stage.name);
  }

  void await() {
    if (surroundings_.books.journal_unreadable) plan_.topics.push_back(topics::journal());
    for (const Stage<Plugin>& stage : pipeline_.all) {
      Awaited awaited;
      stage.plugin->await(handle_, awaited);
      plan_.requeue.offer(awaited.time, stage.name);
      std::ranges::move(awaited.topics, std::back_inserter(plan_.topics));
    }
  }

  // During an outage, keeps up to `most` of the `lost` clusters, whose only fault is that they
  // have just become unreachable.
  Status withhold(std::span<const Stage<Filter>> filters, ClusterBits lost, size_t most) {
    if (most == 0 || lost.empty()) return {};
    const OutageRule& outage = surroundings_.options.outage;
    const std::optional<WallTime> outage_ends = outage.ends_at(fleet_, occasion_.now);
    if (!outage_ends) return {};
    const auto of_age_at = [&](ClusterId id) { return outage.of_age_at(handle_.cluster(id)); };
    lost.keep_if([&](ClusterId id) { return of_age_at(id) > occasion_.now; });
    Handle overlooking = handle_;
    overlooking.overlooked_taint = kUnreachableTaint;
    for (const Stage<Filter>& stage : filters) {
      if (Status status = run_filter(*stage.plugin, overlooking, lost); status.fails())
        return status;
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
    plan_.bookings.clear();
    plan_.causes.clear();
    plan_.others_claims.clear();
    plan_.requeue.offer(plan_.problem.retry_at, plan_.problem.plugin);
    keep_claims();
    const ClusterBits permitted =
        plan_.failed_only_to_pick
            ? plan_.held & plan_.funnel.candidates
            : members_of(fleet_, plan_.funnel.reach.bound, plan_.held, BrokenSets::kHaveAll);
    plan_.selected = permitted;
    std::vector<Stage<Filter>> binding;
    for (const Stage<Filter>& stage : pipeline_.hard_filters()) {
      ClusterBits narrowed = plan_.selected;
      if (!(plan_.failed_only_to_pick || stage.plugin->applies_on_hold()) ||
          run_filter(*stage.plugin, handle_, narrowed).fails())
        continue;
      plan_.selected = std::move(narrowed);
      binding.push_back(stage);
    }
    set_timers(binding, plan_.selected);
    withhold(binding, permitted - plan_.selected, SIZE_MAX);
    return groups_as_they_stand(holding_, plan_.selected);
  }

  // A wait or an error may pass. Nobody is preempted for a placement that is misconfigured.
  void keep_claims() {
    plan_.claims.clear();
    if (plan_.problem.code == Status::Code::kMisconfigured) return;
    for (const Claim& claim : surroundings_.books.claims_of(placement_.meta.key)) {
      const bool overdue = claim.until <= occasion_.now;
      // If the room went back to the victims, the next plan would only preempt them again.
      const bool has_cost_victims = plan_.failed_only_to_pick && !claim.victims.empty();
      if (!overdue || plan_.problem.unfinished() || has_cost_victims) plan_.claims.push_back(claim);
      if (!overdue) plan_.requeue.offer(claim.until, "Journal");
    }
  }

  std::vector<Group> arrange() {
    std::vector<ClusterId> clusters =
        plan_.withheld.empty() ? plan_.selection.clusters : plan_.selected.ids();
    fleet_.ids().sort_by_name(clusters);
    std::vector<Pick> picks(clusters.size());
    for (size_t i = 0; i < clusters.size(); ++i) {
      picks[i].cluster = clusters[i];
      if (admission_) picks[i].reason = admission_->reason_of(clusters[i]);
    }
    if (pipeline_.sorts_by_score) sort_by_score(handle_, occasion_, plan_, picks);
    return pipeline_.grouping.split(fleet_, std::move(picks));
  }

  void fill_pages(std::vector<Group> groups) {
    const bool in_order =
        !plan_.holds() && (surroundings_.options.canonical_pages || pipeline_.sorts_by_score);
    PageNames names(fleet_, placement_.meta.key);
    plan_.pages = lay_out(std::move(groups), holding_, names,
                          in_order ? Packing::kInOrder : Packing::kStable);
    for (const std::string& name : names.passed_over()) {
      if (!holding_.contested().contains(name)) plan_.clashes.push_back(name);
    }
    if (successions().empty() || occasion_.explain) return;
    if (plan_.pages.size() == 1 && holding_.pages().size() == 1 &&
        holding_.pages().contains(plan_.pages[0].name))
      return;

    plan_.pages = swap_in_place(holding_, plan_.pages, successions());
    plan_.provisional = true;
    plan_.selected = {};
    for (const PagePlan& page : plan_.pages) {
      for (const Pick& pick : page.picks) plan_.selected.insert(pick.cluster);
    }
  }

  const Surroundings& surroundings_;
  const Fleet& fleet_;
  const Placement& placement_;
  const Holding& holding_;
  const Pipeline& pipeline_;
  const Profile& profile_;
  Occasion& occasion_;
  Plan& plan_;
  const Handle handle_;
  std::optional<Admission> admission_;
};

}  // namespace

Plan run_cycle(const Surroundings& surroundings, const Placement& placement,
               std::shared_ptr<const Pipeline> pipeline, Occasion occasion) {
  Plan plan{.pipeline = std::move(pipeline)};
  if (occasion.probe != nullptr) occasion.probe->cycle_starts();
  Cycle(surroundings, placement, occasion, plan).run();
  if (occasion.probe != nullptr) occasion.probe->cycle_ended();
  return plan;
}

}  // namespace berth
