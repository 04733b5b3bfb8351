#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "kube/client.h"
#include "test/support/support.h"
#include "test/support/temp_dir.h"

// Starts a GoogleTest test, or a SetUp(), that needs an ApiServer.
#define BERTH_NEEDS_API_SERVER() \
  if (::berth::test::ApiServer::skip()) GTEST_SKIP() << "etcd or kube-apiserver is missing"

namespace berth::test {

// A real etcd and kube-apiserver on loopback, with RBAC on. The users "admin" (who may do
// anything), "controller", "tenant" and "nobody" have tokens; grant() gives them rights.
class ApiServer {
 public:
  // The programs are sought in $KUBEBUILDER_ASSETS, on PATH and in .tools/bin. If one is missing
  // this says so loudly and returns true, or under CI=true, throws.
  static bool skip();

  // One for all the tests of a program, since each takes seconds to start. Register such a
  // program with berth_suite(), and give each test a namespace of its own.
  static ApiServer& shared();

  ApiServer();
  ~ApiServer();

  // Kills the API server, and starts it again on the same port and data.
  void stop();
  void start();
  void restart();
  // Makes etcd forget its history. After a restart() too, every older watch gets a 410.
  void compact();

  uint16_t port() const { return port_; }
  std::string token(std::string_view user) const;
  // It signed the server's certificate, and the server trusts the clients that it signs.
  const net::KeyPair& authority() const { return authority_; }
  // `via_port` is that of a Relay, if the traffic is to pass through one.
  std::filesystem::path kubeconfig(std::string_view user, uint16_t via_port = 0) const;
  kube::Config config(std::string_view user, uint16_t via_port = 0) const;
  kube::Endpoint::Shared endpoint(std::string_view user, uint16_t via_port = 0) const;

  // The rest act as admin, and throw if refused. Bodies are YAML or JSON.
  kube::Client& admin() { return *admin_; }
  JsonDocument get(const std::string& path);
  JsonDocument create(const std::string& collection, std::string_view object);
  JsonDocument patch(const std::string& path, std::string_view merge_patch);
  void remove(const std::string& path);
  // Creates or updates each document, and its status if it has one. Waits for a CRD to be served.
  void apply(std::string_view documents);
  void apply(Json object);
  // Applies every .yaml file in the folder that holds a CRD.
  void install_crds(const std::filesystem::path& folder);
  // Creates a namespace that no other test uses.
  std::string new_namespace();
  // Adds a list of ClusterRole rules to the user's rights, in one namespace or in all, and waits
  // until they hold.
  void grant(std::string_view user, std::string_view rules, std::string_view name_space = {});

 private:
  JsonDocument expect_ok(kube::Request request);
  std::string collection_of(Json object);
  void await_crd(Json crd);

  TempDir folder_;
  uint16_t port_ = free_port();
  uint16_t etcd_port_ = 0;
  net::KeyPair authority_;
  std::string secret_;
  int names_made_ = 0;
  std::unique_ptr<net::Process> etcd_;
  std::unique_ptr<net::Process> server_;
  std::unique_ptr<kube::Client> admin_;
};

}  // namespace berth::test
