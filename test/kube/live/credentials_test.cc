#include "base/files.h"
#include "net/proxy.h"
#include "test/kube/live/live.h"

namespace berth::kube {
namespace {

using namespace std::string_literals;

class LiveCredentials : public LiveTest {
 protected:
  static std::string who(Client& client) {
    const Reply reply = client.call({.method = Method::kPost,
                                     .path = "/apis/authentication.k8s.io/v1/selfsubjectreviews",
                                     .body = "{}"});
    return reply.ok() ? reply.body["status"]["userInfo"]["username"].string() : reply.message;
  }

  static std::string who(const Config& config) {
    Client client(must(Endpoint::open(config)));
    return who(client);
  }

  static Config without_token() {
    Config config = hub().config("nobody");
    config.token = {};
    return config;
  }

  // A plugin that counts its runs, notes its input, and prints the file "answer".
  Config with_plugin() const {
    Config config = without_token();
    config.exec = {
        .api_version = "client.authentication.k8s.io/v1",
        .arguments =
            {"sh", "-c",
             R"(cd "$DIR"; printf x >>runs; echo "$KUBERNETES_EXEC_INFO" >info; cat answer)"},
        .environment = {{"DIR", folder_.path()}},
        .interactive = ExecPlugin::Interactive::kNever,
        .wants_cluster_info = true,
        .origin = "config:3: exec"};
    return config;
  }

  void plugin_answers(const std::vector<std::pair<std::string, std::string>>& status) const {
    JsonBuilder out;
    out.object([&] {
      out.field("apiVersion", "client.authentication.k8s.io/v1");
      out.field("kind", "ExecCredential");
      out.key("status").object([&] {
        for (const auto& [key, value] : status) out.field(key, value);
      });
    });
    folder_.write("answer", to_json(out.view()));
  }

  size_t plugin_runs() const { return must(read_file(folder_ / "runs")).size(); }

  static net::KeyPair certificate_for(const std::string& name) {
    return must(
        net::make_certificate({.subject = {.common_name = name}, .issuer = &hub().authority()}));
  }

  test::TempDir folder_;
};

TEST_F(LiveCredentials, VerifiesTheServer) {
  Config config = hub().config("tenant");
  config.tls_server_name = "hub.test";
  EXPECT_EQ(who(config), "tenant");
  config.tls_server_name = "other.test";
  EXPECT_THAT(who(config), HasSubstr("not trusted: hostname mismatch"));
  config.tls_server_name = "127.0.0.2";
  EXPECT_THAT(who(config), HasSubstr("not trusted: IP address mismatch"));

  config = hub().config("tenant");
  config.server.address.host = "localhost";
  EXPECT_THAT(who(config), HasSubstr("not trusted: hostname mismatch"));

  config = hub().config("tenant");
  config.authorities = {
      .data = must(net::make_certificate({.subject = {.common_name = "x"}})).certificate};
  EXPECT_THAT(who(config), HasSubstr("not trusted"));
  config.authorities = {};
  EXPECT_THAT(who(config), HasSubstr("not trusted"));
  config.skip_verification = true;
  EXPECT_EQ(who(config), "tenant");
}

TEST_F(LiveCredentials, UsesTheServiceAccountOfAPod) {
  folder_.write("token", add_service_account("pod") + "\n");
  folder_.write("ca.crt", hub().authority().certificate);
  const test::ScopedVariable host("KUBERNETES_SERVICE_HOST", "127.0.0.1");
  const test::ScopedVariable port("KUBERNETES_SERVICE_PORT", std::to_string(hub().port()));
  EXPECT_EQ(who(must(load_in_cluster(folder_.path()))),
            "system:serviceaccount:" + name_space_ + ":pod");
}

TEST_F(LiveCredentials, RereadsARevokedTokenAtOnce) {
  Config config = without_token();
  config.token.file = folder_.write("token", add_service_account("old"));
  Client client(must(Endpoint::open(config)));
  // Before its first use, since the server remembers a good token for ten seconds.
  hub().remove(object_path({"v1", "serviceaccounts"}, name_space_, "old"));
  EXPECT_TRUE(wait_until([&] { return who(client).find(": 401 ") != std::string::npos; }));
  folder_.write("token", hub().token("tenant"));
  EXPECT_EQ(who(client), "tenant");
}

TEST_F(LiveCredentials, FollowsARotatedClientCertificate) {
  const auto mount = [&](const net::KeyPair& pair) {
    folder_.write("tls.crt", pair.certificate);
    folder_.write("tls.key", pair.key);
  };
  mount(certificate_for("first"));
  Config config = without_token();
  config.certificate.file = folder_ / "tls.crt";
  config.key.file = folder_ / "tls.key";
  const Endpoint::Shared endpoint = must(Endpoint::open(config));
  Client client(endpoint);
  EXPECT_EQ(who(client), "first");

  mount(certificate_for("second"));
  must(endpoint->credential({.steady = net::steady_now() + 1min}));
  EXPECT_EQ(who(client), "second");
}

TEST_F(LiveCredentials, Impersonates) {
  Config config = hub().config("admin");
  config.impersonation = {{"Impersonate-User", "visitor"}};
  EXPECT_EQ(who(config), "visitor");
}

TEST_F(LiveCredentials, KeepsAPluginsAnswerUntilItExpires) {
  plugin_answers(
      {{"token", hub().token("tenant")}, {"expirationTimestamp", "2020-01-01T00:00:00Z"}});
  Client client(must(Endpoint::open(with_plugin())));
  EXPECT_EQ(who(client), "tenant");
  const JsonDocument info = must(parse_json(must(read_file(folder_ / "info"))));
  EXPECT_EQ(info["spec"]["cluster"]["server"].text(),
            fmt::format("https://127.0.0.1:{}", hub().port()));

  const net::KeyPair pair = certificate_for("from-plugin");
  plugin_answers({{"clientCertificateData", pair.certificate}, {"clientKeyData", pair.key}});
  EXPECT_EQ(who(client), "from-plugin");
  EXPECT_EQ(who(client), "from-plugin");
  EXPECT_EQ(plugin_runs(), 2);
}

TEST_F(LiveCredentials, RunsAPluginAgainAfterA401) {
  plugin_answers({{"token", "revoked"}});
  const Endpoint::Shared endpoint = must(Endpoint::open(with_plugin()));
  must(endpoint->credential(Now::read()));
  plugin_answers({{"token", hub().token("tenant")}});
  Client client(endpoint);
  EXPECT_EQ(who(client), "tenant");
}

TEST_F(LiveCredentials, DoesNotRepeatWhatABrokenPluginPrinted) {
  folder_.write("answer", "hunter2");
  EXPECT_THAT(
      who(with_plugin()),
      ::testing::EndsWith(
          "config:3: exec: it did not print an ExecCredential of client.authentication.k8s.io/v1"));
}

TEST_F(LiveCredentials, GoesThroughProxies) {
  const net::KeyPair pair = must(net::make_certificate(
      {.subject = {.common_name = "proxy"}, .hosts = {"127.0.0.1"}, .issuer = &hub().authority()}));
  const struct {
    const char* prefix;
    Relay::Greeting greeting;
    net::TlsContext::Shared tls;
    std::string heard;
  } cases[] = {
      {"http://", Relay::Greeting::kHttpConnect, nullptr,
       fmt::format("CONNECT 127.0.0.1:{} ", hub().port())},
      {"https://me:pw@", Relay::Greeting::kHttpConnect, must(net::TlsContext::for_server(pair, {})),
       "Proxy-Authorization: Basic bWU6cHc=\r\n"},
      {"socks5://", Relay::Greeting::kSocks5, nullptr, "\5\1\0\1\x7f\0\0\1"s},
      {"socks5://me:pw@", Relay::Greeting::kSocks5, nullptr, "\1\2me\2pw"},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.prefix);
    const Relay proxy(hub().port(), row.greeting, row.tls);
    Config config = hub().config("tenant");
    config.proxy =
        must(net::parse_url(fmt::format("{}127.0.0.1:{}", row.prefix, proxy.port()), ""));
    EXPECT_EQ(who(config), "tenant");
    EXPECT_THAT(proxy.greetings(), ElementsAre(HasSubstr(row.heard)));
  }
}

}  // namespace
}  // namespace berth::kube
