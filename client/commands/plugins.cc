#include <absl/strings/str_join.h>

#include "base/text.h"
#include "client/commands/commands.h"
#include "client/session.h"
#include "plugins/framework/terms.h"

namespace berth::client {
namespace {

using ListedPlugin = api::ListPluginsResponse::Plugin;

std::string by_default(const ListedPlugin& plugin) {
  if (plugin.weight() != 0)
    return fmt::format("{}weight {}", plugin.enabled() ? "" : "off, ", plugin.weight());
  if (!plugin.enabled()) return "off";
  return std::ranges::count(plugin.points(), "Score") > 0 ? "if named" : "on";
}

void show_plugins(const api::ListPluginsResponse& answer, Screen& screen) {
  std::vector<Line> rows{titles({"PLUGIN", "POINTS", "DEFAULT", "DESCRIPTION"})};
  for (const ListedPlugin& plugin : answer.plugins())
    rows.push_back({{plugin.name()},
                    {absl::StrJoin(plugin.points(), ",")},
                    {by_default(plugin)},
                    {plugin.description()}});
  screen.table(rows);
  screen.line();
  screen.line(
      {{"`berthctl plugins NAME` shows a plugin's config and annotations.", Style::kFaint}});
}

void show_plugin(const ListedPlugin& plugin, Screen& screen) {
  screen.line({{plugin.name() + "  ", Style::kBold}, {plugin.description()}});
  screen.table({{{"points", Style::kFaint}, {absl::StrJoin(plugin.points(), ", ")}},
                {{"default", Style::kFaint}, {by_default(plugin)}}},
               "  ");
  const auto show_fields = [&](const char* heading, const auto& fields, std::string_view prefix) {
    if (fields.empty()) return;
    std::vector<Line> rows;
    for (const api::ListPluginsResponse::Field& field : fields) {
      rows.push_back({{std::string(prefix) + field.name()},
                      {field.type(), Style::kFaint},
                      {field.default_value().empty() ? "" : "default " + field.default_value()}});
    }
    screen.heading(heading);
    screen.table(rows, "  ");
  };
  show_fields("Config", plugin.config(), "");
  show_fields("Annotations", plugin.annotations(), kAnnotationPrefix);
}

class PluginsCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("plugin", "NAME", name_, "One plugin, with its config and annotations");
  }

  Result<Exit> run(Session& session) override {
    const Result<api::ListPluginsResponse> answer = session.source().plugins();
    if (!answer) return error_of(answer);
    if (name_.empty())
      return exit_with(
          session.print(*answer, [&](Screen& screen) { show_plugins(*answer, screen); }));
    std::vector<std::string_view> known;
    for (const ListedPlugin& plugin : answer->plugins()) {
      if (plugin.name() == name_)
        return exit_with(
            session.print(plugin, [&](Screen& screen) { show_plugin(plugin, screen); }));
      known.push_back(plugin.name());
    }
    return failure(Error::Kind::kNotFound, "there is no plugin {}{}", quote(name_),
                   did_you_mean(name_, known));
  }

 private:
  std::string name_;
};

}  // namespace

CommandInfo commands::plugins() {
  return {"plugins", "List the plugins, or show one's config and annotations",
          R"(Those of this berthctl, or with --server, those of that Berth.

Examples:
  berthctl plugins
  berthctl plugins ResourceFit)",
          [] { return std::make_unique<PluginsCommand>(); }, false};
}

}  // namespace berth::client
