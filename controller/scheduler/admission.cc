#include "controller/scheduler/admission.h"

#include "base/text.h"

namespace berth {
namespace {

// Longer than a dead leader's Lease, and short enough that room is not kept for nothing.
constexpr Duration kClaimLifetime = std::chrono::minutes{5};
// A large placement gets its claims in turns, and leaves the journal room for others'.
constexpr size_t kMostNewClaims = 500;

std::string why_promised(const Claim& claim) {
  if (claim.is_move())
    return fmt::format("moved from {} by {}: {}", claim.replaces, claim.strategy, claim.reason);
  if (claim.victims.empty()) return "it was picked, and the journal has recorded it";
  return fmt::format("room was made by preempting {}", count_of(claim.victims.size(), "decision"));
}

}  // namespace

Status Admission::run(Ranker& ranker) {
  Status status = seating_.run(ranker);
  if (status.ok()) status = reserve();
  if (status.ok()) status = permit();
  if (status.declines()) {
    unreserve();
    plan_.selection.shortfall = std::move(status.message);
    plan_.others_claims.clear();
    seating_.drop_fresh();
    status = reserve();
  }
  if (status.ok()) status = sort_seats();
  if (status.ok()) status = pre_bind();
  if (status.ok()) {
    plan_.claims = std::move(claims_);
    return {};
  }
  unreserve();
  plan_.others_claims.clear();
  plan_.bookings.clear();
  plan_.causes.clear();
  plan_.pending.clear();
  successions_.clear();
  return status;
}

Status Admission::reserve() {
  plan_.reservation = {};
  return call_each(pipeline_.reservers, [&](Reserver& plugin) {
    ++reserved_;
    Status status = plugin.reserve(handle_, seating_.draft());
    if (status.code == Status::Code::kWarning && plan_.reservation.empty())
      plan_.reservation = status.message;
    return status;
  });
}

void Admission::unreserve() {
  while (reserved_ > 0)
    pipeline_.reservers[--reserved_].plugin->unreserve(handle_, seating_.draft());
}

Status Admission::permit() {
  const Draft& draft = seating_.draft();
  const bool has_new_picks = std::ranges::any_of(
      draft.seats, [](const Draft::Seat& seat) { return seat.before == nullptr; });
  if (occasion_.on_behalf || occasion_.move != nullptr || (!has_new_picks && !draft.seats.empty()))
    return {};
  Trial trial(surroundings_.books.ledger);
  return call_each(pipeline_.permits, [&](Permit& plugin) {
    return plugin.permit(handle_, draft,
                         [&](const Key& other) { return place_also(other, trial); });
  });
}

Status Admission::place_also(const Key& other, Trial& trial) {
  const std::optional<Peer> peer = surroundings_.books.peer(other);
  if (!peer || peer->placement.left_alone())
    return Status::unschedulable("is not scheduled by Berth");
  if (!peer->terms.profile->sticky && peer->terms.sound)
    return Status::unschedulable("has a profile that is not Sticky");
  if (trial.empty()) {
    std::vector<Booking> own;
    for (const Draft::Seat& seat : seating_.draft().seats) own.push_back({seat.cluster, seat.note});
    trial.book(handle_.placement.meta.key, std::move(own));
  }
  Plan plan = surroundings_.schedule_peer(
      peer->placement, {.now = handle_.now, .turn = handle_.turn, .on_behalf = true});
  if (plan.problem.unfinished()) {
    // The job that it waits for will wake it, and it will then try to place the rest itself.
    plan.problem.retry_at = handle_.now + std::chrono::seconds{5};
    return plan.problem;
  }
  if (plan.holds()) return Status::unschedulable("holds, because of an error");
  std::ranges::move(plan.topics,
                    std::back_inserter(plan_.topics));  // It may lack room in the journal.
  const size_t wanted = plan.pipeline->count.value_or(1);
  if (plan.claims.size() < wanted)
    return Status::unschedulable(
        fmt::format("would get {} of its {}", plan.claims.size(), count_of(wanted, "cluster")));
  trial.book(other, bookings_of(handle_.fleet, plan.claims));
  plan_.others_claims.emplace_back(other, std::move(plan.claims));
  return {};
}

Status Admission::sort_seats() {
  const Draft& draft = seating_.draft();
  for (const auto& [cluster, note] : draft.written) {
    if (note.id && note.pool.empty() && draft.leaving.contains(cluster))
      leavers_by_id_.emplace(*note.id, cluster);
  }
  plan_.selection.clusters.clear();
  for (const Draft::Seat& seat : draft.seats) {
    const Claim* claim = seating_.claim(seat.cluster);
    if (is_ready(seat)) {
      seat_in_pages(seat);
    } else if (!seat.fresh) {
      plan_.selection.clusters.push_back(seat.cluster);
    } else if (claim != nullptr && claim->is_move()) {
      plan_.selection.clusters.push_back(*handle_.fleet.ids().find(claim->replaces));
    }
  }
  if (!room_for_claims_) return {};
  if (surroundings_.books.journal_unreadable)
    return Status::error("the journal cannot be read; the controller's log says why");
  size_t together = new_claims_;
  for (const auto& [other, claims] : plan_.others_claims) together += claims.size();
  if (!plan_.others_claims.empty() && together > *room_for_claims_) {
    plan_.others_claims.clear();
    std::erase_if(claims_, [](const Claim& claim) { return claim.revision == 0; });
    plan_.topics.push_back(topics::journal());
    plan_.pending = "the journal has no room for the whole gang";
  }
  return {};
}

// Makes or keeps the claim that the seat needs. True if the pages may have the seat now.
bool Admission::is_ready(const Draft::Seat& seat) {
  const Claim* known = seating_.claim(seat.cluster);
  const bool together = occasion_.on_behalf || !plan_.others_claims.empty();
  const bool picks_need_claims = together || !pipeline_.binders.empty();
  if (known == nullptr && !seat.journal_first && (!seat.fresh || !picks_need_claims)) return true;

  Claim claim = known != nullptr ? *known : Claim();
  Note note = seat.note;
  note.since.reset();
  note.others.clear();  // They may be a tenant's own words, of any length.
  if (claim.revision == 0 || claim.note != note) {
    if (!room_for_claims_) room_for_claims_ = surroundings_.books.journal.room_for_claims();
    if (++new_claims_ > std::min(*room_for_claims_, together ? SIZE_MAX : kMostNewClaims)) {
      if (plan_.topics.empty() || plan_.topics.back() != topics::journal())
        plan_.topics.push_back(topics::journal());
      if (plan_.pending.empty()) plan_.pending = "waiting for room in the journal";
      return false;
    }
    claim.cluster = handle_.cluster(seat.cluster).name();
    claim.note = std::move(note);
    claim.until = std::chrono::ceil<std::chrono::seconds>(handle_.now) + kClaimLifetime;
    claim.revision = 0;
  }
  const bool stored = surroundings_.books.is_stored(claim.revision);
  const bool has_room = plan_.funnel.feasible().contains(seat.cluster);
  if (!has_room) {
    plan_.pending = fmt::format(
        "waiting for {} to leave {}",
        claim.victims.empty() ? "others"
                              : count_of(claim.victims.size(), "decision") + " of lower priority",
        claim.cluster);
  } else if (!stored && plan_.pending.empty()) {
    plan_.pending = "waiting for the journal to be written";
  }
  if (claim.until > handle_.now) plan_.requeue.offer(claim.until, "Journal");
  claims_.push_back(std::move(claim));
  return stored && has_room;
}

void Admission::seat_in_pages(const Draft::Seat& seat) {
  plan_.selection.clusters.push_back(seat.cluster);
  const Claim* claim = seating_.claim(seat.cluster);
  // The next plan finds the claim carried out, and ends it.
  plan_.provisional |= claim != nullptr;
  if (!seat.fresh && *seating_.written(seat.cluster) == seat.note) return;
  notes_.emplace(seat.cluster, &seat.note);
  plan_.bookings.push_back({seat.cluster, seat.note});
  if (!seat.fresh) return;
  if (claim != nullptr) plan_.causes[seat.cluster] = why_promised(*claim);
  trace_succession(seat);
}

void Admission::trace_succession(const Draft::Seat& seat) {
  const Claim* claim = seating_.claim(seat.cluster);
  if (claim != nullptr && claim->is_move()) {
    const ClusterId from = *handle_.fleet.ids().find(claim->replaces);
    plan_.causes[from] =
        fmt::format("moved to {} by {}: {}", claim->cluster, claim->strategy, claim->reason);
    successions_.push_back({from, seat.cluster});
  } else if (const ClusterId* leaver = seat.note.id && seat.note.pool.empty()
                                           ? find_value(leavers_by_id_, *seat.note.id)
                                           : nullptr) {
    successions_.push_back({*leaver, seat.cluster});
  }
}

Status Admission::pre_bind() {
  if (!occasion_.commits || pipeline_.binders.empty()) return {};
  std::vector<Booking> fresh = plan_.bookings;
  std::erase_if(fresh,
                [&](const Booking& booking) { return plan_.held.contains(booking.cluster); });
  if (fresh.empty()) return {};
  for (const Stage<Binder>& stage : pipeline_.binders) {
    Status status = stage.plugin->pre_bind(handle_, fresh);
    status.plugin = stage.name;
    if (!status.ok()) return status;
    if (status.code == Status::Code::kWarning) plan_.ranking.warning = std::move(status);
  }
  return {};
}

const std::string& Admission::reason_of(ClusterId id) {
  static const std::string nothing;
  const Note* const* changed = find_value(notes_, id);
  const Note* note = changed != nullptr ? *changed : seating_.written(id);
  if (!note->since) return nothing;
  if (last_reason_.first == nullptr || *last_reason_.first != *note)
    last_reason_ = {note, note->text()};
  return last_reason_.second;
}

}  // namespace berth
