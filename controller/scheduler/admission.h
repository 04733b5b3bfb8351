#pragma once

#include "controller/scheduler/seating.h"
#include "controller/scheduler/trial.h"

namespace berth {

// Takes a draft through Reserve, Permit and PreBind. Each seat then either goes into the pages, or
// becomes a claim and waits: for the journal to be stored, or for victims to leave.
class Admission {
 public:
  Admission(const Surroundings& surroundings, const Handle& handle, const Occasion& occasion,
            Plan& plan)
      : surroundings_(surroundings),
        handle_(handle),
        occasion_(occasion),
        pipeline_(*plan.pipeline),
        plan_(plan),
        seating_(surroundings.books, handle, occasion, plan) {}

  // Fills in the plan's selection, bookings and claims. After a failure it has only the claims.
  Status run(Ranker& ranker);

  size_t allowed() const { return seating_.allowed(); }
  // What a selected cluster's entry says.
  const std::string& reason_of(ClusterId id);
  // The clusters that must change places in one write: one inherits the other's ID, or is its move.
  std::span<const Succession> successions() const { return successions_; }

 private:
  Status reserve();
  void unreserve();
  Status permit();
  Status place_also(const Key& other, Trial& trial);
  Status sort_seats();
  bool is_ready(const Draft::Seat& seat);
  void seat_in_pages(const Draft::Seat& seat);
  void trace_succession(const Draft::Seat& seat);
  Status pre_bind();

  const Surroundings& surroundings_;
  const Handle& handle_;
  const Occasion& occasion_;
  const Pipeline& pipeline_;
  Plan& plan_;
  Seating seating_;
  size_t reserved_ = 0;  // How many reservers have run.
  std::vector<Claim> claims_;
  size_t new_claims_ = 0;
  std::optional<size_t> room_for_claims_;
  absl::flat_hash_map<ClusterId, const Note*> notes_;  // Those that differ from what is written.
  absl::flat_hash_map<int64_t, ClusterId> leavers_by_id_;
  std::vector<Succession> successions_;
  std::pair<const Note*, std::string> last_reason_;
};

}  // namespace berth
