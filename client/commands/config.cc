#include "base/files.h"
#include "base/text.h"
#include "base/yaml.h"
#include "client/commands/commands.h"
#include "client/session.h"

namespace berth::client {
namespace {

std::string contents_of(const Configuration& configuration) {
  const auto profiles = std::ranges::count_if(
      configuration.profiles, [](const auto& entry) { return entry.second.configured; });
  const size_t classes = configuration.priority_classes.size();
  return fmt::format("{}, {}, {} priority {} and {}", count_of(profiles, "profile"),
                     count_of(configuration.grants.size(), "grant"), classes,
                     classes == 1 ? "class" : "classes",
                     count_of(configuration.id_pools.size(), "ID pool"));
}

class ConfigCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.required("action", "check|show", action_, "What to do");
    flags.text("file", "FILE", file_, "The same as --scheduler-config");
  }

  bool needs_objects(const Settings& settings) const override {
    return file_.empty() && settings.scheduler_config.empty();
  }

  Result<Exit> run(Session& session) override {
    constexpr std::string_view kActions[] = {"check", "show"};
    if (std::ranges::count(kActions, action_) == 0)
      return invalid("config: {} is not check or show{}", quote(action_),
                     did_you_mean(action_, kActions));
    if (file_.empty()) file_ = session.settings().scheduler_config;
    const Result<std::string> text = file_.empty() ? text_in_force(session) : read_file(file_);
    if (!text) return error_of(text);
    const Result<Configuration> configuration =
        Configuration::parse(*text, file_, session.registry());
    if (!configuration) return error_of(configuration);

    if (action_ == "show") {
      return exit_with(session.print(
          [&] { return configuration->effective; },
          [&](Screen& screen) { screen.verbatim(to_yaml(configuration->effective.root())); }));
    }
    return exit_with(session.print([] { return constant_yaml("{valid: true}"); },
                                   [&](Screen& screen) {
                                     screen.line({{"The configuration is valid: ", Style::kGood},
                                                  {contents_of(*configuration) + "."}});
                                   }));
  }

 private:
  Result<std::string> text_in_force(Session& session) const {
    const Result<HubView*> hub = session.source().hub({Kind::kConfigMap});
    if (!hub) return error_of(hub);
    const Configurator& configurator = (*hub)->scheduler().configurator();
    // The source has said what is wrong.
    if (configurator.is_lost() || (action_ == "check" && !configurator.problem().empty()))
      return invalid("the configuration is not valid");
    if (configurator.text()) return *configurator.text();
    return failure(Error::Kind::kNotFound,
                   "found no ConfigMap {} in {}; without one, OCM's rules apply", kConfigName,
                   session.settings().files.empty()
                       ? "the namespace " + session.settings().hub_namespace
                       : "the files");
  }

  std::string action_;
  std::string file_;
};

}  // namespace

CommandInfo commands::config() {
  return {
      "config", "Check the scheduler's configuration, or show it with every default",
      R"(It takes a file, or else the ConfigMap berth-config of the hub or of the manifests. A fault is an
error that names its line. While a hub's is broken, show prints the last good one.

Examples:
  berthctl config check config.yaml
  berthctl config check -f berth-config.yaml
  berthctl config show --context prod-hub -o json)",
      [] { return std::make_unique<ConfigCommand>(); }};
}

}  // namespace berth::client
