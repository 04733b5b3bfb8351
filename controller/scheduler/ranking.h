#pragma once

#include <vector>

#include "controller/scheduler/pipeline.h"
#include "controller/scheduler/probe.h"

namespace berth {

// The scores of the feasible clusters. Prioritizers run only as far as the selection needs them.
struct Ranking {
  struct Scores {
    std::string name;
    int weight = 0;
    std::vector<int32_t> values;  // Clamped, or kNoScore.
  };

  // Every vector has an entry for each of these, which are in ascending order of number.
  std::vector<ClusterId> clusters;
  std::vector<int64_t> totals;
  std::vector<Scores> by_prioritizer;
  bool complete = false;  // Every prioritizer has run.
  ClusterBits last_resort;
  Status warning;

  // The place of a feasible cluster in the vectors.
  size_t position(ClusterId id) const {
    return std::ranges::lower_bound(clusters, id) - clusters.begin();
  }
};

struct Selection {
  std::vector<ClusterId> clusters;
  // Set if the selection can change only when a selected cluster does, or when some other
  // cluster's total without the steering prioritizers reaches this.
  std::optional<int64_t> floor;
  std::string shortfall;
  std::string violation;
};

// Scores and selects for one placement.
class Ranker {
 public:
  Ranker(const Pipeline& pipeline, const Handle& handle, const ClusterBits& feasible, Probe* probe,
         Ranking& ranking)
      : pipeline_(pipeline),
        handle_(handle),
        feasible_(feasible),
        probe_(probe),
        ranking_(ranking) {}

  // OCM's way. With `afresh`, no held cluster is protected from the picker.
  Status select(size_t most, bool afresh, Selection& selection);
  // Adds to the clusters that the selection already has.
  Status fill(size_t vacancies, const ClusterBits& except, Selection& selection);
  // The best first, without the prioritizers that steer.
  Status sort_by_merit(std::vector<ClusterId>& clusters);
  // Each may be called more than once.
  Status score_merits();
  Status score_all();

 private:
  Status run(bool steering);
  Rank rank_at(size_t position) const;
  std::vector<Rank> best(size_t count, const ClusterBits& except) const;

  const Pipeline& pipeline_;
  const Handle& handle_;
  const ClusterBits& feasible_;
  Probe* probe_;
  Ranking& ranking_;
  std::span<const uint32_t> name_ranks_;
  std::function<uint32_t(ClusterId)> tie_breaker_;
  bool merits_scored_ = false;
};

}  // namespace berth
