#pragma once

#include <string>
#include <vector>

namespace berth::client {

// The flags that every command takes.
struct Settings {
  std::vector<std::string> files;
  std::string scheduler_config;

  std::string kubeconfig;
  std::string context;
  std::string hub_namespace = "open-cluster-management-hub";

  std::string server;
  bool plaintext = false;
  std::string token;
  std::string token_file;
  std::string certificate_authority;
  std::string tls_server_name;
  bool skip_tls_verify = false;

  std::string ns;
  bool all_namespaces = false;
  std::string output = "table";
  std::string now;

  bool names_a_kubeconfig() const { return !kubeconfig.empty() || !context.empty(); }
};

}  // namespace berth::client
