#include "client/commands/commands.h"
#include "client/output/screens.h"
#include "client/session.h"

namespace berth::client {
namespace {

class WatchCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("placement", "NS/NAME", placement_, "Only this placement");
  }

  Result<Exit> run(Session& session) override {
    const Result<Key> key =
        placement_.empty() ? Key{session.scope(), ""} : session.placement_key(placement_);
    if (!key) return error_of(key);
    api::WatchChangesRequest request;
    address(request, *key);
    const auto on_start = [&] {
      notify("watching " + (key->ns.empty()     ? "all namespaces"
                            : key->name.empty() ? "the namespace " + key->ns
                                                : key->text()));
    };
    return exit_with(session.source().watch(request, on_start, [&](const api::Change& change) {
      return session.print(change, [&](Screen& screen) { show_change(change, screen); }, true);
    }));
  }

 private:
  std::string placement_;
};

}  // namespace

CommandInfo commands::watch() {
  return {
      "watch", "Print each cluster that enters or leaves a placement, as it happens",
      R"(Only the Berth that makes a change knows its cause, so name it with --server to see causes.
As JSON, each change is one line.

Examples:
  berthctl watch -A
  berthctl watch app/web --server 127.0.0.1:8444 --plaintext)",
      [] { return std::make_unique<WatchCommand>(); }};
}

}  // namespace berth::client
