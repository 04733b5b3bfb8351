#pragma once

#include <string>
#include <variant>
#include <vector>

#include "base/log/log.h"
#include "controller/scheduler/cycle.h"
#include "kube/leader_elector.h"
#include "net/tls.h"
#include "net/url.h"

namespace berth {

// The command line of `berth controller` and `berth debug`, checked and with its defaults.
struct Flags {
  bool writes = true;  // False for `berth debug`.

  std::string kubeconfig;
  std::string hub_namespace;
  double qps = 0;
  int burst = 0;
  size_t max_in_flight = 16;
  bool elect = true;
  kube::ElectionOptions election;

  // The embedded hub.
  std::string manifests;
  std::string state_dir;
  bool once = false;

  net::Address listen;
  net::Address grpc_listen;
  net::TlsPolicy tls;
  std::string serving_cert_dir = "/var/run/secrets/serving-cert";
  std::vector<std::string> terminate_on_files;

  SchedulerOptions scheduler;
  std::string scheduler_config;
  log::Format log_format = log::Format::kText;
  log::Level log_level = log::Level::kInfo;

  bool embedded() const { return !manifests.empty(); }
};

// Or the exit status, once help or an error has been printed.
std::variant<Flags, int> parse_flags(int argc, const char* const* argv);

}  // namespace berth
