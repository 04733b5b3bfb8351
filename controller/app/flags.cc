#include "controller/app/flags.h"

#include <CLI/CLI.hpp>

#include "base/files.h"
#include "base/names.h"
#include "base/text.h"
#include "base/version.h"
#include "base/yaml.h"
#include "kube/config.h"

namespace berth {
namespace {

constexpr int kUsageError = 2;

// Flags that need more work once all have been read.
struct RawFlags {
  std::string listen;
  std::string grpc_listen;
  std::string operator_config;
  std::string verbosity;
  std::string log_format = "text";
  bool disable_election = false;
};

CLI::Option* add_duration(CLI::App& app, const std::string& name, Duration& target,
                          const std::string& help) {
  const auto store = [&target, name](const std::string& text) {
    const std::optional<Duration> duration = parse_duration(text);
    if (!duration || *duration < Duration::zero())
      throw CLI::ValidationError(name, quote(text) + " is not a duration such as 90s or 15m");
    target = *duration;
  };
  return app.add_option_function<std::string>(name, store, help)
      ->type_name("DURATION")
      ->default_str(format_duration(target));
}

void add_hub_flags(CLI::App& app, Flags& flags, RawFlags& raw) {
  app.option_defaults()->group("Kubernetes hub");
  CLI::Option* kubeconfig =
      app.add_option("--kubeconfig", flags.kubeconfig, "Without it, the pod's service account")
          ->type_name("FILE");
  app.add_option("--namespace", flags.hub_namespace,
                 "Of the Lease and the configuration; by default the pod's");
  app.add_option("--kube-api-qps", flags.qps, "Writes a second; by default there is no limit")
      ->check(CLI::NonNegativeNumber);
  app.add_option("--kube-api-burst", flags.burst, "With --kube-api-qps; by default twice as many")
      ->check(CLI::NonNegativeNumber);
  app.add_option("--max-in-flight", flags.max_in_flight,
                 "Writes at a time; failovers may use twice as many")
      ->check(CLI::Range(1, 256))
      ->capture_default_str();
  app.add_flag("--disable-leader-election", raw.disable_election,
               "Write without holding the Lease");
  add_duration(app, "--leader-election-lease-duration", flags.election.lease_duration,
               "How long others wait for a silent leader");
  add_duration(app, "--leader-election-renew-deadline", flags.election.renew_deadline,
               "When a leader that cannot renew gives up");
  add_duration(app, "--leader-election-retry-period", flags.election.retry_period,
               "Between renewals");
  if (!flags.writes) return;

  app.option_defaults()->group("Embedded hub");
  CLI::Option* manifests =
      app.add_option("--manifests", flags.manifests, "Follow this folder instead of an API server")
          ->type_name("DIR")
          ->excludes(kubeconfig);
  app.add_option("--state-dir", flags.state_dir, "Where decisions are kept")
      ->type_name("DIR")
      ->needs(manifests);
  app.add_flag("--once", flags.once, "Exit once every placement is settled")->needs(manifests);
}

void add_serving_flags(CLI::App& app, Flags& flags, RawFlags& raw) {
  app.option_defaults()->group("Serving");
  app.add_option(
         "--listen", raw.listen,
         "HTTPS: health, metrics, debugging. 0.0.0.0:8443, or 127.0.0.1:8443 on the embedded hub")
      ->type_name("IP:PORT");
  app.add_option("--grpc-listen", raw.grpc_listen,
                 "The debug API; by default one port above --listen")
      ->type_name("IP:PORT");
  app.add_option("--serving-cert-dir", flags.serving_cert_dir,
                 "Holds tls.crt and tls.key; without them, a self-signed pair is used")
      ->type_name("DIR")
      ->capture_default_str();
  app.add_option("--tls-min-version", flags.tls.min_version,
                 "VersionTLS10 to VersionTLS13; by default VersionTLS12");
  app.add_option("--tls-cipher-suites", flags.tls.ciphers, "IANA names, with commas between")
      ->delimiter(',')
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  app.add_option("--config", raw.operator_config,
                 "A GenericOperatorConfig, whose servingInfo overrides the two above")
      ->type_name("FILE");
}

void add_scheduling_flags(CLI::App& app, Flags& flags) {
  app.option_defaults()->group("Scheduling");
  OutageRule& outage = flags.scheduler.outage;
  app.add_option("--scheduler-config", flags.scheduler_config,
                 "Profiles and grants, reloaded live. Default: the ConfigMap berth-config")
      ->type_name("FILE");
  app.add_flag("--canonical-pages", flags.scheduler.canonical_pages,
               "Keep pages fully sorted, as OCM does; for going back to OCM");
  app.add_option(
         "--outage-min-clusters", outage.min_clusters,
         "Removals are withheld while at least this many clusters have just become unreachable,")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  app.add_option("--outage-min-percent", outage.min_percent, "and over this share of the fleet,")
      ->check(CLI::Range(0.0, 100.0))
      ->capture_default_str();
  add_duration(app, "--outage-max-age", outage.max_age,
               "where \"just\" means within this time; 0s turns it off");
}

void add_process_flags(CLI::App& app, Flags& flags, RawFlags& raw) {
  app.option_defaults()->group("Process");
  app.add_option("--log-format", raw.log_format, "")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
  app.add_option("-v,--v", raw.verbosity, "From 4 on, debugging lines are logged too")
      ->type_name("LEVEL");
  app.add_option("--terminate-on-files", flags.terminate_on_files, "Exit when one of these changes")
      ->type_name("FILE")
      ->delimiter(',')
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  // OCM's controller takes these, and they mean nothing here.
  app.add_option("--vmodule")->expected(1)->group("");
  app.add_option("--log-flush-frequency")->expected(1)->group("");
}

Result<> read_operator_config(const std::string& file, net::TlsPolicy& tls) {
  const Result<std::string> text = read_file(file);
  if (!text) return error_of(text);
  const Result<std::vector<YamlDocument>> documents = parse_yaml(*text);
  if (!documents) return invalid("{}:{}", printable(file), documents.error().message);
  for (const YamlDocument& document : *documents) {
    const Json serving = document.content["servingInfo"];
    const Json version = serving["minTLSVersion"];
    const Json ciphers = serving["cipherSuites"];
    if (!version.text().empty()) tls.min_version = version.text();
    if (ciphers.size() > 0) tls.ciphers.clear();
    for (const Json cipher : ciphers.items()) tls.ciphers.push_back(cipher.string());
    Result<> valid = validate(tls);
    if ((version && !version.is_string()) || (ciphers && !ciphers.is_list()))
      valid = invalid("minTLSVersion must be a string, and cipherSuites a list");
    if (serving && !valid)
      return invalid("{}:{}: servingInfo: {}", printable(file), document.line_of(serving),
                     valid.error().message);
  }
  return {};
}

Result<> settle_addresses(const RawFlags& raw, Flags& flags) {
  const std::string_view usual = flags.embedded() ? "127.0.0.1:8443" : "0.0.0.0:8443";
  const Result<net::Address> listen =
      net::parse_listen_address(raw.listen.empty() ? usual : raw.listen);
  if (!listen) return invalid("--listen: {}", listen.error().message);
  flags.listen = *listen;
  flags.grpc_listen = {listen->host,
                       static_cast<uint16_t>(listen->port == 0 ? 0 : listen->port + 1)};
  if (!raw.grpc_listen.empty()) {
    const Result<net::Address> grpc = net::parse_listen_address(raw.grpc_listen);
    if (!grpc) return invalid("--grpc-listen: {}", grpc.error().message);
    flags.grpc_listen = *grpc;
  }
  if (flags.embedded() &&
      !(net::is_loopback(flags.listen.host) && net::is_loopback(flags.grpc_listen.host))) {
    return invalid("the embedded hub cannot tell who is asking, so it listens on loopback only");
  }
  return {};
}

Result<> settle(const RawFlags& raw, Flags& flags) {
  if (flags.embedded() && flags.state_dir.empty())
    return invalid("--manifests needs --state-dir, where decisions are kept");
  flags.elect = flags.writes && !raw.disable_election && !flags.embedded();
  if (flags.burst == 0) flags.burst = std::max(1, static_cast<int>(std::min(2 * flags.qps, 1e6)));
  if (flags.hub_namespace.empty() && !flags.embedded()) flags.hub_namespace = kube::pod_namespace();
  if (flags.hub_namespace.empty()) flags.hub_namespace = "open-cluster-management-hub";
  if (!is_dns_label(flags.hub_namespace))
    return invalid("--namespace: it must be {}", kDnsLabelRule);

  flags.log_format = raw.log_format == "json" ? log::Format::kJson : log::Format::kText;
  // In "-v=4" the '=' is part of the value.
  const std::string level = raw.verbosity.substr(raw.verbosity.starts_with('=') ? 1 : 0);
  int verbosity = 0;
  if (!level.empty() && !CLI::detail::lexical_cast(level, verbosity))
    return invalid("-v: {} is not a number", quote(level));
  flags.log_level = verbosity >= 4 ? log::Level::kDebug : log::Level::kInfo;

  flags.election.name_space = flags.hub_namespace;
  flags.election.name = "placement-lock";
  flags.election.identity = kube::new_identity();
  if (Result<> valid = flags.elect ? validate(flags.election) : Result<>(); !valid) return valid;
  std::erase(flags.tls.ciphers, "");
  if (Result<> valid = validate(flags.tls); !valid) return valid;
  if (Result<> read = raw.operator_config.empty()
                          ? Result<>()
                          : read_operator_config(raw.operator_config, flags.tls);
      !read)
    return read;
  return settle_addresses(raw, flags);
}

// CLI11 takes "--flag=" to want the next word, where Go's flags take it for an empty value.
std::vector<std::string> words_for_parser(int argc, const char* const* argv) {
  std::vector<std::string> words;
  for (int i = argc - 1; i > 0; --i) {
    const std::string_view word = argv[i];
    if (!word.starts_with("--") || word.find('=') != word.size() - 1) words.emplace_back(word);
  }
  return words;
}

}  // namespace

std::variant<Flags, int> parse_flags(int argc, const char* const* argv) {
  CLI::App app(
      "Berth places workloads on a fleet of clusters, in place of OCM's placement controller.",
      "berth");
  app.set_version_flag("--version", fmt::format("berth {}", version()));
  app.option_defaults()->take_last();
  app.require_subcommand(1);
  app.footer(
      "Examples:\n  berth controller --kubeconfig hub.yaml\n  berth controller --manifests fleet/ "
      "--state-dir state/");

  std::array<Flags, 2> flags{Flags{.writes = true}, Flags{.writes = false}};
  RawFlags raw;
  const std::array commands{
      app.add_subcommand("controller", "Schedule placements, and write their decisions"),
      app.add_subcommand("debug", "Follow the hub and answer questions, and write nothing")};
  for (size_t i = 0; i < commands.size(); ++i) {
    add_hub_flags(*commands[i], flags[i], raw);
    add_serving_flags(*commands[i], flags[i], raw);
    add_scheduling_flags(*commands[i], flags[i]);
    add_process_flags(*commands[i], flags[i], raw);
  }
  try {
    app.parse(words_for_parser(argc, argv));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  Flags& chosen = flags[commands[0]->parsed() ? 0 : 1];
  if (const Result<> settled = settle(raw, chosen); !settled) {
    fmt::print(stderr, "berth: {}\n", settled.error().message);
    return kUsageError;
  }
  return std::move(chosen);
}

}  // namespace berth
