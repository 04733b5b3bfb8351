#include "model/fleet/decision_index.h"

namespace berth {
namespace {

std::optional<Key> contender_of(const Page& page) {
  if (page.placement().empty() || !page.has_foreign_controller()) return std::nullopt;
  return Key{page.meta.key.ns, std::string(page.placement())};
}

}  // namespace

Key holder_of(const Page& page) {
  const bool alone = page.placement().empty() || page.has_foreign_controller();
  return {page.meta.key.ns, alone ? "/" + page.meta.key.name : std::string(page.placement())};
}

std::vector<ClusterId> Holding::concerned() const {
  std::vector<ClusterId> clusters;
  clusters.reserve(uses_.size());
  for (const auto& [id, use] : uses_) {
    if (use.pages > 0 || use.intent > 0) clusters.push_back(id);
  }
  return clusters;
}

ClusterBits Holding::held(size_t limit) const {
  ClusterBits bits = ClusterBits::with_room_for(pages_.empty() ? 0 : limit);
  for (const auto& [name, page] : pages_) {
    for (const ClusterId id : page.clusters) bits.insert(id);
  }
  return bits;
}

void DecisionIndex::adjust(Holding& holding, ClusterId id, auto&& change) {
  const auto [entry, fresh] = holding.uses_.try_emplace(id);
  Holding::Use& use = entry->second;
  if (fresh) ids_.acquire(id);
  const bool counted = use.counts();
  change(use);
  if (use.counts() != counted) {
    if (loads_.size() <= id) loads_.resize(ids_.limit());
    uint32_t& load = loads_[id];
    if (load > 0) --clusters_at_load_[load];
    load = counted ? load - 1 : load + 1;
    if (clusters_at_load_.size() <= load) clusters_at_load_.push_back(0);
    if (load > 0) ++clusters_at_load_[load];
    if (clusters_at_load_.size() > 1 && clusters_at_load_.back() == 0) clusters_at_load_.pop_back();
  }
  if (use.pages == 0 && use.intent == 0) {
    holding.uses_.erase(entry);
    ids_.release(id);
  }
}

Ptr<Page> DecisionIndex::set(const Key& key, const Ptr<Page>& page) {
  Ptr<Page> before = std::exchange(pages_[key], page);
  // The new numbers are taken first, so that a name in both versions keeps its number.
  std::vector<ClusterId> clusters;
  if (page && page->decisions) {
    clusters.reserve(page->decisions->size());
    for (const Decision& decision : *page->decisions)
      clusters.push_back(ids_.acquire(decision.cluster));
  }
  if (before) unfile(*before);
  if (page) {
    file(page, std::move(clusters));
  } else {
    pages_.erase(key);
  }
  if (before) drop_if_unused(holder_of(*before));
  return before;
}

void DecisionIndex::file(const Ptr<Page>& page, std::vector<ClusterId> clusters) {
  if (const auto contender = contender_of(*page))
    holdings_[*contender].contested_.insert(page->meta.key.name);
  Holding& holding = holdings_[holder_of(*page)];
  for (const ClusterId id : clusters) {
    adjust(holding, id, [](Holding::Use& use) { ++use.pages; });
    ids_.release(id);
  }
  holding.pages_[page->meta.key.name] = {page, std::move(clusters)};
}

void DecisionIndex::unfile(const Page& page) {
  Holding& holding = holdings_.at(holder_of(page));
  const auto filed = holding.pages_.extract(page.meta.key.name);
  for (const ClusterId id : filed.mapped().clusters) {
    adjust(holding, id, [](Holding::Use& use) { --use.pages; });
  }
  if (const auto contender = contender_of(page)) {
    holdings_.at(*contender).contested_.erase(page.meta.key.name);
    drop_if_unused(*contender);
  }
}

void DecisionIndex::intend(const Key& placement, std::span<const ClusterId> added,
                           std::span<const ClusterId> removed) {
  if (added.empty() && removed.empty() && holding(placement).intended_.empty()) return;
  Holding& holding = holdings_[placement];
  const auto mark = [&](std::span<const ClusterId> ids, int8_t intent) {
    for (const ClusterId id : ids)
      adjust(holding, id, [&](Holding::Use& use) { use.intent = intent; });
  };
  mark(holding.intended_, 0);
  mark(added, 1);
  mark(removed, -1);
  holding.intended_ = std::vector(added.begin(), added.end());
  holding.intended_.insert(holding.intended_.end(), removed.begin(), removed.end());
  drop_if_unused(placement);
}

void DecisionIndex::drop_if_unused(const Key& owner) {
  const auto entry = holdings_.find(owner);
  if (entry == holdings_.end()) return;
  const Holding& holding = entry->second;
  if (holding.pages_.empty() && holding.contested_.empty() && holding.uses_.empty())
    holdings_.erase(entry);
}

Ptr<Page> DecisionIndex::page(const Key& key) const {
  const Ptr<Page>* found = find_value(pages_, key);
  return found == nullptr ? nullptr : *found;
}

const Holding& DecisionIndex::holding(const Key& placement) const {
  static const Holding nothing;
  const Holding* found = find_value(holdings_, placement);
  return found == nullptr ? nothing : *found;
}

uint32_t DecisionIndex::highest_load_without(const ClusterBits& own) const {
  const auto highest = static_cast<uint32_t>(clusters_at_load_.size() - 1);
  size_t own_at_highest = 0;
  own.for_each(
      [&](ClusterId id) { own_at_highest += id < loads_.size() && loads_[id] == highest ? 1 : 0; });
  return highest > 0 && own_at_highest == clusters_at_load_.back() ? highest - 1 : highest;
}

}  // namespace berth
