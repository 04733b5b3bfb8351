#include "controller/inspect/comparison.h"

#include "controller/inspect/listing.h"

namespace berth {
namespace {

// Each cluster in the pages, with the index of its group.
absl::btree_map<std::string_view, std::string_view> groups_by_cluster(
    std::span<const Ptr<Page>> pages) {
  absl::btree_map<std::string_view, std::string_view> groups;
  for (const Ptr<Page>& page : pages) {
    if (!page->decisions) continue;
    const std::string_view index = page->label(kGroupIndexLabel).text("0");
    for (const Decision& decision : *page->decisions) groups.emplace(decision.cluster, index);
  }
  return groups;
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
  const auto describe_move = [&](std::string_view cluster, api::Move& move) {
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
  const auto was = groups_by_cluster(before.pages);
  const auto is = groups_by_cluster(after.pages);
  if (before.placement) *out.mutable_before() = state_with(*before.placement, was.size());
  if (after.placement) *out.mutable_after() = state_with(*after.placement, is.size());
  for (const auto& [cluster, group] : is) {
    if (const std::string_view* old_group = find_value(was, cluster); old_group == nullptr) {
      describe_move(cluster, *out.add_added());
    } else if (*old_group != group) {
      out.set_regrouped(out.regrouped() + 1);
    }
  }
  for (const auto& [cluster, group] : was) {
    if (!is.contains(cluster)) describe_move(cluster, *out.add_removed());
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
    if (change.added_size() + change.removed_size() + change.regrouped() > 0 ||
        change.before().phase() != change.after().phase()) {
      *forecast.add_placements() = std::move(change);
    }
  }
  return forecast;
}

}  // namespace berth
