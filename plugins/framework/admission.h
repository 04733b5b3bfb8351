#pragma once

#include <functional>
#include <set>

#include "plugins/framework/note.h"
#include "plugins/framework/plugin.h"

// The extension points that only a configured profile has: from the queue to the write.
namespace berth {

class QueueSort : public virtual Plugin {
 public:
  // Among placements that are equally pressing, the higher goes first.
  virtual int32_t priority() const = 0;
};

// A full cluster, and who would have to leave it.
struct Nomination {
  ClusterId cluster = 0;
  std::vector<Key> victims;
  int64_t harm = 0;  // Less is better.
};

// Victims that have been struck off, each on one cluster.
using Spared = std::set<std::pair<ClusterId, Key>>;

// Asked when fewer clusters fit than are wanted.
class PostFilter : public virtual Plugin {
 public:
  // Adds each of `full` on which room can be made. The framework chooses among them.
  virtual Status nominate(const Handle& /*handle*/, const ClusterBits& /*full*/,
                          const Spared& /*spared*/, std::vector<Nomination>& /*nominations*/) {
    return {};
  }
  // May strike victims off those that were chosen. The framework then starts again without them.
  virtual Status review(const Handle& /*handle*/, std::span<const Nomination> /*chosen*/,
                        Spared& /*spared*/) {
    return {};
  }
};

// The decisions that a placement is about to have.
struct Draft {
  struct Seat {
    ClusterId cluster = 0;
    bool fresh = false;  // The placement does not hold the cluster yet.
    // What the decision says now, or has been promised. Null for a new pick.
    const Note* before = nullptr;
    // What it will say. It starts with `since` and the words that Berth does not know.
    Note note;
    bool journal_first = false;  // The journal must have the note before a page does.
  };

  std::vector<Seat> seats;           // Held ones first, then promised ones, then new picks.
  std::span<const Booking> written;  // What the pages say now, leavers included.
  ClusterBits leaving;               // Held, and without a seat.
};

// Fills in notes. The framework books what they say in the ledger, and releases it again.
class Reserver : public virtual Plugin {
 public:
  struct Allowance {
    size_t most = SIZE_MAX;
    std::string why;  // "the namespace's quota of 40 cpu allows no more"
  };

  // How many seats there may be in all, given these so far. Too low a number evicts nothing.
  virtual Allowance allowance(const Handle& /*handle*/, const Draft& /*draft*/) { return {}; }
  // A warning says what a held decision still lacks, and becomes a condition.
  virtual Status reserve(const Handle& handle, Draft& draft) = 0;
  // Undoes what reserve() did outside the draft. Called in reverse order if a later step fails.
  virtual void unreserve(const Handle& /*handle*/, const Draft& /*draft*/) {}
};

class Permit : public virtual Plugin {
 public:
  // Finds another placement all the clusters that it wants, on top of the draft and of those that
  // were placed before it. If permit() succeeds, the journal promises them all in one write.
  using PlaceAlso = std::function<Status(const Key&)>;

  // Asked when the draft has new picks, or no seats at all. Unschedulable drops the new picks.
  virtual Status permit(const Handle& handle, const Draft& draft, const PlaceAlso& place_also) = 0;
};

// Commits new decisions somewhere else, once the journal has them and before a page does. Only a
// controller that writes calls it. It may be called again for the same decisions.
class Binder : public virtual Plugin {
 public:
  virtual Status pre_bind(const Handle& handle, std::span<const Booking> fresh) = 0;
};

}  // namespace berth
