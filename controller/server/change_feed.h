#pragma once

#include <condition_variable>
#include <mutex>

#include "controller/inspect/api.h"
#include "controller/server/desk.h"

namespace berth {

// Hands changes to watchers, and never waits for one. Any thread may use it.
class ChangeFeed {
 public:
  using Batch = std::vector<std::shared_ptr<const DecisionChange>>;

  // Receives from its construction to its destruction, which must come before the feed's.
  class Reader {
   public:
    Reader(ChangeFeed& feed, api::WatchChangesRequest request);
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader();

    // What has come since the last call; empty if nothing comes within `patience`.
    Served<Batch> next(Duration patience);

   private:
    friend class ChangeFeed;

    ChangeFeed& feed_;
    const api::WatchChangesRequest request_;
    std::condition_variable changed_;
    Batch waiting_;
    size_t moves_behind_ = 0;
  };

  explicit ChangeFeed(size_t most_moves_behind) : most_moves_behind_(most_moves_behind) {}

  void publish(const DecisionChange& change);
  // Ends every watch.
  void close();

 private:
  const size_t most_moves_behind_;
  std::mutex mutex_;
  std::vector<Reader*> readers_;
  bool closed_ = false;
};

}  // namespace berth
