#pragma once

#include <set>

#include "plugins/framework/books.h"
#include "plugins/framework/configuration.h"

namespace berth {

// What has changed in the books, for the placements that wait on them.
struct News {
  bool reconfigured = false;
  std::set<ClusterId> freed;  // They have more room.
  std::set<Input> topics;
  std::set<Key> promised;                    // A claim of theirs is now stored.
  std::set<Key> preempted;                   // So is one that names them as a victim.
  std::vector<std::pair<Key, Claim>> moved;  // These moves are complete.

  bool empty() const {
    return !reconfigured && freed.empty() && topics.empty() && promised.empty() &&
           preempted.empty() && moved.empty();
  }
};

// The only writer of the books. It rebuilds the ledger from decisions and claims, and keeps the
// working copy of the journal. Without a configuration it does nothing.
class Bookkeeper {
 public:
  explicit Bookkeeper(Fleet& fleet) : fleet_(fleet), books_(fleet) {}

  Books& books() { return books_; }
  const Books& books() const { return books_; }

  // Null if there is none. It must last until the next call.
  void reconfigure(const Configuration* configuration);
  void remember_configuration(const std::string& text);
  void observe(const Change& change);
  // Catches up with what has been observed. Call it before the books are read.
  void refresh(WallTime now);
  // When refresh() next has something to do by time alone.
  WallTime next_time() const;
  bool has_news() const { return !news_.empty(); }
  News take_news() { return std::exchange(news_, {}); }

  void reserve(const Key& placement, std::vector<Booking> bookings);
  void set_claims(const Key& placement, std::vector<Claim> claims, WallTime now);
  // At the end of a pass of the mover: its marks replace the old ones, and the flips are stored.
  void set_marks(std::map<std::string, WallTime, std::less<>> marks);

  // From now on the working copy is the truth, and only a later revision on the hub replaces it.
  void own_journal() { owns_journal_ = true; }
  // The journal as the hub has it, or null.
  void on_stored_journal(const ConfigMap* stored);
  const std::string& journal_problem() const { return journal_problem_; }
  bool journal_is_unstored() const {
    return books_.journal.revision > books_.stored_revision && !books_.journal_unreadable;
  }
  // For a caller with no hub to write it to.
  void assume_journal_stored() { set_stored_revision(books_.journal.revision); }
  const std::string& encode_journal();

 private:
  void touch() { ++books_.journal.revision; }
  void tell(Input topic);
  void rebuild();
  void rebook(const Key& placement, WallTime now);
  std::vector<Booking> credible_bookings(const Key& placement);
  void digest(WallTime now);
  void record_flips(WallTime now);
  void end_move(const Key& placement, const Claim& claim, WallTime now);
  void index_departures();
  void set_stored_revision(uint64_t revision);

  Fleet& fleet_;
  Books books_;
  const Configuration* configuration_ = nullptr;
  bool rebalances_ = false;
  bool owns_journal_ = false;
  bool needs_rebuild_ = false;
  bool flips_unstored_ = false;
  bool journal_has_shrunk_ = false;
  std::set<Key> outdated_;
  std::set<Key> doubted_;  // They have bookings on clusters that their namespace cannot reach.
  std::set<Ledger::PoolId> unchecked_ids_;
  std::vector<std::string> flipped_;
  std::pair<std::string, uint64_t> last_encoded_;  // And its revision.
  std::string journal_problem_;
  News news_;
};

}  // namespace berth
