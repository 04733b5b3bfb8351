#include "controller/mover/pass.h"

#include "base/text.h"
#include "controller/scheduler/trial.h"

namespace berth {
namespace {

// In units of some 5 us: a look at one placement is 1, and a pass over the fleet 10.
constexpr size_t kWorkPerStep = 40;
constexpr size_t kWorkPerScan = 10;
constexpr int kMostWaits = 20;

bool looks_unavailable(const Cluster& cluster) {
  return cluster.condition(kAvailableCondition)["status"].text("True") != "True" ||
         std::ranges::any_of(cluster.taints, [](const Taint& taint) {
           return taint.type.key == kUnreachableTaint || taint.type.key == kUnavailableTaint;
         });
}

}  // namespace

Pass::Pass(Scheduler& scheduler, Options options, WallTime now)
    : scheduler_(scheduler),
      options_(std::move(options)),
      policy_(scheduler.configurator().configuration().moves),
      budget_(scheduler.books().journal, policy_, now) {}

Pass::State Pass::step(const Occasion& occasion) {
  scheduler_.bookkeeper().refresh(occasion.now);
  // What kept the controller from the pass may have been an outage.
  constexpr Duration kInterruption = std::chrono::milliseconds{50};
  if (occasion.now - kInterruption > std::exchange(last_step_, occasion.now) &&
      !std::exchange(counting_, true)) {
    clusters_counted_ = unavailable_ = 0;
    pause_.clear();
  }
  if (counting_) {
    counting_ = !count_clusters();
    return State::kWorking;
  }
  if (listing_) {
    listing_ = !list_placements();
    return State::kWorking;
  }
  for (size_t work = 0; work < kWorkPerStep && !calls_.empty(); calls_.pop_front())
    work += call_on(calls_.front(), occasion);
  if (!calls_.empty()) return State::kWorking;
  if (!put_off_.empty() && ++waits_ <= kMostWaits) {
    calls_.swap(put_off_);
    return State::kWaiting;
  }
  scheduler_.bookkeeper().set_marks(std::move(marks_));
  return State::kDone;
}

// True once all are counted.
bool Pass::count_clusters() {
  constexpr ClusterId kPerStep = 512;
  const Fleet& fleet = scheduler_.fleet();
  if (clusters_counted_ >= fleet.ids().limit()) return true;
  for (const ClusterId end = clusters_counted_ + kPerStep; clusters_counted_ < end;
       ++clusters_counted_) {
    if (fleet.clusters().live().contains(clusters_counted_) &&
        looks_unavailable(*fleet.clusters().get(clusters_counted_)))
      ++unavailable_;
  }
  const size_t all = fleet.clusters().live().count();
  if (unavailable_ > 0 && 100 * static_cast<double>(unavailable_) >=
                              policy_.pause_when_unavailable_percent * static_cast<double>(all))
    pause_ = fmt::format("{} of {} look unavailable", unavailable_, count_of(all, "cluster"));
  return false;
}

// True once all are listed.
bool Pass::list_placements() {
  constexpr size_t kPerStep = 256;
  const auto& placements = scheduler_.fleet().placements();
  auto entry = placements.lower_bound(next_to_list_);
  for (size_t listed = 0; listed < kPerStep && entry != placements.end(); ++listed, ++entry) {
    const std::shared_ptr<const Pipeline> pipeline = scheduler_.pipeline_of(entry->second);
    for (const Point point : {kDeschedulePoint, kBalancePoint}) {
      if (std::ranges::find(pipeline->strategies, point, &Pipeline::StrategyStage::point) !=
          pipeline->strategies.end())
        listed_[{point, pipeline->terms.priority.value}].push_back(entry->first);
    }
  }
  if (entry != placements.end()) {
    next_to_list_ = entry->first;
    return false;
  }
  for (auto& [order, keys] : std::exchange(listed_, {})) {
    for (Key& key : keys) calls_.push_back({std::move(key), order.first});
  }
  return true;
}

// Returns the work that it took.
size_t Pass::call_on(const Call& call, const Occasion& occasion) {
  const std::optional<Peer> peer = scheduler_.books().peer(call.placement);
  if (!peer || peer->placement.left_alone() || (peer->holds && !options_.explain)) return 1;
  const Ptr<Placement>& placement = scheduler_.fleet().placements().at(call.placement);
  if (!options_.explain && !protection_of(*scheduler_.pipeline_of(placement), SIZE_MAX).empty())
    return 1;
  if (!moving_.contains(call.placement) && options_.is_busy(call.placement)) {
    put_off_.push_back(call);
    return 1;
  }

  Visit visit(scheduler_, placement, occasion,
              [&](const std::string& what) { return first_seen(what, occasion.now); });
  const std::vector<Visit::Proposed> proposals = visit.proposals(call.point);
  ClusterBits moved;
  for (const Visit::Proposed& proposal : proposals) {
    if (moved.contains(proposal.from) ||
        scheduler_.books().departure(call.placement,
                                     scheduler_.fleet().ids().name(proposal.from)) != nullptr)
      continue;
    Move move = consider(visit, proposal, occasion);
    if (visit.waits()) break;
    ++counts_[static_cast<size_t>(move.obstacle)];
    if (move.obstacle == Obstacle::kNone) moved.insert(proposal.from);
    if (move.obstacle != Obstacle::kNone && !options_.explain) continue;
    move.placement = call.placement;
    move.from = scheduler_.fleet().ids().name(proposal.from);
    move.strategy = proposal.strategy;
    move.reason = proposal.reason;
    moves_.push_back(std::move(move));
  }
  if (visit.waits()) put_off_.push_back(call);
  return 1 + proposals.size() / 8 + kWorkPerScan * (visit.scans() + std::exchange(extra_scans_, 0));
}

bool Pass::is_unsettled(const Key& placement) const {
  return moving_.contains(placement) || !scheduler_.books().claims_of(placement).empty() ||
         scheduler_.books().departures.contains(placement);
}

std::pair<Obstacle, std::string> Pass::obstacle_to(const Visit& visit,
                                                   const Visit::Proposed& proposal) const {
  if (std::string why = visit.protection(proposal.from); !why.empty())
    return {Obstacle::kProtected, std::move(why)};
  if (options_.explain && scheduler_.books().peer(visit.key())->holds)
    return {Obstacle::kProtected, "the placement holds, because of an error"};
  if (!pause_.empty()) return {Obstacle::kPaused, pause_};
  const std::string_view limit =
      budget_.exceeded_by(visit.key(), scheduler_.fleet().ids().name(proposal.from));
  if (!limit.empty())
    return {
        Obstacle::kBudget,
        options_.explain ? fmt::format("moves.limits.{} is used up for this window", limit) : ""};
  if (is_unsettled(visit.key()))
    return {Obstacle::kUnderWay, "another change of the placement's comes first"};
  return {};
}

Move Pass::consider(Visit& visit, const Visit::Proposed& proposal, const Occasion& occasion) {
  if (auto [obstacle, detail] = obstacle_to(visit, proposal); obstacle != Obstacle::kNone)
    return {.obstacle = obstacle, .detail = std::move(detail)};
  if (proposal.empties_cluster && !can_be_emptied(proposal.from, occasion))
    return {.obstacle = Obstacle::kNoRoom,
            .detail = "not all that the cluster holds can go elsewhere"};
  const Plan plan = visit.find_destination(proposal, budget_);
  if (visit.waits() || plan.claims.empty()) {
    const std::string& cause = plan.holds()           ? plan.problem.message
                               : plan.pending.empty() ? plan.selection.shortfall
                                                      : plan.pending;
    return {
        .obstacle = Obstacle::kNoRoom,
        .detail = cause.empty()
                      ? "no other cluster fits, is past its cooldown and satisfies the strategies"
                      : cause};
  }
  budget_.spend(visit.key(), plan.claims[0].replaces);
  moving_.insert(visit.key());
  if (!options_.dry_run) scheduler_.promise(visit.key(), plan, occasion.now);
  return {.to = plan.claims[0].cluster};
}

// Budgets aside: it may take several windows.
bool Pass::can_be_emptied(ClusterId id, const Occasion& occasion) {
  if (const bool* known = find_value(emptiable_, id)) return *known;
  bool& emptiable = emptiable_[id];
  const Fleet& fleet = scheduler_.fleet();
  Books& books = scheduler_.bookkeeper().books();
  std::vector<Key> tenants;
  size_t written = 0;
  for (const Ledger::Account* tenant : books.ledger.tenants(id)) {
    written += fleet.decisions().holding(tenant->placement).holds(id) ? 1 : 0;
    if (books.departure(tenant->placement, fleet.ids().name(id)) == nullptr)
      tenants.push_back(tenant->placement);
  }
  // Placements of the default profile are in no ledger, and never move.
  if (written < fleet.decisions().loads()[id]) return false;

  std::ranges::sort(tenants);
  Trial trial(books.ledger);
  for (const Key& key : tenants) {
    const std::optional<Peer> peer = books.peer(key);
    if (!peer || peer->holds || is_unsettled(key) || options_.is_busy(key)) return false;
    Visit visit(scheduler_, fleet.placements().at(key), occasion,
                [&](const std::string& what) { return first_seen(what, occasion.now); });
    if (!visit.protection(id).empty()) return false;
    const std::vector<Visit::Proposed> proposals = visit.proposals(kStrategyPoints);
    const auto own = std::ranges::find_if(
        proposals, [id](const Proposal& p) { return p.from == id && p.empties_cluster; });
    if (own == proposals.end()) return false;
    const Plan plan = visit.find_destination(*own, budget_);
    extra_scans_ += visit.scans();
    if (plan.claims.empty()) return false;
    trial.book(key, bookings_of(fleet, plan.claims));
  }
  return emptiable = true;
}

WallTime Pass::first_seen(const std::string& observation, WallTime now) {
  constexpr size_t kMostMarks = 1500;
  if (const WallTime* seen = find_value(marks_, observation)) return *seen;
  const auto& earlier = scheduler_.books().journal.marks;
  const WallTime* old = find_value(earlier, observation);
  // Those that have waited longest keep their places.
  if (old == nullptr && earlier.size() + new_marks_ >= kMostMarks) return now;
  new_marks_ += old == nullptr ? 1 : 0;
  return marks_[observation] =
             old != nullptr ? *old : std::chrono::floor<std::chrono::seconds>(now);
}

std::vector<Move> preview_moves(Scheduler& scheduler, WallTime now) {
  Pass pass(scheduler, {.explain = true}, now);
  while (pass.step({now}) != Pass::State::kDone) {
  }
  return pass.take_moves();
}

}  // namespace berth
