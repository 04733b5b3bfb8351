#include "controller/server/change_feed.h"

#include "controller/inspect/listing.h"

namespace berth {

ChangeFeed::Reader::Reader(ChangeFeed& feed, api::WatchChangesRequest request)
    : feed_(feed), request_(std::move(request)) {
  const std::lock_guard lock(feed_.mutex_);
  feed_.readers_.push_back(this);
}

ChangeFeed::Reader::~Reader() {
  const std::lock_guard lock(feed_.mutex_);
  std::erase(feed_.readers_, this);
}

Served<ChangeFeed::Batch> ChangeFeed::Reader::next(Duration patience) {
  std::unique_lock lock(feed_.mutex_);
  changed_.wait_for(lock, patience, [&] { return moves_behind_ > 0 || feed_.closed_; });
  if (moves_behind_ > feed_.most_moves_behind_) {
    return Refusal::busy(
        fmt::format("the reader fell over {} moves behind; get the decisions, and watch again",
                    feed_.most_moves_behind_));
  }
  if (feed_.closed_ && waiting_.empty()) return unavailable("Berth is stopping");
  moves_behind_ = 0;
  return std::exchange(waiting_, {});
}

void ChangeFeed::publish(const DecisionChange& change) {
  std::shared_ptr<const DecisionChange> shared;
  const std::lock_guard lock(mutex_);
  for (Reader* reader : readers_) {
    if (!is_asked_for(reader->request_, change.placement)) continue;
    reader->moves_behind_ += change.added.size() + change.removed.size();
    if (reader->moves_behind_ > most_moves_behind_) {
      reader->waiting_ = {};
    } else {
      if (!shared) shared = std::make_shared<const DecisionChange>(change);
      reader->waiting_.push_back(shared);
    }
    reader->changed_.notify_one();
  }
}

void ChangeFeed::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (Reader* reader : readers_) reader->changed_.notify_one();
}

}  // namespace berth
