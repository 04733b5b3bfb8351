#pragma once

#include <optional>
#include <string>
#include <variant>

#include "model/objects.h"

// All that passes between the reconciler and a hub.
namespace berth {

// Each kind's events are in order. A list's items come as Upserted between these two; a list that
// starts again replaces one that did not complete.
struct ListStarted {
  Kind kind;
};
struct ListComplete {
  Kind kind;
  std::string version;
};
struct Upserted {
  Object object;
};
struct Deleted {
  ObjectId id;
  std::string version;
};
using HubEvent = std::variant<ListStarted, ListComplete, Upserted, Deleted>;

// A request in the Kubernetes API's terms.
struct Write {
  enum class Verb {
    kCreate,       // The body is the object.
    kReplace,      // The same, guarded by its metadata.resourceVersion.
    kPatch,        // The body is a merge patch, guarded by any metadata.uid and resourceVersion.
    kPatchStatus,  // The same, of the status alone.
    kDelete,       // The body is DeleteOptions, with preconditions.
    kRead,
  };

  Verb verb = Verb::kRead;
  ObjectId id;
  JsonDocument body;
  bool urgent = false;
};

struct WriteResult {
  enum class Outcome {
    kDone,
    kNotFound,
    kConflict,     // A guard did not hold, or the object to create exists.
    kTerminating,  // The namespace is going away.
    kRefused,      // It was not applied, and trying again will hardly help.
    kUnavailable,  // It was not applied.
    kUnknown,      // It may have been applied, and may still be.
  };

  Outcome outcome = Outcome::kDone;
  std::optional<Object> object;  // After kDone: the object as it now is, unless it is gone.
  std::string message;
};

}  // namespace berth
