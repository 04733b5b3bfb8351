#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "kube/client.h"

namespace berth::kube {

struct ObjectReference {
  std::string api_version;
  std::string kind;
  std::string name_space;
  std::string name;
  std::string uid;
  std::string resource_version;
};

// Text that is too long for the API server is cut.
struct Event {
  bool warning = false;
  std::string reason;
  std::string action;
  std::string note;
  ObjectReference regarding;
  std::optional<ObjectReference> related;
};

// Writes events.k8s.io/v1 events, on a client of its own. An event that differs from a recent one
// only in its note is counted in that one's series. Any thread may call.
class EventSink {
 public:
  struct Options {
    std::string controller;  // The instance is this, '-' and the host's name.
    size_t max_queued = 1000;
    size_t max_in_flight = 2;
    double qps = 0;  // These four are as in ClientOptions.
    int burst = 0;
    std::function<bool()> may_send;
    RequestObserver observer;
  };
  struct Counts {
    uint64_t written = 0;
    uint64_t dropped = 0;  // The queue was full, or the write failed.
  };

  EventSink(Endpoint::Shared endpoint, Options options);
  ~EventSink();

  // Never blocks.
  void record(Event event);

  // While paused, events are queued and none is sent. Cheap enough to call on every change.
  void pause();
  void resume();

  Counts counts() const;

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace berth::kube
