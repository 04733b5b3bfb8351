#include "controller/scheduler/seating.h"

#include "controller/scheduler/conditions.h"
#include "controller/scheduler/nomination.h"

namespace berth {

Seating::Seating(const Books& books, const Handle& handle, const Occasion& occasion, Plan& plan)
    : books_(books),
      handle_(handle),
      occasion_(occasion),
      pipeline_(*plan.pipeline),
      plan_(plan),
      wanted_(pipeline_.count.value_or(SIZE_MAX)),
      written_(bookings_in(handle.fleet.decisions().holding(handle.placement.meta.key))) {
  notes_.reserve(written_.size());
  for (const Booking& booking : written_) notes_.emplace(booking.cluster, &booking.note);
  draft_.written = written_;
}

const Note* Seating::written(ClusterId id) const {
  const Note* const* note = find_value(notes_, id);
  return note == nullptr ? nullptr : *note;
}

void Seating::add_seat(ClusterId id) {
  Draft::Seat& seat = draft_.seats.emplace_back(Draft::Seat{.cluster = id, .before = written(id)});
  seat.fresh = seat.before == nullptr;
  if (!seat.fresh) {
    seat.note.since = seat.before->since;
    seat.note.others = seat.before->others;
  }
  if (!seat.note.since) seat.note.since = std::chrono::floor<std::chrono::seconds>(handle_.now);
  if (const Claim* promise = claim(id); promise != nullptr && promise->revision != 0)
    seat.before = &promise->note;
}

std::vector<ClusterId> Seating::seated() const {
  std::vector<ClusterId> clusters(draft_.seats.size());
  std::ranges::transform(draft_.seats, clusters.begin(), &Draft::Seat::cluster);
  return clusters;
}

void Seating::close_draft() {
  draft_.leaving = ClusterBits::with_room_for(handle_.fleet.ids().limit());
  for (const Booking& booking : written_) draft_.leaving.insert(booking.cluster);
  for (const Draft::Seat& seat : draft_.seats) draft_.leaving.erase(seat.cluster);
}

void Seating::drop_fresh() {
  std::vector<ClusterId> kept = replaced_.ids();
  for (const ClusterId id : kept) replaced_.erase(id);
  for (const Draft::Seat& seat : std::exchange(draft_.seats, {})) {
    if (!seat.fresh) kept.push_back(seat.cluster);
  }
  absl::erase_if(claims_, [&](const auto& entry) { return written(entry.first) == nullptr; });
  handle_.fleet.ids().sort_by_name(kept);
  for (const ClusterId id : kept) add_seat(id);
  close_draft();
}

Status Seating::run(Ranker& ranker) {
  if (Status status = keep_held(ranker); !status.ok()) return status;
  for (const Claim& claim : books_.claims_of(handle_.placement.meta.key)) honour(claim);
  close_draft();
  const Reserver::Allowance allowed = allowance();
  allowed_ = allowed.most;
  if (allowed.most < draft_.seats.size()) drop_fresh();

  const size_t most = std::min(wanted_, allowed.most);
  const size_t vacancies = most - std::min(most, draft_.seats.size());
  // Over its allowance, a placement could give a cluster up and not get the next.
  const bool continuous = !pipeline_.terms.profile->sticky && allowed.most >= draft_.seats.size();
  Status status = continuous ? select_continuously(ranker, most) : fill(ranker, vacancies);
  const bool left_some =
      !(plan_.funnel.feasible() - plan_.held).empty() || !plan_.funnel.full.empty();
  if (allowed.most < wanted_ && draft_.seats.size() >= allowed.most && left_some)
    plan_.selection.shortfall = allowed.why;
  close_draft();
  return status;
}

Status Seating::keep_held(Ranker& ranker) {
  std::vector<ClusterId> kept = (plan_.held & plan_.funnel.feasible()).ids();
  // In a move's trial the ranker has only the destinations, and a full placement gets none.
  if (kept.size() > wanted_ && occasion_.move == nullptr) {
    if (Status status = ranker.sort_by_merit(kept); !status.ok()) return status;
    // The highest shard numbers go first, so that those that are left have no gap.
    std::ranges::stable_sort(kept, {}, [&](ClusterId id) {
      return written(id)->pool.empty() ? written(id)->id.value_or(INT64_MAX) : INT64_MAX;
    });
    kept.resize(wanted_);
  }
  handle_.fleet.ids().sort_by_name(kept);
  draft_.seats.reserve(kept.size());
  for (const ClusterId id : kept) add_seat(id);
  return {};
}

// A claim that is not honoured ends: it has been carried out, or no longer fits. Only a wait and a
// move run out, since the rest of a gang may have started however long ago.
void Seating::honour(const Claim& claim) {
  const std::optional<ClusterId> id = handle_.fleet.ids().find(claim.cluster);
  const bool overdue = handle_.now >= claim.until;
  if (!id || (overdue && claim.is_move()) || claims_.contains(*id) ||
      !pipeline_.terms.profile->sticky)
    return;
  const auto seat_of = [&](ClusterId cluster) {
    return std::ranges::find(draft_.seats, cluster, &Draft::Seat::cluster);
  };
  if (const Note* note = written(*id)) {
    // A held decision's claim is for an ID that it is still to be given.
    const auto seat =
        note->id == claim.note.id || claim.is_move() ? draft_.seats.end() : seat_of(*id);
    if (seat != draft_.seats.end()) seat->before = &claims_.emplace(*id, claim).first->second.note;
    return;
  }
  if (!plan_.funnel.feasible().contains(*id) && (overdue || !room_is_coming(*id))) return;
  if (claim.is_move()) {
    const std::optional<ClusterId> from = handle_.fleet.ids().find(claim.replaces);
    const auto seat = from ? seat_of(*from) : draft_.seats.end();
    if (seat == draft_.seats.end() || seat->fresh || claims_.contains(*from)) return;
    draft_.seats.erase(seat);
    replaced_.insert(*from);
  }
  if (draft_.seats.size() >= wanted_) return;
  claims_.emplace(*id, claim);
  add_seat(*id);
}

bool Seating::room_is_coming(ClusterId id) const {
  return plan_.funnel.full.contains(id) &&
         std::ranges::any_of(books_.ledger.tenants(id), [&](const Ledger::Account* tenant) {
           return books_.departure(tenant->placement, handle_.cluster(id).name()) != nullptr;
         });
}

Reserver::Allowance Seating::allowance() {
  Reserver::Allowance least;
  for (const Stage<Reserver>& stage : pipeline_.reservers) {
    if (Reserver::Allowance own = stage.plugin->allowance(handle_, draft_); own.most < least.most)
      least = std::move(own);
  }
  return least;
}

Status Seating::select_continuously(Ranker& ranker, size_t most) {
  if (Status status =
          ranker.select(most, pipeline_.picker && was_edited(handle_.placement), plan_.selection);
      !status.ok())
    return status;
  draft_.seats.clear();
  handle_.fleet.ids().sort_by_name(plan_.selection.clusters);
  std::ranges::stable_partition(plan_.selection.clusters,
                                [&](ClusterId id) { return plan_.held.contains(id); });
  for (const ClusterId id : plan_.selection.clusters) add_seat(id);
  return {};
}

Status Seating::fill(Ranker& ranker, size_t vacancies) {
  if (occasion_.move != nullptr) vacancies = std::min<size_t>(vacancies, 1);
  const size_t fixed = draft_.seats.size();
  plan_.selection.clusters = seated();
  ClusterBits taken = plan_.held;
  for (const ClusterId id : plan_.selection.clusters) taken.insert(id);
  if (Status status = ranker.fill(vacancies, taken, plan_.selection); !status.ok()) return status;

  std::vector<ClusterId> picks(plan_.selection.clusters.begin() + static_cast<ptrdiff_t>(fixed),
                               plan_.selection.clusters.end());
  if (const MoveTrial* move = occasion_.move; move != nullptr && !picks.empty()) {
    claims_[picks[0]] = {.replaces = handle_.cluster(move->from).name(),
                         .strategy = move->strategy,
                         .reason = move->reason};
  } else if (move == nullptr && picks.size() < vacancies && !plan_.funnel.full.empty()) {
    std::vector<Nomination> nominations;
    Status status = nominate(pipeline_, handle_, plan_.funnel.full - taken,
                             plan_.selection.clusters, vacancies - picks.size(), nominations);
    if (status.fails()) return status;
    if (status.declines()) plan_.selection.shortfall = status.message;
    for (Nomination& nomination : nominations) {
      picks.push_back(nomination.cluster);
      claims_[nomination.cluster] = {.victims = std::move(nomination.victims)};
    }
  }
  handle_.fleet.ids().sort_by_name(picks);
  draft_.seats.reserve(fixed + picks.size());
  for (const ClusterId id : picks) add_seat(id);
  return {};
}

}  // namespace berth
