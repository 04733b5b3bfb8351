#pragma once

#include <deque>

#include "controller/mover/visit.h"

namespace berth {

// One pass of the mover over every placement: Deschedule strategies first, then Balance ones, and
// within each the lowest priority first. A move that it decides on becomes a claim in the journal,
// which the placement's own next plan carries out.
class Pass {
 public:
  struct Options {
    bool dry_run = false;  // It claims nothing.
    bool explain = false;  // It lists the moves that are blocked too.
    // Whether a placement has work of its own to do first.
    std::function<bool(const Key&)> is_busy = [](const Key&) { return false; };
  };
  enum class State {
    kWorking,
    kWaiting,  // For placements that were busy. Come back in a moment.
    kDone,
  };

  // It must not outlive the scheduler's configuration.
  Pass(Scheduler& scheduler, Options options, WallTime now);

  // Works for a fraction of a millisecond. The fleet may change between steps.
  State step(const Occasion& occasion);
  std::vector<Move> take_moves() { return std::exchange(moves_, {}); }
  // How many proposals met each obstacle.
  const std::array<size_t, kObstacleNames.size()>& counts() const { return counts_; }
  // Why nothing moves; empty unless much of the fleet is unavailable.
  const std::string& pause() const { return pause_; }

 private:
  struct Call {
    Key placement;
    Point point;
  };

  bool count_clusters();
  bool list_placements();
  size_t call_on(const Call& call, const Occasion& occasion);
  bool is_unsettled(const Key& placement) const;
  std::pair<Obstacle, std::string> obstacle_to(const Visit& visit,
                                               const Visit::Proposed& proposal) const;
  Move consider(Visit& visit, const Visit::Proposed& proposal, const Occasion& occasion);
  bool can_be_emptied(ClusterId id, const Occasion& occasion);
  WallTime first_seen(const std::string& observation, WallTime now);

  Scheduler& scheduler_;
  Options options_;
  MovePolicy policy_;
  Budget budget_;

  ClusterId clusters_counted_ = 0;
  size_t unavailable_ = 0;
  bool counting_ = true;
  WallTime last_step_ = kNever;
  std::string pause_;
  Key next_to_list_;
  std::map<std::pair<Point, int32_t>, std::vector<Key>> listed_;  // By point and priority.
  bool listing_ = true;

  std::deque<Call> calls_;
  std::deque<Call> put_off_;
  int waits_ = 0;
  size_t extra_scans_ = 0;
  absl::flat_hash_set<Key> moving_;
  absl::flat_hash_map<ClusterId, bool> emptiable_;
  std::map<std::string, WallTime, std::less<>> marks_;
  size_t new_marks_ = 0;
  std::vector<Move> moves_;
  std::array<size_t, kObstacleNames.size()> counts_{};
};

// A whole pass at once, for a scheduler with no hub behind it: the moves that the controller would
// start now, and those that are blocked. Their claims stay in that scheduler's journal.
std::vector<Move> preview_moves(Scheduler& scheduler, WallTime now);

}  // namespace berth
