#pragma once

#include <absl/container/btree_map.h>

#include <map>
#include <span>
#include <vector>

#include "base/hash_map.h"
#include "model/fleet/cluster_bits.h"
#include "model/objects.h"

namespace berth {

// ManagedClusters by number, with their labels, claims and taints as sets and their resources as
// columns.
class ClusterIndex {
 public:
  // Null removes. Returns what was there.
  Ptr<Cluster> set(ClusterId id, Ptr<Cluster> cluster);

  // Null if no such cluster exists.
  const Ptr<Cluster>& get(ClusterId id) const;
  // Those that exist and are not being deleted.
  const ClusterBits& live() const { return live_; }

  void keep_matching(const Selector& labels, ClusterBits& clusters) const {
    labels_.keep_matching(labels, clusters);
  }
  void keep_matching(const ClusterSelector& selector, ClusterBits& clusters) const {
    labels_.keep_matching(selector.labels, clusters);
    claims_.keep_matching(selector.claims, clusters);
  }

  const std::map<TaintType, Posting>& taints() const { return taints_; }
  // How many clusters got their unreachable taint at each moment.
  const absl::btree_map<WallTime, size_t>& unreachable_since() const { return unreachable_since_; }

  // By cluster number, NaN where not reported. Built on first use, and kept current from then on.
  std::span<const double> allocatable(std::string_view resource,
                                      Reported reported = Reported::kWithCapacity) const;

  // Splits `among` by the value of a label or claim. Clusters without it are left out.
  std::map<std::string_view, ClusterBits> split(std::string_view key, bool is_claim,
                                                const ClusterBits& among) const {
    return (is_claim ? claims_ : labels_).split(key, among);
  }

 private:
  class KeyValueIndex {
   public:
    void set(ClusterId id, std::string_view key, std::string_view value, bool present);
    void keep_matching(const Selector& selector, ClusterBits& clusters) const;
    std::map<std::string_view, ClusterBits> split(std::string_view key,
                                                  const ClusterBits& among) const;

   private:
    struct KeyPostings {
      Posting any;
      StringMap<Posting> by_value;
    };
    StringMap<KeyPostings> keys_;
  };

  void index_labels(ClusterId id, const Cluster& cluster, bool present);
  void index_claims(ClusterId id, const Cluster& cluster, bool present);
  void index_taints(ClusterId id, const Cluster& cluster, bool present);
  double amount(ClusterId id, std::string_view resource, Reported reported) const;

  std::vector<Ptr<Cluster>> clusters_;
  ClusterBits live_;
  KeyValueIndex labels_;
  KeyValueIndex claims_;
  std::map<TaintType, Posting> taints_;
  absl::btree_map<WallTime, size_t> unreachable_since_;
  mutable std::array<StringMap<std::vector<double>>, 2> allocatable_;  // By Reported.
};

}  // namespace berth
