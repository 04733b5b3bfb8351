#include "controller/inspect/explain.h"

#include "base/files.h"
#include "base/names.h"
#include "base/text.h"
#include "client/commands/commands.h"
#include "client/output/message_json.h"
#include "client/output/pages.h"
#include "client/output/screens.h"
#include "client/session.h"

namespace berth::client {
namespace {

JsonDocument with_ocm_fields(const api::Explanation& explanation) {
  const JsonDocument own = to_document(explanation);
  JsonBuilder out;
  out.object([&] {
    for (const auto [key, value] : own.root().fields()) {
      if (key != "manifest" && key != "nextPageToken") out.field(key, value);
    }
    write_ocm_fields(explanation, out);
  });
  return out.document();
}

class ExplainCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.required("placement", "NS/NAME", placement_, "The placement");
    flags.text("-c,--cluster", "NAME", cluster_, "Why this cluster is in, or is not");
    flags.toggle("--all", all_, "List every cluster, however many there are");
    flags.text("--html", "FILE", html_, "Also write the answer as one HTML page");
  }

  Result<Exit> run(Session& session) override {
    const Result<Key> key = session.placement_key(placement_);
    if (!key) return error_of(key);
    if (!cluster_.empty() && !is_dns_subdomain(cluster_))
      return invalid("--cluster: {} must be {}", quote(cluster_), kDnsSubdomainRule);
    api::ExplainRequest request;
    address(request, *key);
    request.set_cluster(cluster_);
    request.set_now(session.settings().now);
    const Result<api::Explanation> answer = session.source().explain(request);
    if (!answer) return error_of(answer);

    if (!html_.empty()) {
      if (const Result<> saved = replace_file(html_, explanation_page(*answer)); !saved)
        return error_of(saved);
    }
    return exit_with(session.print([&] { return with_ocm_fields(*answer); },
                                   [&](Screen& screen) {
                                     cluster_.empty()
                                         ? show_explanation(*answer, all_, session.now(), screen)
                                         : show_cluster(*answer, session.now(), screen);
                                   }));
  }

 private:
  std::string placement_;
  std::string cluster_;
  std::string html_;
  bool all_ = false;
};

}  // namespace

CommandInfo commands::explain() {
  return {
      "explain", "Show why a placement has the clusters that it has",
      R"(Schedules the placement against the decisions that stand now, and shows the working. As JSON or
YAML, the answer lists every cluster, and has the keys of OCM's debug endpoint as well.

Examples:
  berthctl explain app/web
  berthctl explain app/web --cluster madrid
  berthctl explain app/web -f manifests/ --html web.html)",
      [] { return std::make_unique<ExplainCommand>(); }};
}

}  // namespace berth::client
