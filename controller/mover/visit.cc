#include "controller/mover/visit.h"

namespace berth {

std::string protection_of(const Pipeline& pipeline, size_t held) {
  if (!pipeline.count) return "the placement selects every cluster that fits";
  const size_t fewest = pipeline.terms.configuration->moves.min_clusters;
  return held < fewest
             ? fmt::format("the placement has fewer clusters than minClusters ({})", fewest)
             : "";
}

Visit::Visit(Scheduler& scheduler, Ptr<Placement> placement, const Occasion& occasion,
             FirstSeen first_seen)
    : scheduler_(scheduler),
      placement_(std::move(placement)),
      pipeline_(scheduler.pipeline_of(placement_)),
      occasion_(occasion),
      held_(scheduler.fleet().decisions().holding(key()).held(scheduler.fleet().ids().limit())),
      handle_{scheduler.fleet(), *placement_, held_, occasion.now, occasion_.turn},
      decisions_(scheduler.books().ledger.account(key()).sources[Ledger::kWritten]),
      survey_{handle_,
              {},
              [this]() -> const ClusterBits& { return feasible(); },
              std::move(first_seen)} {
  const Fleet& fleet = scheduler.fleet();
  std::erase_if(decisions_, [&](const Booking& decision) {
    return !fleet.clusters().live().contains(decision.cluster);
  });
  std::ranges::sort(decisions_, {}, [&](const Booking& decision) -> const std::string& {
    return fleet.ids().name(decision.cluster);
  });
  decisions_.erase(std::ranges::unique(decisions_, {}, &Booking::cluster).begin(),
                   decisions_.end());
  survey_.decisions = decisions_;
}

const ClusterBits& Visit::feasible() {
  if (feasible_) return *feasible_;
  ++scans_;
  Funnel funnel = Funnel::of(*pipeline_, handle_);
  const Status status = funnel.run(pipeline_->filters, handle_, nullptr);
  waits_ |= status.unfinished();
  return feasible_.emplace(status.ok() ? funnel.feasible() : held_);
}

std::vector<Visit::Proposed> Visit::proposals(unsigned points) {
  std::vector<Proposed> all;
  std::vector<Proposal> own;
  for (const Pipeline::StrategyStage& stage : pipeline_->strategies) {
    if ((stage.point & points) == 0) continue;
    own.clear();
    stage.plugin->propose(survey_, own);
    for (Proposal& proposal : own) all.push_back({std::move(proposal), stage.name});
  }
  return all;
}

std::string Visit::protection(ClusterId from) const {
  if (std::string whole = protection_of(*pipeline_, decisions_.size()); !whole.empty())
    return whole;
  const Duration min_age = pipeline_->terms.configuration->moves.min_age;
  const auto decision = std::ranges::find(decisions_, from, &Booking::cluster);
  if (decision == decisions_.end()) return "the placement does not hold the cluster";
  const WallTime of_age = *decision->note.since + min_age;
  return min_age > Duration::zero() && occasion_.now < of_age
             ? fmt::format("the decision is younger than minAge, until {}", format_time(of_age))
             : "";
}

// Staying put competes with the destinations. Last resorts are tried only if neither will do.
ClusterBits Visit::acceptable(const Prospect& prospect, const ClusterBits& destinations) const {
  const auto survivors = [&](ClusterBits clusters) {
    clusters.set(prospect.from, prospect.eligible.contains(prospect.from));
    for (const Pipeline::StrategyStage& stage : pipeline_->strategies) {
      if (!clusters.empty()) stage.plugin->rule_out(prospect, clusters);
    }
    return clusters;
  };
  ClusterBits last_resort;
  for (const Stage<Filter>& stage : pipeline_->filters)
    stage.plugin->demote(prospect.handle, destinations, last_resort);
  ClusterBits clusters = survivors(destinations - last_resort);
  if (clusters.empty() && !last_resort.empty()) clusters = survivors(destinations & last_resort);
  clusters.erase(prospect.from);
  return clusters;
}

Plan Visit::find_destination(const Proposed& proposal, const Budget& budget) {
  // In a full fleet every decision may be proposed, so a hopeless search must cost next to nothing.
  ClusterBits useful = has_nowhere_to_go_ ? ClusterBits() : scheduler_.fleet().clusters().live();
  if (proposal.narrow && !has_nowhere_to_go_) proposal.narrow(useful);
  if (useful.empty()) return {.pipeline = pipeline_};

  const auto destinations = [&](const Handle& without, const ClusterBits& eligible) {
    has_nowhere_to_go_ = (eligible - held_).empty();
    ClusterBits clusters = useful & eligible;
    clusters.erase(proposal.from);
    if (pipeline_->picker && !clusters.empty())
      clusters &= pipeline_->picker->plugin->allowed(without, eligible);
    for (const std::string& name : budget.cooling(key())) {
      if (const std::optional<ClusterId> id = without.fleet.ids().find(name)) clusters.erase(*id);
    }
    return clusters.empty() ? clusters : acceptable({without, proposal.from, eligible}, clusters);
  };
  const MoveTrial trial{proposal.from, std::string(proposal.strategy), proposal.reason,
                        destinations};
  ++scans_;
  Plan plan = scheduler_.schedule(placement_,
                                  {.now = occasion_.now, .turn = occasion_.turn, .move = &trial});
  waits_ |= plan.problem.unfinished();
  // Anything else that the plan wants is for the placement's own turn.
  std::erase_if(plan.claims, [](const Claim& claim) { return !claim.is_move(); });
  return plan;
}

}  // namespace berth
