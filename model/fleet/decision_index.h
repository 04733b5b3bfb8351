#pragma once

#include <absl/container/node_hash_map.h>

#include <map>
#include <set>
#include <span>
#include <vector>

#include "base/hash_map.h"
#include "model/fleet/cluster_ids.h"
#include "model/objects.h"

namespace berth {

// The pages of one placement, and the clusters in them.
class Holding {
 public:
  struct NumberedPage {
    Ptr<Page> page;
    std::vector<ClusterId> clusters;  // One for each of the page's decisions.
  };

  // By name.
  const std::map<std::string, NumberedPage, std::less<>>& pages() const { return pages_; }
  // Pages that carry the placement's label, but that another kind of object controls.
  const std::set<std::string>& contested() const { return contested_; }

  // In how many pages the cluster is: more than one while it moves.
  size_t listings(ClusterId id) const {
    const Use* use = find_value(uses_, id);
    return use == nullptr ? 0 : use->pages;
  }
  bool holds(ClusterId id) const { return listings(id) > 0; }
  // Whether it is in some page, or on its way into one.
  bool concerns(ClusterId id) const { return uses_.contains(id); }
  // All of those, in no order.
  std::vector<ClusterId> concerned() const;
  ClusterBits held(size_t limit) const;

 private:
  friend class DecisionIndex;

  struct Use {
    uint32_t pages = 0;
    int8_t intent = 0;  // +1 while being added, -1 while being removed.

    bool counts() const { return intent > 0 || (intent == 0 && pages > 0); }
  };

  std::map<std::string, NumberedPage, std::less<>> pages_;
  std::set<std::string> contested_;
  absl::flat_hash_map<ClusterId, Use> uses_;
  std::vector<ClusterId> intended_;
};

// The placement whose holding has the page. A page of no placement stands alone, under a name that
// no placement can have.
Key holder_of(const Page& page);

// Every PlacementDecision on the hub, by placement, and how many placements use each cluster.
class DecisionIndex {
 public:
  explicit DecisionIndex(ClusterIds& ids) : ids_(ids) {}

  // Null removes. Returns what was there.
  Ptr<Page> set(const Key& key, const Ptr<Page>& page);
  // Counts writes that are still to land as if they had. Replaces the placement's earlier intent.
  void intend(const Key& placement, std::span<const ClusterId> added,
              std::span<const ClusterId> removed);

  // Null if there is none.
  Ptr<Page> page(const Key& key) const;
  const Holding& holding(const Key& placement) const;

  // How many placements use each cluster, by number; clusters beyond its end have none.
  std::span<const uint32_t> loads() const { return loads_; }
  // The highest load, not counting a placement that holds `own` and has no intent.
  uint32_t highest_load_without(const ClusterBits& own) const;

  void for_each_holder(auto&& visit) const {
    for (const auto& [key, holding] : holdings_) visit(key);
  }
  void for_each(auto&& visit) const {
    for (const auto& [key, page] : pages_) visit(page);
  }

 private:
  void file(const Ptr<Page>& page, std::vector<ClusterId> clusters);
  void unfile(const Page& page);
  void adjust(Holding& holding, ClusterId id, auto&& change);
  void drop_if_unused(const Key& owner);

  ClusterIds& ids_;
  absl::flat_hash_map<Key, Ptr<Page>> pages_;
  absl::node_hash_map<Key, Holding> holdings_;
  std::vector<uint32_t> loads_;
  std::vector<size_t> clusters_at_load_{0};  // Ends at the highest load. Entry 0 is not kept.
};

}  // namespace berth
