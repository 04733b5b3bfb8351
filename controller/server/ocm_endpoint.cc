#include "controller/server/ocm_endpoint.h"

#include "controller/inspect/explain.h"

namespace berth {
namespace {

net::HttpResponse json_response(int status, std::invocable<JsonBuilder&> auto write_fields) {
  JsonBuilder out;
  out.object([&] { write_fields(out); });
  return {.status = status, .content_type = "application/json", .body = to_json(out.view())};
}

net::HttpResponse error_response(int status, std::string_view message) {
  return json_response(status, [&](JsonBuilder& out) { out.field("error", message); });
}

Result<api::ExplainRequest> question_in(const net::HttpRequest& request) {
  api::ExplainRequest question;
  if (request.method == "POST") {
    if (request.body.empty()) return invalid("the body must be a Placement");
    // OCM takes a body without apiVersion and kind.
    const Result<JsonDocument> body = parse_json(request.body);
    if (!body) return invalid("the body is not JSON: {}", body.error().message);
    JsonBuilder type;
    type.object([&] {
      type.field("apiVersion", info(Kind::kPlacement).api_version);
      type.field("kind", info(Kind::kPlacement).name);
    });
    question.set_manifest(to_json(merge_patch(type.view(), body->root()).root()));
    return question;
  }
  constexpr std::string_view kPrefix = "/debug/placements/";
  const Result<std::string> key = net::url_unescape(request.path().substr(kPrefix.size()));
  const size_t slash = key ? key->find('/') : std::string::npos;
  if (slash == std::string::npos) return invalid("the path must be {}NAMESPACE/NAME", kPrefix);
  question.set_namespace_(key->substr(0, slash));
  question.set_name(key->substr(slash + 1));
  return question;
}

int http_status_of(const Refusal& refusal) {
  if (refusal.limit != Refusal::Limit::kNone)
    return refusal.limit == Refusal::Limit::kBusy ? 429 : 504;
  switch (refusal.error.kind) {
    case Error::Kind::kInvalid:
      return 400;
    case Error::Kind::kUnauthenticated:
      return 401;
    case Error::Kind::kForbidden:
      return 403;
    case Error::Kind::kNotFound:
      return 404;
    default:
      return 503;
  }
}

}  // namespace

net::HttpResponse ocm_refusal(const Refusal& refusal) {
  return error_response(http_status_of(refusal), refusal.error.message);
}

net::HttpResponse answer_ocm_request(DebugApi& debug, const kube::User& user,
                                     const net::HttpRequest& request) {
  if (request.method != "GET" && request.method != "POST")
    return error_response(405, "use GET or POST");
  const Result<Caller> caller = debug.gate().identify(user);
  if (!caller) return ocm_refusal(caller.error());
  const Result<api::ExplainRequest> question = question_in(request);
  if (!question) return ocm_refusal(question.error());
  const Served<api::Explanation> explanation = debug.explain_whole({*caller}, *question);
  if (!explanation) return ocm_refusal(explanation.error());
  return json_response(200, [&](JsonBuilder& out) { write_ocm_fields(*explanation, out); });
}

}  // namespace berth
