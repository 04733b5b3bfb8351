#include "controller/scheduler/memo.h"

#include "controller/scheduler/conditions.h"

namespace berth {

Memo::Memo(const Plan& plan)
    : pipeline_(plan.pipeline),
      reach_(plan.funnel.reach),
      floor_(plan.selection.floor),
      requeue_at_(plan.requeue.at),
      sensitive_(plan.holds() || !plan.pending.empty() ||
                 plan.status.condition(kSatisfiedCondition)->status != "True"),
      closed_(plan.is_content() && !pipeline_->picker && !pipeline_->sorts_by_score),
      topics_(plan.topics) {
  // The floor was taken before this plan's own changes moved any score.
  if (plan.selected != plan.held && pipeline_->has_prioritizer(Prioritizer::Role::kRetains))
    floor_.reset();
  if (!floor_ && !closed_) feasible_ = plan.funnel.feasible();
  if (closed_) return;
  first_filter_inputs_.push_back(identity_input());
  reach_.add_inputs(first_filter_inputs_);
  if (!pipeline_->filters.empty()) pipeline_->filters[0].plugin->add_inputs(first_filter_inputs_);
}

bool Memo::feeds_first_filter(std::span<const Input> changed) const {
  return std::ranges::any_of(first_filter_inputs_, [&](const Input& read) {
    return std::ranges::any_of(changed, [&](const Input& input) {
      return input.starts_with(read) || read.starts_with(input);
    });
  });
}

std::vector<Input> Memo::inputs() const {
  // Every placement hears of a cluster that comes or goes.
  std::vector<Input> inputs = topics_;
  inputs.push_back(identity_input());
  reach_.add_inputs(inputs);
  for (const Stage<Plugin>& stage : pipeline_->all) stage.plugin->add_inputs(inputs);
  pipeline_->grouping.add_inputs(inputs);
  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
  return inputs;
}

bool Memo::may_be_outdated_by(const ClusterBits& clusters, std::span<const Input> changed,
                              const Fleet& fleet, const Placement& placement, WallTime now,
                              Turn& turn) const {
  if (sensitive_ || !(clusters & feasible_).empty()) return true;
  if (closed_) return false;

  const ClusterBits not_held;
  const Handle handle{fleet, placement, not_held, now, turn};
  ClusterBits fitting = members_of(fleet, reach_.eligible, clusters);
  // The first filter is the dearest. If nothing that it reads has changed, the second's "no" is
  // enough: so it is for each cluster of a region that is lost.
  if (!fitting.empty() && pipeline_->filters.size() > 1 && !feeds_first_filter(changed)) {
    ClusterBits left = fitting;
    if (run_filter(*pipeline_->filters[1].plugin, handle, left).ok() && left.empty()) return false;
  }
  for (const Stage<Filter>& stage : pipeline_->filters) {
    if (fitting.empty()) return false;
    if (run_filter(*stage.plugin, handle, fitting).fails()) return true;
  }
  if (fitting.empty()) return false;
  if (!floor_) return true;

  Ranking ranking;
  if (!Ranker(*pipeline_, handle, fitting, nullptr, ranking).score_merits().ok() ||
      std::ranges::max(ranking.totals) >= *floor_)
    return true;
  return std::ranges::any_of(pipeline_->all, [&](const Stage<Plugin>& stage) {
    return stage.plugin->requeue_at(handle, fitting) < requeue_at_;
  });
}

}  // namespace berth
