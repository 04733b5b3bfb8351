#include <thread>

#include "base/names.h"
#include "base/text.h"
#include "client/commands/commands.h"
#include "client/output/drain_report.h"
#include "client/session.h"

namespace berth::client {
namespace {

// Each look schedules the whole hub, so a large one is looked at less often.
Duration pause_after(Duration look) {
  return std::max<Duration>(std::chrono::seconds{1}, 4 * look);
}

class DrainStatusCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.required("cluster", "CLUSTER", cluster_, "The cluster that is being drained");
    flags.text("--timeout", "DURATION", timeout_, "Give up after so long, such as 30m");
    flags.toggle("--once", once_, "Look once, and do not follow the drain");
    flags.toggle("--ignore-select-all", ignore_select_all_,
                 "Let placements that take every cluster stay");
  }

  Result<Exit> run(Session& session) override {
    if (!is_dns_subdomain(cluster_))
      return invalid("the cluster {} must be {}", quote(cluster_), kDnsSubdomainRule);
    const std::optional<Duration> timeout =
        timeout_.empty() ? Duration::max() : parse_duration(timeout_);
    if (!timeout || *timeout <= Duration::zero())
      return invalid("--timeout: {} is not a duration such as 30m", quote(timeout_));
    // Files do not change, and neither does a fixed clock.
    follows_ = !once_ && session.settings().files.empty() && session.settings().now.empty();

    const SteadyTime start = Now::read().steady;
    while (true) {
      const SteadyTime before = Now::read().steady;
      if (const Result<> seen = look(session); !seen) return error_of(seen);
      if (!follows_ || movable_in(*status_) == 0) return conclude(session);
      const SteadyTime now = Now::read().steady;
      if (now - start >= *timeout) {
        return unavailable("after {}, {} still has {} to move", timeout_, cluster_,
                           count_of(movable_in(*status_), "decision"));
      }
      std::this_thread::sleep_for(std::min(pause_after(now - before), *timeout - (now - start)));
    }
  }

 private:
  Result<> look(Session& session) {
    api::GetDrainStatusRequest request;
    request.set_cluster(cluster_);
    request.set_now(session.settings().now);
    Result<api::DrainStatus> answer = session.source().drain_status(request);
    if (!answer) {
      // A drain outlasts a restart of Berth or of the API server.
      if (!status_ || answer.error().kind != Error::Kind::kUnavailable) return error_of(answer);
      if (!std::exchange(cut_off_, true)) notify(answer.error().message + "; trying again");
      report_->keep_last_line();
      return {};
    }
    cut_off_ = false;
    if (status_ && status_->SerializeAsString() == answer->SerializeAsString()) return {};
    if (!status_) report_.emplace(follows_ && movable_in(*answer) > 0 && output_is_terminal());
    status_ = *std::move(answer);
    return session.print(
        *status_, [&](Screen& screen) { report_->update(*status_, screen); }, follows_);
  }

  Result<Exit> conclude(const Session& session) const {
    const auto left =
        static_cast<size_t>(std::ranges::count_if(status_->decisions(), [&](const auto& decision) {
          return !ignore_select_all_ || !decision.selects_all() ||
                 decision.outlook() != api::DrainStatus::OUTLOOK_STAYS;
        }));
    Screen screen;
    if (session.settings().output == "table") screen.line({verdict(left)});
    return exit_with(screen.flush(), left > 0);
  }

  Span verdict(size_t left) const {
    if (left == 0) return {cluster_ + " is drained.", Style::kGood};
    if (movable_in(*status_) > 0) return {cluster_ + " is not drained yet.", Style::kCaution};
    const bool all_select_all =
        std::ranges::all_of(status_->decisions(), &api::DrainStatus::Decision::selects_all);
    const char* hint = status_->taints().empty()
                           ? " To start a drain, give it a NoSelectIfNew taint."
                       : all_select_all ? " --ignore-select-all accepts that."
                                        : "";
    return {fmt::format("{} keeps {} that can never move as things stand.{}", cluster_,
                        count_of(left, "decision"), hint),
            Style::kBad};
  }

  std::string cluster_;
  std::string timeout_;
  bool once_ = false;
  bool ignore_select_all_ = false;

  bool follows_ = false;
  bool cut_off_ = false;
  std::optional<api::DrainStatus> status_;
  std::optional<DrainReport> report_;
};

}  // namespace

CommandInfo commands::drain_status() {
  return {
      "drain-status", "Show what is left on a cluster and why, until it is drained",
      R"(It only looks on: a NoSelectIfNew taint and the DrainTainted strategy do the draining. Exits with
0 once the cluster is empty, 1 at the timeout, and 2 if what is left can never move. With --once,
or on files, it exits with 2 if anything is left. As JSON, each new state is one line.

Examples:
  berthctl drain-status berlin --timeout 1h --ignore-select-all
  berthctl drain-status berlin --once -o yaml)",
      [] { return std::make_unique<DrainStatusCommand>(); }};
}

}  // namespace berth::client
