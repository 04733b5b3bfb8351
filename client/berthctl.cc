#include "client/berthctl.h"

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "base/version.h"
#include "client/commands/commands.h"
#include "client/session.h"

namespace berth {
namespace client {
namespace {

constexpr int kErrorExit = 1;

constexpr const char* kGeneralExamples = R"(Examples:
  berthctl get -A                           every placement on the current kubeconfig's hub
  berthctl explain app/web                  why it has the clusters that it has
  berthctl plan --lose region=eu            what would move if a region were lost
  berthctl schedule -f manifests/           schedule files, with no hub at all
  berthctl drain-status berlin              follow a drain to its end

Exit status: 0, or 1 after an error, or 2 if plan or diff would remove a cluster, lint finds an
error or a drain cannot end. `berthctl COMMAND --help` has more.)";

class ParserFlags final : public Flags {
 public:
  ParserFlags(CLI::App& app, const char* group) : app_(app), group_(group) {}

  void toggle(const char* names, bool& value, const char* help) override {
    app_.add_flag(names, value, std::string(help))->group(group_);
  }
  void text(const char* names, const char* shape, std::string& value, const char* help) override {
    add(names, shape, value, help)->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }
  void required(const char* names, const char* shape, std::string& value,
                const char* help) override {
    add(names, shape, value, help)->required();
  }
  void repeated(const char* names, const char* shape, std::vector<std::string>& values,
                const char* help) override {
    app_.add_option(
            names,
            [&values](const CLI::results_t& given) {
              values = given;
              return true;
            },
            help)
        ->type_name(shape)
        ->group(group_)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

 private:
  CLI::Option* add(const char* names, const char* shape, std::string& value, const char* help) {
    return app_.add_option(names, value, help)->type_name(shape)->group(group_);
  }

  CLI::App& app_;
  const char* group_;
};

void declare_settings(CLI::App& app, Settings& settings) {
  ParserFlags source(app, "Where to look (the current kubeconfig's hub by default)");
  source.repeated("-f,--filename", "PATH", settings.files, "A file, a folder or -; repeatable");
  source.text("--kubeconfig", "FILE", settings.kubeconfig, "A hub; it is only read");
  source.text("--context", "NAME", settings.context, "A context of the kubeconfig");
  source.text("--hub-namespace", "NAME", settings.hub_namespace,
              "Of berth-config (open-cluster-management-hub)");
  source.text("--scheduler-config", "FILE", settings.scheduler_config,
              "In place of the ConfigMap berth-config");
  source.text("--server", "HOST:PORT", settings.server, "A running Berth's gRPC address");

  ParserFlags server(app, "With --server (beside it, --kubeconfig or --context lends credentials)");
  server.toggle("--plaintext", settings.plaintext, "No TLS, for a Berth on the embedded hub");
  server.text("--token", "TOKEN", settings.token, "A bearer token that the hub knows");
  server.text("--token-file", "FILE", settings.token_file, "The same, kept off the command line");
  server.text("--certificate-authority", "FILE", settings.certificate_authority,
              "Who vouches for the server");
  server.text("--tls-server-name", "NAME", settings.tls_server_name, "The name in its certificate");
  server.toggle("--insecure-skip-tls-verify", settings.skip_tls_verify, "Trust any certificate");

  ParserFlags general(app, "For every command");
  general.text("-n,--namespace", "NAME", settings.ns, "For names and objects that have none");
  general.toggle("-A,--all-namespaces", settings.all_namespaces, "Cover every namespace");
  general.text("-o,--output", "FORMAT", settings.output, "table, yaml or json");
  general.text("--now", "TIME", settings.now, "Fix the clock: 2027-01-01T12:00:00Z");
}

std::string shared_help(const CLI::App& app, const CLI::Formatter& formatter) {
  std::string help;
  for (const std::string& group : app.get_groups()) {
    if (group == "Options") continue;
    help += formatter.make_group(group, false, app.get_options([&](const CLI::Option* o) {
      return o->get_group() == group;
    }));
  }
  return help;
}

// Why the first word that nothing took is wrong.
std::string complaint_about(const std::string& word, const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  std::vector<std::string> names;
  if (word.starts_with('-')) {
    for (const CLI::App* scope : {&app, chosen.empty() ? &app : chosen[0]}) {
      for (const CLI::Option* option : scope->get_options()) names.push_back(option->get_name());
    }
  } else if (chosen.empty()) {
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  } else {
    return fmt::format("{} has no use for {}", chosen[0]->get_name(), quote(word));
  }
  // What follows '=' may be a secret.
  const std::string typed = word.substr(0, word.find('='));
  const std::string hint =
      did_you_mean(typed, std::vector<std::string_view>(names.begin(), names.end()));
  return fmt::format("there is no {} {}{}", word.starts_with('-') ? "flag" : "command",
                     quote(typed), hint.empty() ? "; see --help" : hint);
}

int fail(std::string_view message) {
  notify(message);
  return kErrorExit;
}

int run_berthctl(int argc, const char* const* argv, const Registry& registry) {
  const bool as_plugin = argc > 0 && std::string_view(argv[0]).ends_with("kubectl-berth");
  CLI::App app(
      "Shows why Open Cluster Management's placements have the clusters that they have,\n"
      "and what a change would do. It never writes to a hub.",
      as_plugin ? "kubectl berth" : "berthctl");
  const auto formatter = std::make_shared<CLI::Formatter>();
  formatter->column_width(34);
  app.formatter(formatter);
  app.set_version_flag("--version", fmt::format("berthctl {}", version()));
  app.fallthrough()->allow_extras()->require_subcommand(0, 1);
  Settings settings;
  declare_settings(app, settings);

#define BERTH_COMMAND_INFO(name) commands::name(),
  const CommandInfo known[] = {BERTH_COMMANDS(BERTH_COMMAND_INFO)};
#undef BERTH_COMMAND_INFO
  std::map<const CLI::App*, std::pair<const CommandInfo*, std::unique_ptr<Command>>> commands;
  for (const CommandInfo& info : known) {
    CLI::App* parser = app.add_subcommand(info.name, info.summary)->group("Commands");
    parser->footer([&] { return shared_help(app, *formatter).substr(1) + "\n" + info.details; });
    ParserFlags flags(*parser, "Options");
    (commands[parser] = {&info, info.make()}).second->declare(flags);
  }
  app.footer(kGeneralExamples);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& shown) {
    return app.exit(shown);
  } catch (const CLI::ParseError& error) {
    return fail(fmt::format("{}; see --help", error.what()));
  }
  if (const std::vector<std::string> extra = app.remaining(true); !extra.empty())
    return fail(complaint_about(extra[0], app));
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return kErrorExit;
  }

  const auto& [info, command] = commands.at(app.get_subcommands()[0]);
  Session session(std::move(settings), registry);
  if (const Result<> opened =
          session.open(info->needs_objects && command->needs_objects(session.settings()));
      !opened)
    return fail(opened.error().message);
  const Result<Exit> exit = command->run(session);
  return exit ? static_cast<int>(*exit) : fail(exit.error().message);
}

}  // namespace
}  // namespace client

int berthctl_main(int argc, const char* const* argv, const Registry& registry) {
  return client::run_berthctl(argc, argv, registry);
}

}  // namespace berth
