#include "controller/inspect/comparison.h"

#include "controller/inspect/bookings.h"
#include "controller/inspect/listing.h"

namespace berth {
namespace {

struct Listed {
  std::string_view group;  // Its index.
  std::string_view reason;
};

absl::btree_map<std::string_view, Listed> listed_by_cluster(std::span<const Ptr<Page>> pages) {
  absl::btree_map<std::string_view, Listed> listed;
  for (const Ptr<Page>& page : pages) {
    if (!page->decisions) continue;
    const std::string_view index = page->label(kGroupIndexLabel).text("0");
    for (const Decision& decision : *page->decisions)
      listed.emplace(decision.cluster, Listed{index, decision.reason});
  }
  return listed;
}

void compare_bookings(std::string_view cluster, const Listed& before, const Listed& after,
                      api::Forecast::Placement& out) {
  if (before.reason == after.reason) return;
  const Note was = Note::parse(before.reason);
  const Note is = Note::parse(after.reason);
  if (std::tie(was.id, was.pool, was.booked) == std::tie(is.id, is.pool, is.booked)) return;
  api::Forecast::Rebooking& rebooking = *out.add_rebooked();
  rebooking.set_cluster(std::string(cluster));
  *rebooking.mutable_before() = to_message(was);
  *rebooking.mutable_after() = to_message(is);
}

api::PlacementState state_with(const Placement& placement, size_t clusters) {
  api::PlacementState state = state_of(placement, placement.status);
  state.set_selected(static_cast<int32_t>(clusters));
  return state;
}

}  // namespace

Comparison::Comparison(const Fleet& before) : before_(standings(before)) {}

std::map<Key, Comparison::Standing> Comparison::standings(const Fleet& fleet) {
  std::map<Key, Standing> all;
  for (const auto& [key, placement] : fleet.placements())
    all.emplace_hint(all.end(), key, Standing{placement, pages_in_order(fleet, key)});
  return all;
}

void Comparison::note(std::vector<DecisionChange> changes, bool delayed) {
  for (DecisionChange& change : changes) {
    StringMap<Cause>& causes = causes_[change.placement];
    for (auto* entries : {&change.added, &change.removed}) {
      for (DecisionChange::Entry& entry : *entries)
        causes[std::move(entry.cluster)] = {std::move(entry.cause), delayed};
    }
  }
}

api::Forecast::Placement Comparison::compare(const Key& key, const Standing& before,
                                             const Standing& after) const {
  const StringMap<Cause>* causes = find_value(causes_, key);
  const auto describe_move = [&](std::string_view cluster, const Listed& listed, api::Move& move) {
    if (Note::is_note(listed.reason))
      *move.mutable_booking() = to_message(Note::parse(listed.reason));
    move.set_cluster(std::string(cluster));
    if (const Cause* cause = causes != nullptr ? find_value(*causes, cluster) : nullptr) {
      move.set_cause(cause->text);
      move.set_delayed(cause->delayed);
    } else {
      move.set_cause(after.placement ? "a PlacementDecision says so" : "the placement is deleted");
    }
  };

  api::Forecast::Placement out;
  out.set_namespace_(key.ns);
  out.set_name(key.name);
  const auto was = listed_by_cluster(before.pages);
  const auto is = listed_by_cluster(after.pages);
  if (before.placement) *out.mutable_before() = state_with(*before.placement, was.size());
  if (after.placement) *out.mutable_after() = state_with(*after.placement, is.size());
  for (const auto& [cluster, listed] : is) {
    if (const Listed* old = find_value(was, cluster); old == nullptr) {
      describe_move(cluster, listed, *out.add_added());
    } else {
      out.set_regrouped(out.regrouped() + (old->group != listed.group ? 1 : 0));
      compare_bookings(cluster, *old, listed, out);
    }
  }
  for (const auto& [cluster, listed] : was) {
    if (!is.contains(cluster)) describe_move(cluster, listed, *out.add_removed());
  }
  return out;
}

api::Forecast Comparison::with(const Fleet& after) const {
  std::map<Key, Standing> all = standings(after);
  for (const auto& [key, standing] : before_) all.try_emplace(key);
  api::Forecast forecast;
  const Standing absent;
  for (const auto& [key, standing] : all) {
    const Standing* before = find_value(before_, key);
    if (before != nullptr && *before == standing) continue;
    api::Forecast::Placement change = compare(key, before != nullptr ? *before : absent, standing);
    if (change.added_size() + change.removed_size() + change.regrouped() + change.rebooked_size() >
            0 ||
        change.before().phase() != change.after().phase()) {
      *forecast.add_placements() = std::move(change);
    }
  }
  return forecast;
}

}  // namespace berth
