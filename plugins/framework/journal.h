#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/kind.h"
#include "plugins/framework/id_set.h"
#include "plugins/framework/note.h"

namespace berth {

// A decision that is promised and not yet written. Its room is kept for it. Nothing is done about
// it until the hub has stored the journal with it, so a new leader can always finish the job.
struct Claim {
  std::string cluster;
  Note note;
  WallTime until = kNever;
  uint64_t revision = 0;  // Of the first journal that has it; 0 until it is in one.

  std::vector<Key> victims;  // They must give the cluster up first.

  // Of a move.
  std::string replaces;
  std::string strategy;
  std::string reason;

  bool is_move() const { return !replaces.empty(); }

  bool operator==(const Claim&) const = default;
};

// What must outlive a leader, and has no place in the decisions.
struct Journal {
  static constexpr int64_t kVersion = 1;
  static constexpr std::string_view kDataKey = "journal.json";

  // A move that has ended. It counts against the budgets, and bars the way back.
  struct Move {
    Key placement;
    std::string from;
    WallTime at;
  };
  struct Pool {
    IdSet issued;                        // In use, or released too recently to be used again.
    std::map<WallTime, IdSet> released;  // The latter, by when.
  };

  uint64_t revision = 0;      // Grows with every change that must be stored.
  std::string configuration;  // The last good one.
  std::map<Key, std::vector<Claim>> claims;
  std::vector<Move> moves;
  std::map<std::string, Pool, std::less<>> pools;
  // When a strategy first saw something that it has seen at every pass since.
  std::map<std::string, WallTime, std::less<>> marks;
  // When each cluster's availability last changed, oldest first.
  std::map<std::string, std::vector<WallTime>, std::less<>> flips;

  static Result<Journal> decode(std::string_view text);
  std::string encode() const;

  // How many more claims it can take, and still fit in a ConfigMap.
  size_t room_for_claims() const;
};

}  // namespace berth
