#pragma once

#include <map>
#include <vector>

#include "base/hash_map.h"
#include "controller/reconciler/protocol.h"

namespace berth {

// Objects in memory, under the API server's rules: versions, guards, the status subresource, and
// the collection of a deleted placement's pages.
class ObjectStore {
 public:
  // What a request would do, worked out but not yet done, so that it can be made durable first.
  struct Prepared {
    WriteResult result;
    bool changes = false;
  };

  // Takes an object in as it is, with its version, and without an event.
  void restore(Object object);

  // As `kubectl apply` would, but with the status too, for kinds that Berth does not write. A
  // placement keeps the status that it has, and its generation counts the edits of its spec.
  void apply(const Object& object);
  void remove(const ObjectId& id);

  Prepared prepare(const Write& write);
  void commit(const ObjectId& id, const Prepared& prepared);
  WriteResult execute(const Write& write);

  const Object* find(const ObjectId& id) const { return find_value(objects_, id); }
  std::vector<Object> all(Kind kind) const;
  std::vector<HubEvent> list(Kind kind) const;
  // What has changed since the last call.
  std::vector<HubEvent> take_events() { return std::exchange(events_, {}); }

 private:
  std::string next_version() { return std::to_string(++version_); }
  Prepared store_as(Kind kind, Json document, const std::string& uid, int64_t generation);
  void put(Object object);

  std::map<ObjectId, Object> objects_;
  std::vector<HubEvent> events_;
  uint64_t version_ = 0;
};

}  // namespace berth
