#include "controller/reconciler/reports.h"

namespace berth {

std::vector<DecisionChange> changes_by_another(const Fleet& fleet, const Change& change,
                                               WallTime now) {
  std::vector<DecisionChange> changes;
  // Notes the clusters of `page` that `other` lacks, and that are now in so many pages.
  const auto note = [&](const Page* page, const Page* other, size_t listings, auto list) {
    if (page == nullptr || !page->decisions || page->placement().empty() ||
        page->has_foreign_controller())
      return;
    absl::flat_hash_set<std::string_view> in_other;
    if (other != nullptr && other->decisions && other->placement() == page->placement()) {
      for (const Decision& decision : *other->decisions) in_other.insert(decision.cluster);
    }
    const Key placement{page->meta.key.ns, std::string(page->placement())};
    const Holding& holding = fleet.decisions().holding(placement);
    for (const Decision& decision : *page->decisions) {
      if (in_other.contains(decision.cluster)) continue;
      const std::optional<ClusterId> id = fleet.ids().find(decision.cluster);
      if ((id ? holding.listings(*id) : 0) != listings) continue;
      if (changes.empty() || changes.back().placement != placement)
        changes.push_back({.placement = placement, .at = now, .by_another = true});
      (changes.back().*list)
          .push_back({decision.cluster, fleet.placements().contains(placement)
                                            ? "written by another"
                                            : "the placement does not exist"});
    }
  };
  note(change.was<Page>(), change.is<Page>(), 0, &DecisionChange::removed);
  note(change.is<Page>(), change.was<Page>(), 1, &DecisionChange::added);
  return changes;
}

}  // namespace berth
