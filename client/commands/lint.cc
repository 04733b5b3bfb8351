#include "base/text.h"
#include "client/commands/commands.h"
#include "client/output/words.h"
#include "client/session.h"

namespace berth::client {
namespace {

bool is_error(const api::LintResponse::Finding& finding) {
  return finding.severity() == api::LintResponse::SEVERITY_ERROR;
}

class LintCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.toggle("--strict", strict_, "Exit with 2 for warnings too");
  }

  Result<Exit> run(Session& session) override {
    api::LintRequest request;
    request.set_namespace_(session.scope());
    request.set_now(session.settings().now);
    const Result<api::LintResponse> answer = session.source().lint(request);
    if (!answer) return error_of(answer);
    const auto errors = static_cast<size_t>(std::ranges::count_if(answer->findings(), is_error));
    const size_t warnings = answer->findings_size() - errors;

    const auto show = [&](Screen& screen) {
      std::vector<Line> rows;
      for (const api::LintResponse::Finding& finding : answer->findings()) {
        rows.push_back(
            {{name_in(finding)},
             is_error(finding) ? Span{"error", Style::kBad} : Span{"warning", Style::kCaution},
             {finding.check(), Style::kFaint},
             {finding.message()}});
      }
      screen.table(rows);
      if (!rows.empty()) screen.line();
      screen.line({{fmt::format("{} and {} in {}.", count_of(errors, "error"),
                                count_of(warnings, "warning"),
                                count_of(answer->placements(), "placement"))}});
    };
    return exit_with(session.print(*answer, show), errors > 0 || (strict_ && warnings > 0));
  }

 private:
  bool strict_ = false;
};

}  // namespace

CommandInfo commands::lint() {
  return {
      "lint", "Find placements that cannot do what they say",
      R"(Errors: a placement is misconfigured or held, has no binding, matches nothing, requests more
than any cluster holds, or waits for a gang or for company that does not exist.
Warnings: part of its spec or annotations can have no effect. Exits with 2 if there is an error.

Examples:
  berthctl lint -A
  berthctl lint -f manifests/ --strict)",
      [] { return std::make_unique<LintCommand>(); }};
}

}  // namespace berth::client
