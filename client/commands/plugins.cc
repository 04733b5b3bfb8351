#include <absl/strings/str_join.h>

#include "client/commands/commands.h"
#include "client/session.h"

namespace berth::client {
namespace {

class PluginsCommand final : public Command {
 public:
  Result<Exit> run(Session& session) override {
    const Result<api::ListPluginsResponse> answer = session.source().plugins();
    if (!answer) return error_of(answer);
    return exit_with(session.print(*answer, [&](Screen& screen) {
      std::vector<Line> rows{titles({"PLUGIN", "POINTS", "DEFAULT", "DESCRIPTION"})};
      for (const api::ListPluginsResponse::Plugin& plugin : answer->plugins()) {
        const std::string points = absl::StrJoin(plugin.points(), ",");
        const std::string by_default = !plugin.enabled() ? "off"
                                       : plugin.weight() != 0
                                           ? fmt::format("weight {}", plugin.weight())
                                       : points == "Score" ? "if named"
                                                           : "on";
        rows.push_back({{plugin.name()}, {points}, {by_default}, {plugin.description()}});
      }
      screen.table(rows);
    }));
  }
};

}  // namespace

CommandInfo commands::plugins() {
  return {"plugins", "List the plugins",
          R"(Those of this berthctl, or with --server, those of that Berth.

Examples:
  berthctl plugins)",
          [] { return std::make_unique<PluginsCommand>(); }, false};
}

}  // namespace berth::client
