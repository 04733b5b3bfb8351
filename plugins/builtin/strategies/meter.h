#pragma once

#include "plugins/builtin/capacity/capacity.h"

namespace berth {

// How many percent of one resource each cluster uses, once the moves under way are over. NaN if
// that is not known, so that the cluster is neither over nor under any threshold. Like a Gauge, it
// is valid until the next is made.
class Meter {
 public:
  // From the ledger.
  Meter(const Handle& handle, const Books& books, const Capacity& capacity,
        std::string_view resource);
  // From a score, which cannot tell what a placement adds to it.
  Meter(const Handle& handle, const Books& books, std::span<const ScoreIndex::Cell> scores);

  struct Reading {
    double without;  // This placement.
    double with;
  };

  double now(ClusterId id) const;
  // Calls `visit(id, reading)`, which may erase that cluster.
  void read(const ClusterBits& clusters, auto&& visit) const {
    if (!gauge_)
      return clusters.for_each([&](ClusterId id) { visit(id, Reading{now(id), now(id)}); });
    const ClusterBits in_flux = clusters_in_flux();
    clusters.for_each([&](ClusterId id) {
      const Units others = in_flux.contains(id) ? booked_by_others(id) : gauge_->booked[id];
      visit(id, Reading{percent(id, others), percent(id, others + wanted_)});
    });
  }

 private:
  // A cluster that has no GPUs uses none of them.
  double percent(ClusterId id, Units units) const {
    return units == 0 ? 0 : 100 * static_cast<double>(units) / gauge_->limit(id);
  }
  // Where some of what is booked is this placement's, or is about to leave.
  ClusterBits clusters_in_flux() const;
  Units booked_by_others(ClusterId id) const;

  const Handle& handle_;
  const Books& books_;
  std::span<const ScoreIndex::Cell> scores_;
  std::optional<Gauge> gauge_;
  std::string_view resource_;
  Units wanted_ = 0;
};

}  // namespace berth
