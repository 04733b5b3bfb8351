#include "client/commands/commands.h"
#include "client/output/screens.h"
#include "client/session.h"

namespace berth::client {
namespace {

class RebalanceCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.toggle("--all", all_, "List every move, however many there are");
  }

  Result<Exit> run(Session& session) override {
    api::RebalanceRequest request;
    request.set_now(session.settings().now);
    const Result<api::Rebalancing> answer = session.source().rebalance(request);
    if (!answer) return error_of(answer);
    return exit_with(
        session.print(*answer, [&](Screen& screen) { show_rebalancing(*answer, all_, screen); }));
  }

 private:
  bool all_ = false;
};

}  // namespace

CommandInfo commands::rebalance() {
  return {
      "rebalance", "Preview the mover's next pass, and what blocks the other moves",
      R"(Runs the strategies on a copy of the hub, with the budgets as the journal has them. It moves
nothing, and covers every namespace.

Examples:
  berthctl rebalance
  berthctl rebalance --scheduler-config next.yaml
  berthctl rebalance --now 2027-01-01T13:00:00Z -o json)",
      [] { return std::make_unique<RebalanceCommand>(); }};
}

}  // namespace berth::client
