#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/time.h"

namespace berth::kube {

struct Resource {
  std::string_view api_version;  // "v1", or "coordination.k8s.io/v1".
  std::string_view plural;
};

// Escaped paths. An empty namespace means all of them, or a kind that has none. A name that no
// object can have ("", "..", "a/b") gives an empty path, which Client refuses to send.
std::string collection_path(const Resource& resource, std::string_view name_space = {});
std::string object_path(const Resource& resource, std::string_view name_space,
                        std::string_view name, std::string_view subresource = {});
// Adds key=value to the query, unless the value is empty.
void add_query(std::string& path, std::string_view key, std::string_view value);

enum class Method { kGet, kPost, kPut, kPatch, kDelete };
std::string_view to_string(Method method);

struct Request {
  Method method = Method::kGet;
  std::string path;
  std::string body;
  std::string content_type;  // Empty means JSON, and for PATCH a JSON merge patch.
  // For each attempt, from when it leaves the queue.
  Duration timeout = std::chrono::seconds{30};
  int max_retries = 10;       // Of 429 and 5xx replies that carry a Retry-After.
  bool urgent = false;        // Goes before every queued request that is not.
  bool unthrottled = false;   // Skips the queue and both of its limits.
  bool harmless = false;      // Changes nothing, so like a GET it may be sent twice.
  bool expects_text = false;  // The reply is not JSON.
};

Error::Kind error_kind(int status);

struct Reply {
  enum class Outcome {
    kDone,        // 2xx.
    kNotApplied,  // Refused, or never sent.
    kUnknown,     // It may have landed, and may yet.
  };

  Outcome outcome = Outcome::kNotApplied;
  int status = 0;       // HTTP's, or 0 if no usable reply came.
  JsonDocument body;    // The object without managedFields, or a Status.
  std::string text;     // The body, if it is not JSON.
  std::string message;  // Unless ok(): the request and what went wrong, fit for a log.
  std::optional<Duration> retry_after;
  bool abandoned = false;  // By abandon_unsent() or may_send.

  bool ok() const { return outcome == Outcome::kDone; }
  // From the Status: "AlreadyExists", "Conflict", "NotFound".
  std::string_view reason() const { return ok() ? std::string_view() : body["reason"].text(); }
  // From the Status: "NamespaceTerminating".
  bool has_cause(std::string_view cause) const;
  Error error() const;
};

}  // namespace berth::kube
