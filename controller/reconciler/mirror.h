#pragma once

#include <array>
#include <functional>

#include "controller/reconciler/protocol.h"
#include "controller/scheduler/scheduler.h"

namespace berth {

// Keeps the scheduler's fleet equal to the hub, from two sources that race: watches, and the
// replies to our own requests. The newer version wins, and the echo of a write changes nothing.
class Mirror {
 public:
  // `on_change` hears of every change but those that our own writes made.
  Mirror(Scheduler& scheduler, std::function<void(const Change&)> on_change)
      : scheduler_(scheduler), on_change_(std::move(on_change)) {}

  void observe(const HubEvent& event);
  // Every kind has been listed, and none is being listed again.
  bool is_current() const;

  // At most one request for an object at a time. Its events are held back until the reply.
  void request_sent(const ObjectId& id) { held_back_.try_emplace(id); }
  // Stores what the reply shows. What was held back may be newer still, so release it next.
  Change request_ended(const Write& request, const WriteResult& result);
  void release_held_back(const ObjectId& id);

 private:
  struct Sighting {
    std::optional<Object> object;  // Nothing if it is gone.
    std::string version;
  };
  struct Listing {
    bool complete = false;
    absl::flat_hash_set<Key> unseen;   // Known from before, and not yet in this list.
    absl::flat_hash_set<Key> replied;  // A reply since the list began may be newer than the list.
  };

  void start_list(Kind kind);
  void complete_list(const ListComplete& list);
  void sight(const ObjectId& id, Sighting sighting, bool from_list);
  bool is_stale(const ObjectId& id, const Sighting& sighting);
  Change store(const ObjectId& id, const std::optional<Object>& object);

  Scheduler& scheduler_;
  std::function<void(const Change&)> on_change_;
  std::array<Listing, kKinds.size()> listings_;
  absl::flat_hash_map<ObjectId, std::optional<Sighting>> held_back_;
  // The last version of each object that a reply has shown to be gone, until the watch agrees.
  absl::flat_hash_map<ObjectId, std::string> gone_;
};

// The kinds that the reconciler writes. A new leader lists them again before it does.
inline constexpr std::array kWrittenKinds = {Kind::kPlacement, Kind::kPage, Kind::kConfigMap};

}  // namespace berth
