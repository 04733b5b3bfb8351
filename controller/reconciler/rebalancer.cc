#include "controller/reconciler/rebalancer.h"

namespace berth {

void Rebalancer::restart(SteadyTime now) {
  const Configuration& configuration = scheduler_.configurator().configuration();
  pass_.reset();
  due_ = configuration.has_plugin_for(kStrategyPoints) ? now + configuration.moves.interval
                                                       : SteadyTime::max();
}

bool Rebalancer::step(const Occasion& occasion, SteadyTime now, std::vector<Report>& reports) {
  constexpr Duration kMoment = std::chrono::milliseconds{250};
  if (now < due_) return false;
  const bool dry_run = scheduler_.configurator().configuration().moves.dry_run;
  if (!pass_)
    pass_.emplace(scheduler_, Pass::Options{.dry_run = dry_run, .is_busy = is_busy_}, occasion.now);
  const Pass::State state = pass_->step(occasion);
  // A real move is reported once it is written.
  for (Move& move : pass_->take_moves()) {
    if (dry_run)
      reports.emplace_back(
          Moved{scheduler_.fleet().placements().at(move.placement), std::move(move), true});
  }
  if (state == Pass::State::kWaiting) due_ = now + kMoment;
  if (state == Pass::State::kDone) {
    reports.emplace_back(PassEnded{pass_->counts(), pass_->pause()});
    restart(now);
  }
  return true;
}

}  // namespace berth
