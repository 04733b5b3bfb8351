#include "plugins/framework/ledger.h"

namespace berth {

void Ledger::set(const Key& placement, Source source, std::vector<Booking> bookings) {
  if (bookings.empty() && account(placement).sources[source].empty()) return;
  Account& own = accounts_.try_emplace(placement, Account{placement}).first->second;
  own.sources[source] = std::move(bookings);

  absl::flat_hash_map<ClusterId, Amounts> clusters;
  absl::flat_hash_set<PoolId> ids;
  clusters.reserve(std::max(own.clusters.size(), own.sources[source].size()));
  for (const std::vector<Booking>& from_one_source : own.sources) {
    for (const auto& [id, note] : from_one_source) {
      const auto [entry, fresh] = clusters.try_emplace(id, note.booked);
      if (!fresh) entry->second.raise_to(note.booked);
      if (!note.pool.empty()) ids.emplace(note.pool, *note.id);
    }
  }
  replace_ids(own, std::move(ids), source != kTried);
  replace_clusters(own, std::move(clusters), source != kTried);

  if (const Usage& used = usage(placement.ns); used.booked.empty() && used.ids == 0)
    namespaces_.erase(placement.ns);
  if (own.clusters.empty()) accounts_.erase(accounts_.find(placement));
}

void Ledger::replace_ids(Account& account, absl::flat_hash_set<PoolId> ids, bool tell) {
  for (const PoolId& id : ids) {
    if (account.ids.erase(id) > 0) continue;
    ++holders_[id];
    ++namespaces_[account.placement.ns].ids;
    if (tell) news_.ids.insert(id);
  }
  for (const PoolId& id : std::exchange(account.ids, std::move(ids))) {
    if (--holders_[id] == 0) holders_.erase(id);
    --namespaces_[account.placement.ns].ids;
    if (!tell) continue;
    news_.ids.insert(id);
    news_.freed_namespaces.insert(account.placement.ns);
  }
}

void Ledger::replace_clusters(Account& account, absl::flat_hash_map<ClusterId, Amounts> clusters,
                              bool tell) {
  const Amounts total_before = account.total;
  tenants_.resize(fleet_.ids().limit());
  for (const auto& [id, amounts] : clusters) {
    const Amounts* before = find_value(account.clusters, id);
    if (before == nullptr) {
      fleet_.pin(id);
      tenants_[id].push_back(&account);
    }
    if (before == nullptr || *before != amounts)
      rebook(account, id, before == nullptr ? Amounts() : *before, amounts, tell);
  }
  for (const auto& [id, amounts] : account.clusters) {
    if (clusters.contains(id)) continue;
    rebook(account, id, amounts, {}, tell);
    std::erase(tenants_[id], &account);
    fleet_.unpin(id);
  }
  account.clusters = std::move(clusters);

  Amounts& in_namespace = namespaces_[account.placement.ns].booked;
  in_namespace += account.total;
  for (const auto& [resource, units] : total_before) {
    in_namespace.set(resource, in_namespace[resource] - units);
    if (tell && account.total[resource] < units)
      news_.freed_namespaces.insert(account.placement.ns);
  }
}

void Ledger::rebook(Account& account, ClusterId id, const Amounts& before, const Amounts& after,
                    bool tell) {
  const auto add = [&](const std::string& resource, Units units) {
    account.total.set(resource, account.total[resource] + units);
    if (std::vector<Units>* column = find_value(columns_, resource)) {
      column->resize(fleet_.ids().limit());
      (*column)[id] += units;
    }
  };
  for (const auto& [resource, units] : after) add(resource, units);
  for (const auto& [resource, units] : before) {
    add(resource, -units);
    if (tell && after[resource] < units) news_.freed_clusters.insert(id);
  }
}

const Ledger::Account& Ledger::account(const Key& placement) const {
  static const Account nothing;
  const Account* found = find_value(accounts_, placement);
  return found == nullptr ? nothing : *found;
}

const Ledger::Usage& Ledger::usage(const std::string& ns) const {
  static const Usage nothing;
  const Usage* found = find_value(namespaces_, ns);
  return found == nullptr ? nothing : *found;
}

std::span<const Ledger::Account* const> Ledger::tenants(ClusterId id) const {
  if (id >= tenants_.size()) return {};
  return tenants_[id];
}

std::span<const Units> Ledger::booked(std::string_view resource) const {
  // Placements name the resources, so they must not be able to add columns without end.
  constexpr size_t kMostColumns = 64;
  if (columns_.size() == kMostColumns && !columns_.contains(resource)) columns_.clear();
  const auto [entry, fresh] = columns_.try_emplace(resource);
  std::vector<Units>& column = entry->second;
  column.resize(fleet_.ids().limit());
  for (ClusterId id = 0; fresh && id < tenants_.size(); ++id) {
    for (const Account* tenant : tenants_[id]) column[id] += tenant->booked(id, resource);
  }
  return column;
}

size_t Ledger::holders(const PoolId& id) const {
  const size_t* count = find_value(holders_, id);
  return count == nullptr ? 0 : *count;
}

}  // namespace berth
