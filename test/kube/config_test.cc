#include "kube/config.h"

#include <gmock/gmock.h>

#include "kube/endpoint.h"
#include "net/event_loop.h"
#include "test/support/support.h"
#include "test/support/temp_dir.h"

namespace berth::kube {
namespace {

using namespace std::chrono_literals;
using test::must;

std::string kubeconfig_text(std::string_view cluster, std::string_view user) {
  return fmt::format(R"(current-context: main
contexts: [{{name: main, context: {{cluster: hub, user: me, namespace: team}}}}]
clusters: [{{name: hub, cluster: {{{}}}}}]
users: [{{name: me, user: {{{}}}}}]
)",
                     cluster, user);
}

class ConfigTest : public ::testing::Test {
 protected:
  Result<Endpoint::Shared> open(const std::string& text) const {
    return load_like_kubectl(folder_.write("config", text)).and_then(Endpoint::open);
  }

  test::TempDir folder_;
  test::ScopedVariable not_a_pod_{"KUBERNETES_SERVICE_HOST", std::nullopt};
};

TEST_F(ConfigTest, NamesFileLineAndFieldButNoSecret) {
  const auto cluster = [](std::string_view fields) { return kubeconfig_text(fields, ""); };
  const auto user = [](std::string_view fields) { return kubeconfig_text("server: hub", fields); };
  const std::pair<std::string, const char*> cases[] = {
      {"", "1: current-context: is missing"},
      {"[]", "1: the kubeconfig: must be an object, not a list"},
      {"a: b\nc: [", "3:"},
      {"current-context: maim\ncontexts: [{name: main}]",
       R"(1: current-context: there is no context named "maim"; did you mean "main"?)"},
      {cluster(""), "3: clusters[0].cluster.server: is missing"},
      {cluster("server: 5"), "3: clusters[0].cluster.server: must be a string, not an integer"},
      {cluster("server: hub, proxy-url: 'ftp://me:hunter2@p'"),
       "3: clusters[0].cluster.proxy-url: the scheme"},
      {cluster("server: hub, certificate-authority: a, certificate-authority-data: YQ=="),
       "3: clusters[0].cluster.certificate-authority-data: cannot be given together"},
      {cluster("server: hub, certificate-authority: a, insecure-skip-tls-verify: true"),
       "3: clusters[0].cluster.insecure-skip-tls-verify: cannot be given together"},
      {cluster("server: hub, certificate-authority-data: YQ=="),
       "3: clusters[0].cluster.certificate-authority-data: not a PEM certificate"},
      {user("tokenFile: absent"), "4: users[0].user.tokenFile: "},
      {user(R"(token: "hunter2\r\nA: b")"), "4: users[0].user.token: the token holds a control"},
      {user("client-certificate: a"), "4: users[0].user.client-key: is missing"},
      {user("client-certificate: a, client-key-data: hunter2!"),
       "4: users[0].user.client-key-data: is not base64"},
      {user("auth-provider: {name: oidc}"), "4: users[0].user.auth-provider: is not supported"},
      {user("exec: {command: x, apiVersion: v1}"), "4: users[0].user.exec.apiVersion: must be"},
      {user("exec: {command: x, apiVersion: client.authentication.k8s.io/v1}"),
       "4: users[0].user.exec.interactiveMode: must be"},
  };
  for (const auto& [text, want] : cases) {
    const auto opened = open(text);
    ASSERT_FALSE(opened) << text;
    EXPECT_THAT(opened.error().message,
                ::testing::StartsWith((folder_ / "config:").string() + want));
    EXPECT_THAT(opened.error().message, ::testing::Not(::testing::HasSubstr("hunter2")));
  }
}

TEST_F(ConfigTest, KubectlsWayMergesFilesAndResolvesPathsFromEach) {
  const auto first = folder_.write("a/config", R"(
contexts: [{name: other, context: {cluster: hub}}]
users: [{name: me, user: {tokenFile: token}}])");
  const auto second = folder_.write(
      "b/config", kubeconfig_text("server: hub, certificate-authority: ca", "token: loses"));
  const test::ScopedVariable listed("KUBECONFIG",
                                    fmt::format("{}:absent::{}", first.string(), second.string()));

  const Config merged = must(load_like_kubectl(""));
  EXPECT_EQ(merged.token.file, folder_ / "a/token");
  EXPECT_EQ(merged.authorities.file, folder_ / "b/ca");
  EXPECT_EQ(merged.default_namespace, "team");
  EXPECT_TRUE(must(load_like_kubectl("", "other")).token.empty());
  EXPECT_EQ(must(load_like_kubectl(second)).token.data, "loses");
  EXPECT_FALSE(load_like_kubectl(folder_ / "absent"));

  EXPECT_EQ(must(load_for_controller(second)).authorities.file, "ca");
  EXPECT_EQ(load_for_controller("").error().kind, Error::Kind::kNotFound);
}

TEST_F(ConfigTest, ReadsAPodsSettings) {
  const test::ScopedVariable host("KUBERNETES_SERVICE_HOST", "::1");
  const test::ScopedVariable port("KUBERNETES_SERVICE_PORT", "6443");
  folder_.write("namespace", "hub\n");
  const Config config = must(load_in_cluster(folder_.path()));
  EXPECT_EQ(to_string(config.server.address), "[::1]:6443");
  EXPECT_EQ(config.default_namespace, "hub");
}

TEST_F(ConfigTest, RereadsATokenFileAndKeepsTheLastGoodToken) {
  folder_.write("token", " first\n");
  const auto endpoint = must(open(kubeconfig_text("server: hub, insecure-skip-tls-verify: true",
                                                  "token: loses, tokenFile: token")));
  const auto after = [&](Duration wait) {
    return must(endpoint->credential({.steady = net::steady_now() + wait}));
  };
  const auto first = after(0s);
  EXPECT_EQ(first->token, "first");
  folder_.write("token", "second");
  EXPECT_EQ(after(0s)->token, "first");
  EXPECT_EQ(after(1min)->token, "second");
  EXPECT_EQ(after(1min)->tls, first->tls);
  folder_.write("token", "");
  EXPECT_EQ(after(2min)->token, "second");
}

TEST_F(ConfigTest, SendsNoCredentialsInPlainText) {
  const auto endpoint = must(open(kubeconfig_text("server: 'http://127.0.0.1'", "token: hunter2")));
  EXPECT_EQ(must(endpoint->credential(Now::read()))->token, "");
}

}  // namespace
}  // namespace berth::kube
