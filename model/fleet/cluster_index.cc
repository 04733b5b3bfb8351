#include "model/fleet/cluster_index.h"

#include <cmath>

namespace berth {

Ptr<Cluster> ClusterIndex::set(ClusterId id, Ptr<Cluster> cluster) {
  if (clusters_.size() <= id) clusters_.resize(id + 1);
  Ptr<Cluster> before = std::exchange(clusters_[id], std::move(cluster));
  const Cluster* const after = clusters_[id].get();
  live_.set(id, after != nullptr && !after->meta.deleting);

  const auto differs = [&](auto part) {
    return !before || after == nullptr || part(*before) != part(*after);
  };
  const auto reindex = [&](auto index) {
    if (before) (this->*index)(id, *before, false);
    if (after != nullptr) (this->*index)(id, *after, true);
  };
  if (differs([](const Cluster& c) { return c.labels(); })) reindex(&ClusterIndex::index_labels);
  if (differs([](const Cluster& c) { return c.claims(); })) reindex(&ClusterIndex::index_claims);
  if (differs([](const Cluster& c) { return c.source["spec"]["taints"]; }))
    reindex(&ClusterIndex::index_taints);
  if (differs([](const Cluster& c) {
        return std::pair(c.source["status"]["allocatable"], c.source["status"]["capacity"]);
      })) {
    for (const Reported reported : {Reported::kWithCapacity, Reported::kAtAll}) {
      for (auto& [resource, column] : allocatable_[static_cast<size_t>(reported)]) {
        column.resize(clusters_.size(), NAN);
        column[id] = amount(id, resource, reported);
      }
    }
  }
  return before;
}

const Ptr<Cluster>& ClusterIndex::get(ClusterId id) const {
  static const Ptr<Cluster> none;
  return id < clusters_.size() ? clusters_[id] : none;
}

std::span<const double> ClusterIndex::allocatable(std::string_view resource,
                                                  Reported reported) const {
  // Placements name the resources, so they must not be able to add columns without end.
  constexpr size_t kMostColumns = 64;
  auto& columns = allocatable_[static_cast<size_t>(reported)];
  if (const auto* column = find_value(columns, resource)) return *column;
  if (columns.size() == kMostColumns) columns.clear();
  std::vector<double>& column = columns[std::string(resource)];
  column.resize(clusters_.size());
  for (ClusterId id = 0; id < column.size(); ++id) column[id] = amount(id, resource, reported);
  return column;
}

double ClusterIndex::amount(ClusterId id, std::string_view resource, Reported reported) const {
  return clusters_[id] ? clusters_[id]->allocatable(resource, reported).value_or(NAN) : NAN;
}

void ClusterIndex::index_labels(ClusterId id, const Cluster& cluster, bool present) {
  for (const auto [key, value] : cluster.labels().fields())
    labels_.set(id, key, value.text(), present);
}

void ClusterIndex::index_claims(ClusterId id, const Cluster& cluster, bool present) {
  // Of two claims with one name, the last counts.
  absl::InlinedVector<std::pair<std::string_view, std::string_view>, 16> claims;
  for (const Json claim : cluster.claims().items())
    claims.emplace_back(claim["name"].text(), claim["value"].text());
  std::ranges::stable_sort(claims, {}, [](const auto& claim) { return claim.first; });
  for (size_t i = 0; i < claims.size(); ++i) {
    if (i + 1 == claims.size() || claims[i + 1].first != claims[i].first) {
      claims_.set(id, claims[i].first, claims[i].second, present);
    }
  }
}

void ClusterIndex::index_taints(ClusterId id, const Cluster& cluster, bool present) {
  std::optional<WallTime> unreachable;
  for (const Taint& taint : cluster.taints) {
    Posting& posting = taints_[taint.type];
    present ? posting.insert(id) : posting.erase(id);
    if (posting.empty()) taints_.erase(taint.type);
    if (taint.type.key == kUnreachableTaint)
      unreachable = std::min(unreachable.value_or(kNever), taint.added);
  }
  if (!unreachable) return;
  size_t& count = unreachable_since_[*unreachable];
  count = present ? count + 1 : count - 1;
  if (count == 0) unreachable_since_.erase(*unreachable);
}

void ClusterIndex::KeyValueIndex::set(ClusterId id, std::string_view key, std::string_view value,
                                      bool present) {
  const auto of_key = keys_.try_emplace(key).first;
  KeyPostings& postings = of_key->second;
  const auto of_value = postings.by_value.try_emplace(value).first;
  if (present) {
    postings.any.insert(id);
    of_value->second.insert(id);
    return;
  }
  postings.any.erase(id);
  of_value->second.erase(id);
  if (of_value->second.empty()) postings.by_value.erase(of_value);
  if (postings.any.empty()) keys_.erase(of_key);
}

std::map<std::string_view, ClusterBits> ClusterIndex::KeyValueIndex::split(
    std::string_view key, const ClusterBits& among) const {
  std::map<std::string_view, ClusterBits> parts;
  if (const KeyPostings* postings = find_value(keys_, key)) {
    for (const auto& [value, posting] : postings->by_value) {
      ClusterBits part;
      posting.collect(among, part);
      if (!part.empty()) parts.emplace(value, std::move(part));
    }
  }
  return parts;
}

void ClusterIndex::KeyValueIndex::keep_matching(const Selector& selector,
                                                ClusterBits& clusters) const {
  using enum Requirement::Operator;
  for (const Requirement& term : selector) {
    ClusterBits found;
    if (const KeyPostings* postings = find_value(keys_, term.key)) {
      if (term.values.empty()) postings->any.collect(clusters, found);
      for (const std::string& value : term.values) {
        if (const Posting* posting = find_value(postings->by_value, value))
          posting->collect(clusters, found);
      }
    }
    if (term.op == kIn || term.op == kExists) {
      clusters = std::move(found);
    } else {
      clusters -= found;
    }
  }
}

}  // namespace berth
