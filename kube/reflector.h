#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "kube/client.h"

namespace berth::kube {

struct Query {
  std::string path;  // From collection_path().
  std::string field_selector;
  std::string label_selector;
  // Items are decoded one by one as they arrive, so a large page costs us no memory.
  size_t page_size = 2000;
  // A watch hears a bookmark every minute. One that hears nothing for this long is replaced.
  Duration silence_limit = std::chrono::seconds{75};
};

enum class Change { kAdded, kModified, kDeleted };

// All run on the client's thread, and any may be left empty. A Json has no managedFields, and is
// valid only during the call. Each list_started is followed by items, then by list_complete or
// list_abandoned. Changes come only after a complete list.
struct ReflectorEvents {
  std::function<void()> list_started;
  std::function<void(Json item)> list_item;
  std::function<void(std::string_view resource_version)> list_complete;
  std::function<void()> list_abandoned;
  std::function<void(Change, Json object)> changed;
  // After the items or changes that one read brought: the time to pass on a batch of them.
  std::function<void()> batch_ended;
  // For logs and metrics: the reflector tries again by itself. kNotFound means there is no CRD.
  std::function<void(const Error&)> failed;
  std::function<void()> watch_restarted;  // A watch, other than the first, has opened.
};

// Follows one collection, by list and then watch, from construction until destruction. It is
// made and destroyed on any thread, but not in one of its events, and before its client.
class Reflector {
 public:
  Reflector(Client& client, Query query, ReflectorEvents events);
  ~Reflector();

  // From any thread. Drops what is under way and lists again: the next list to start reflects
  // every write that was acknowledged before this call.
  void relist();

 private:
  class Core;
  net::LoopThread& thread_;
  std::unique_ptr<Core> core_;
};

// Lists once, and blocks. `on_item` runs on the client's thread. Returns the resourceVersion.
Result<std::string> list_all(Client& client, const Query& query,
                             const std::function<void(Json item)>& on_item);

}  // namespace berth::kube
