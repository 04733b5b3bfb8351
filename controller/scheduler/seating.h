#pragma once

#include "controller/scheduler/occasion.h"
#include "controller/scheduler/plan.h"

namespace berth {

// Who gets a seat under a configured profile: held clusters, then those that the journal has
// promised, then the best of the rest, and then those on which room can be made.
class Seating {
 public:
  // The filters have run, and `ranker` has the clusters that may be picked.
  Seating(const Books& books, const Handle& handle, const Occasion& occasion, Plan& plan);

  Status run(Ranker& ranker);

  Draft& draft() { return draft_; }
  // How many seats the reservers allow in all.
  size_t allowed() const { return allowed_; }
  // Null if the cluster is not held.
  const Note* written(ClusterId id) const;
  // The claim that a seat comes from, or that it needs because of a move or of victims; or null.
  const Claim* claim(ClusterId id) const { return find_value(claims_, id); }
  // Takes the seats of clusters that are not held away again.
  void drop_fresh();

 private:
  void add_seat(ClusterId id);
  void close_draft();
  std::vector<ClusterId> seated() const;
  Status keep_held(Ranker& ranker);
  void honour(const Claim& claim);
  bool room_is_coming(ClusterId id) const;
  Reserver::Allowance allowance();
  Status select_continuously(Ranker& ranker, size_t most);
  Status fill(Ranker& ranker, size_t vacancies);

  const Books& books_;
  const Handle& handle_;
  const Occasion& occasion_;
  const Pipeline& pipeline_;
  Plan& plan_;
  const size_t wanted_;
  const std::vector<Booking> written_;
  absl::flat_hash_map<ClusterId, const Note*> notes_;
  absl::node_hash_map<ClusterId, Claim> claims_;
  ClusterBits replaced_;
  size_t allowed_ = SIZE_MAX;
  Draft draft_;
};

}  // namespace berth
