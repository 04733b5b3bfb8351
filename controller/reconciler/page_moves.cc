#include "controller/reconciler/page_moves.h"

#include "controller/reconciler/writes.h"

namespace berth {
namespace {

using NumberedPage = Holding::NumberedPage;

class PageMover {
 public:
  PageMover(const Fleet& fleet, const Placement& placement, std::span<const PagePlan> target)
      : fleet_(fleet),
        placement_(placement),
        holding_(fleet.decisions().holding(placement.meta.key)),
        target_(target) {}

  std::vector<Write> next_writes() && {
    survey();
    // Consumers find pages by their label, so one without it is no home for a cluster.
    if (!unlabelled_.empty()) return std::move(unlabelled_);
    if (changing_.empty()) {
      for (const NumberedPage* page : surplus_) remove(*page);
    } else {
      trace_moves();
      for (const Changing& page : changing_) advance(page);
      park(to_park_.ids());
      for (const NumberedPage* page : surplus_) drop_evicted(*page);
    }
    return std::move(writes_);
  }

 private:
  struct Changing {
    const PagePlan* plan;
    const NumberedPage* current;   // Null if it does not exist yet.
    std::vector<Pick> in_transit;  // Bound for another page, and not yet safe anywhere else.

    bool overflows() const { return plan->picks.size() + in_transit.size() > kPageCapacity; }
  };

  void survey() {
    absl::flat_hash_set<const NumberedPage*> wanted;
    for (const PagePlan& plan : target_) {
      const NumberedPage* current = find_value(holding_.pages(), plan.name);
      const bool settled = current != nullptr && lists(*current, plan.picks);
      if (!settled) changing_.push_back({&plan, current});
      if (current == nullptr) continue;
      wanted.insert(current);
      const bool labelled = static_cast<bool>(current->page->label(kPlacementLabel));
      // Group labels wait for the content that they describe.
      if (labelled && !settled) continue;
      if (const JsonDocument patch = metadata_patch(placement_, plan, current->page.get());
          patch.root()) {
        (labelled ? writes_ : unlabelled_).push_back(patch_metadata(*current->page, patch.root()));
      }
    }
    for (const auto& [name, page] : holding_.pages()) {
      if (!wanted.contains(&page)) surplus_.push_back(&page);
    }
  }

  void trace_moves() {
    selected_ = ClusterBits::with_room_for(fleet_.ids().limit());
    for (const PagePlan& plan : target_) {
      for (const Pick& pick : plan.picks) selected_.insert(pick.cluster);
    }
    for (const Changing& page : changing_) {
      for (const Pick& pick : page.plan->picks) bound_for_[pick.cluster] = &page;
      if (page.current == nullptr) continue;
      for (const ClusterId id : page.current->clusters) {
        if (const auto entry = bound_for_.find(id);
            entry != bound_for_.end() && entry->second == &page)
          bound_for_.erase(entry);
      }
    }
    for (const NumberedPage* page : surplus_) {
      if (!can_shelter(*page)) continue;
      for (const ClusterId id : page->clusters) bound_for_.erase(id);
    }
    for (Changing& page : changing_) {
      if (page.current == nullptr) continue;
      for (Pick& pick : picks_in(*page.current)) {
        if (bound_for_.contains(pick.cluster)) page.in_transit.push_back(std::move(pick));
      }
    }
  }

  void advance(const Changing& page) {
    if (page.current == nullptr) return create(*page.plan);
    if (page.overflows()) {
      // Those whose new page has room will be there after this round; the rest need a shelter.
      for (const Pick& pick : page.in_transit) {
        if (bound_for_.at(pick.cluster)->overflows()) to_park_.insert(pick.cluster);
      }
      return drop_evicted(*page.current);
    }
    std::vector<Pick> picks = page.plan->picks;
    picks.insert(picks.end(), page.in_transit.begin(), page.in_transit.end());
    if (!lists(*page.current, picks)) fill(*page.current, picks);
  }

  void park(std::span<const ClusterId> clusters) {
    const auto take_pageful = [&] {
      std::vector<Pick> picks;
      for (const ClusterId id : clusters.first(std::min(clusters.size(), kPageCapacity))) {
        picks.push_back(*std::ranges::find(bound_for_.at(id)->plan->picks, id, &Pick::cluster));
      }
      clusters = clusters.subspan(picks.size());
      return picks;
    };
    for (const NumberedPage* page : surplus_) {
      if (!clusters.empty() && page->clusters.empty() && can_shelter(*page))
        fill(*page, take_pageful());
    }
    PageNames names(fleet_, placement_.meta.key);
    for (size_t given = 1; !clusters.empty(); ++given) {
      std::string name = names.next();
      if (given <= target_.size() || holding_.pages().contains(name)) continue;
      // The last group is the last that a rollout reaches, so nothing there is updated too early.
      create({std::move(name), target_.back().group_index, target_.back().group_name});
      take_pageful();
    }
  }

  // A removal does not wait for the moves around it.
  void drop_evicted(const NumberedPage& page) {
    std::vector<Pick> picks = picks_in(page);
    if (std::erase_if(picks, [&](const Pick& pick) { return !selected_.contains(pick.cluster); }) >
        0)
      fill(page, picks);
  }

  void remove(const NumberedPage& page) {
    if (!page.page->meta.deleting) {
      writes_.push_back(delete_page(*page.page));
    } else if (!page.clusters.empty()) {
      fill(page, {});  // A finalizer keeps it, and consumers still read it.
    }
  }

  void create(const PagePlan& plan) {
    writes_.push_back(create_page({placement_.meta.key.ns, plan.name},
                                  metadata_patch(placement_, plan, nullptr).root()));
  }

  void fill(const NumberedPage& page, std::span<const Pick> picks) {
    writes_.push_back(set_decisions(*page.page, decisions_of(fleet_, picks)));
  }

  static bool can_shelter(const NumberedPage& page) {
    return !page.page->meta.deleting && page.page->label(kPlacementLabel);
  }

  const Fleet& fleet_;
  const Placement& placement_;
  const Holding& holding_;
  std::span<const PagePlan> target_;

  std::vector<Changing> changing_;
  std::vector<const NumberedPage*> surplus_;
  ClusterBits selected_;
  // The clusters that are neither in their own page nor in a shelter.
  absl::flat_hash_map<ClusterId, const Changing*> bound_for_;
  ClusterBits to_park_;
  std::vector<Write> writes_;
  std::vector<Write> unlabelled_;
};

}  // namespace

std::vector<Write> next_page_writes(const Fleet& fleet, const Placement& placement,
                                    std::span<const PagePlan> target) {
  return PageMover(fleet, placement, target).next_writes();
}

}  // namespace berth
