#include "client/commands/commands.h"
#include "client/output/screens.h"
#include "client/session.h"

namespace berth::client {
namespace {

class HistoryCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.required("placement", "NS/NAME", placement_, "The placement");
  }

  Result<Exit> run(Session& session) override {
    const Result<Key> key = session.placement_key(placement_);
    if (!key) return error_of(key);
    api::GetHistoryRequest request;
    address(request, *key);
    const Result<api::History> answer = session.source().history(request);
    if (!answer) return error_of(answer);
    return exit_with(session.print(*answer, [&](Screen& screen) {
      for (const api::Change& change : answer->changes()) show_change(change, screen);
      if (answer->changes().empty()) {
        notify(fmt::format("this Berth started at {}, and remembers no change", answer->since()));
      } else if (answer->onlooker()) {
        notify("this Berth only looks on; the controller that leads knows the causes");
      }
    }));
  }

 private:
  std::string placement_;
};

}  // namespace

CommandInfo commands::history() {
  return {"history", "Show a placement's latest changes, and their causes",
          R"(Needs --server: a running Berth keeps up to 32 changes of each placement in memory.

Examples:
  berthctl history app/web --server 127.0.0.1:8444 --plaintext)",
          [] { return std::make_unique<HistoryCommand>(); }, false};
}

}  // namespace berth::client
