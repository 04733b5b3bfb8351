#include "controller/hub/kube/api_objects.h"

#include "base/text.h"
#include "model/codec.h"

namespace berth {
namespace {

using Outcome = WriteResult::Outcome;
using Verb = Write::Verb;

kube::Resource resource_of(Kind kind) { return {info(kind).api_version, info(kind).plural}; }

kube::Method method_of(Verb verb) {
  switch (verb) {
    case Verb::kCreate:
      return kube::Method::kPost;
    case Verb::kReplace:
      return kube::Method::kPut;
    case Verb::kPatch:
    case Verb::kPatchStatus:
      return kube::Method::kPatch;
    case Verb::kDelete:
      return kube::Method::kDelete;
    case Verb::kRead:
      break;
  }
  return kube::Method::kGet;
}

// A page's whole status is in its patch, and to replace it costs the API server a fifth less.
void replace_status_instead(const Write& write, kube::Request& request) {
  JsonBuilder identity;
  identity.object([&] {
    identity.field("apiVersion", info(write.id.kind).api_version);
    identity.field("kind", info(write.id.kind).name);
    identity.key("metadata").object([&] { identity.field("name", write.id.key.name); });
  });
  request.method = kube::Method::kPut;
  request.body = to_json(merge_patch(write.body.root(), identity.view()).root());
}

Outcome outcome_of_failure(const kube::Reply& reply) {
  if (reply.outcome == kube::Reply::Outcome::kUnknown) return Outcome::kUnknown;
  // A 404 that names no object is about the route: an API server that is starting gives those.
  if (reply.status == 404)
    return reply.body["details"]["name"] ? Outcome::kNotFound : Outcome::kUnavailable;
  if (reply.status == 409) return Outcome::kConflict;
  if (reply.has_cause("NamespaceTerminating")) return Outcome::kTerminating;
  const bool passing =
      reply.status < 400 || reply.status >= 500 || reply.status == 401 || reply.status == 429;
  return passing ? Outcome::kUnavailable : Outcome::kRefused;
}

}  // namespace

kube::Query query_for(Kind kind, std::string_view hub_namespace) {
  return {.path = kube::collection_path(resource_of(kind),
                                        kind == Kind::kConfigMap ? hub_namespace : "")};
}

Result<std::optional<Object>> object_from_api(Kind kind, Json item) {
  const auto name = [&] { return item["metadata"]["name"].text(); };
  if (kind == Kind::kConfigMap && name() != kConfigName && name() != kJournalName)
    return std::nullopt;
  auto object = decode(kind, item, Checking::kTrusted);
  if (!object) return invalid("{} {}: {}", info(kind).name, quote(name()), object.error().text());
  return *std::move(object);
}

kube::Request request_for(const Write& write) {
  const kube::Resource resource = resource_of(write.id.kind);
  const Key& key = write.id.key;
  kube::Request request{
      .method = method_of(write.verb),
      .path = write.verb == Verb::kCreate
                  ? kube::collection_path(resource, key.ns)
                  : kube::object_path(resource, key.ns, key.name,
                                      write.verb == Verb::kPatchStatus ? "status" : ""),
      // The placement waits for the reply, and after a few tries its plan may be stale.
      .timeout = std::chrono::seconds{15},
      .max_retries = 3,
      .urgent = write.urgent};
  if (write.verb == Verb::kPatchStatus && write.id.kind == Kind::kPage) {
    replace_status_instead(write, request);
  } else if (write.body.root()) {
    request.body = to_json(write.body.root());
  }
  return request;
}

WriteResult result_of(const Write& write, const kube::Reply& reply) {
  if (!reply.ok()) return {outcome_of_failure(reply), std::nullopt, reply.message};
  if (write.verb == Verb::kDelete && reply.body["metadata"]["finalizers"].size() == 0) return {};
  Result<std::optional<Object>> object = object_from_api(write.id.kind, reply.body.root());
  if (!object) return {Outcome::kUnknown, std::nullopt, object.error().message};
  if (!*object || id_of(**object) != write.id)
    return {Outcome::kUnknown, std::nullopt, "the reply is not the object"};
  return {Outcome::kDone, *std::move(object)};
}

}  // namespace berth
