#pragma once

#include <list>
#include <optional>
#include <set>

#include "plugins/testing/builders.h"
#include "test/e2e/support/consumer.h"
#include "test/e2e/support/controller_process.h"
#include "test/support/api_server.h"

namespace berth::test {

inline constexpr std::string_view kHubNamespace = "open-cluster-management-hub";

// A real API server with Berth's CRDs, on which controllers run with only the rights that
// manifests/standalone grants, which are OCM's. The set "global" has every cluster, and is bound
// to the namespace "app". One LiveHub at a time may use a server, and it leaves it empty.
//
// A name is "namespace/name", or one in "app" or in no namespace. What is refused throws.
class LiveHub {
 public:
  struct Launch {
    std::string binary;  // Empty means this build's `berth`.
    std::string command = "controller";
    bool elect = false;
    std::vector<std::string> flags;
    uint16_t via_port = 0;  // Of a Relay to the API server.
  };

  explicit LiveHub(ApiServer& server = ApiServer::shared());
  LiveHub(const LiveHub&) = delete;
  LiveHub& operator=(const LiveHub&) = delete;
  ~LiveHub();

  ApiServer& server() { return server_; }
  Consumer& consumer() { return *consumer_; }

  // Creates or updates, with the namespace if need be, and with the status unless it is a
  // placement's.
  void apply(const Object& object);
  void apply(const std::vector<Object>& objects);
  // A merge patch in YAML.
  void patch(Kind kind, std::string_view name, std::string_view change);
  void remove(Kind kind, std::string_view name);
  JsonDocument get(Kind kind, std::string_view name);
  // The list of all in every namespace.
  JsonDocument list(Kind kind);
  // Waits until the placement has the condition with that status, for its present spec.
  JsonDocument await_condition(std::string_view placement, std::string_view type,
                               std::string_view status);
  // "Normal DecisionCreate DecisionCreated app/web" for each event in "app".
  Names events();

  // The process lasts as long as the hub does.
  ControllerProcess& start(const Launch& launch);
  ControllerProcess& start() { return start({}); }
  std::list<ControllerProcess>& controllers() { return controllers_; }
  // Its tokenFile holds token(), and is read again when that is refused.
  std::filesystem::path kubeconfig(uint16_t via_port = 0) const;
  const std::string& token() const { return token_; }
  // The hub stops accepting the controllers' token, within some seconds.
  void revoke_token();
  void issue_token();

  // Applies those that are missing or differ.
  void install_crds();
  static std::string path_of(Kind kind, std::string_view name);

 private:
  void ensure_namespace(const std::string& name);
  void empty();

  ApiServer& server_;
  TempDir folder_;
  std::string token_;
  std::string token_anchor_;
  std::set<std::string> namespaces_;
  std::optional<Consumer> consumer_;
  std::list<ControllerProcess> controllers_;
};

// "m-000", "m-001" and so on, and clusters with those names.
Names numbered(size_t count);
std::vector<Object> clusters_named(const Names& names);

}  // namespace berth::test
