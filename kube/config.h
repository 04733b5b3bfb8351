#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "net/http_message.h"
#include "net/url.h"

namespace berth::kube {

// A value that is given in place, or in a file that may be rotated. The file wins.
struct Source {
  std::string data;
  std::filesystem::path file;
  std::string origin;  // "FILE:LINE: FIELD", for errors.

  bool empty() const { return data.empty() && file.empty(); }
};

// A program that prints credentials.
struct ExecPlugin {
  enum class Interactive { kNever, kIfAvailable, kAlways };

  std::string api_version;
  std::vector<std::string> arguments;  // The first is the program.
  std::vector<std::pair<std::string, std::string>> environment;
  Interactive interactive = Interactive::kIfAvailable;
  bool wants_cluster_info = false;
  std::string cluster_extension;  // JSON, handed over with the cluster's details.
  std::string install_hint;
  std::string origin;
};

// Where an API server is, and who we are to it.
struct Config {
  net::Url server;
  Source authorities;  // Empty means the system's.
  bool skip_verification = false;
  std::string tls_server_name;
  std::optional<net::Url> proxy;  // Without one, HTTPS_PROXY, HTTP_PROXY and NO_PROXY decide.

  Source token;
  Source certificate;
  Source key;
  std::string username;
  std::string password;
  std::optional<ExecPlugin> exec;
  net::Headers impersonation;

  std::string default_namespace;  // The context's or the pod's. May be empty.
};

inline constexpr std::string_view kServiceAccountFolder =
    "/var/run/secrets/kubernetes.io/serviceaccount";

// The namespace that this pod runs in, or empty.
std::string pod_namespace(const std::filesystem::path& folder = kServiceAccountFolder);

Result<Config> load_in_cluster(const std::filesystem::path& folder = kServiceAccountFolder);

// As OCM's controller does: that one file, with paths in it relative to the working folder, or
// the pod's service account if `kubeconfig` is empty.
Result<Config> load_for_controller(const std::filesystem::path& kubeconfig);

// As kubectl does: that file, else those in $KUBECONFIG merged, else ~/.kube/config, with paths
// relative to each file. If none of them exists, the pod's service account or else kNotFound.
Result<Config> load_like_kubectl(const std::filesystem::path& kubeconfig,
                                 std::string_view context = {});

}  // namespace berth::kube
