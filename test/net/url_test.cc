#include "net/url.h"

#include <gtest/gtest.h>

#include "net/proxy.h"
#include "test/support/support.h"

namespace berth::net {
namespace {

TEST(Url, Parses) {
  const std::pair<const char*, Url> cases[] = {
      {"hub", {.scheme = "https", .address = {"hub", 443}}},
      {"HTTP://Hub.Test/", {.scheme = "http", .address = {"hub.test", 80}}},
      {"https://[::1]:6443/k8s/a%20b/",
       {.scheme = "https", .address = {"::1", 6443}, .path = "/k8s/a%20b"}},
      {"socks5://me:p%40@proxy",
       {.scheme = "socks5", .user = "me", .password = "p@", .address = {"proxy", 1080}}},
  };
  for (const auto& [text, want] : cases) EXPECT_EQ(parse_url(text, "https"), want) << text;
  for (const char* bad : {"", "ftp://hub", "https://", "hub:0", "hub:65536", "a b", "a%0d%0ab"}) {
    EXPECT_FALSE(parse_url(bad, "https")) << bad;
  }
}

TEST(Url, ParsesListenAddresses) {
  EXPECT_EQ(parse_listen_address(":8443"), (Address{"0.0.0.0", 8443}));
  EXPECT_EQ(parse_listen_address("[::1]:0"), (Address{"::1", 0}));
  for (const char* bad :
       {"", "8443", "localhost:1", "127.0.0.1", "127.0.0.1:", "::1:80", "1.2.3.4:70000"}) {
    EXPECT_FALSE(parse_listen_address(bad)) << bad;
  }
}

TEST(Url, Escapes) {
  EXPECT_EQ(url_escape("a-b.c=d&e/ \xff"), "a-b.c%3Dd%26e%2F%20%FF");
  EXPECT_EQ(url_unescape("a%2Fb+c"), "a/b+c");
  EXPECT_FALSE(url_unescape("%4"));
}

TEST(Proxy, FollowsNoProxy) {
  const struct {
    const char* list;
    const char* host;
    bool bypassed;
  } cases[] = {
      {"", "hub.test", false},
      {"*", "hub.test", true},
      {"x, HUB.test", "hub.test", true},
      {"hub.test", "a.hub.test", true},
      {"hub.test", "myhub.test", false},
      {".hub.test", "hub.test", false},
      {"*.hub.test", "a.hub.test", true},
      {"hub.test:443", "hub.test", true},
      {"hub.test:444", "hub.test", false},
      {"192.0.2.0/25", "192.0.2.127", true},
      {"192.0.2.0/25", "192.0.2.128", false},
      {"192.0.2.0/33", "192.0.2.0", false},
      {"2.1", "192.0.2.1", false},
      {"2001:db8::/32", "2001:db8::1", true},
      {"[2001:db8::1]:443", "2001:db8::1", true},
  };
  for (const auto& row : cases) {
    EXPECT_EQ(bypasses_proxy({row.host, 443}, row.list), row.bypassed)
        << row.list << " " << row.host;
  }
}

TEST(Proxy, ComesFromTheEnvironment) {
  const test::ScopedVariable variables[] = {{"HTTPS_PROXY", std::nullopt},
                                            {"https_proxy", "secure.test:3128"},
                                            {"HTTP_PROXY", "me:hunter2@ bad"},
                                            {"NO_PROXY", "direct.test"}};
  const auto proxy_for = [](const char* server) {
    const auto proxy = proxy_from_environment(*parse_url(server, "https"));
    return !proxy ? proxy.error().message : *proxy ? to_string((*proxy)->address) : "none";
  };
  EXPECT_EQ(proxy_for("hub.test"), "secure.test:3128");
  EXPECT_EQ(proxy_for("direct.test"), "none");
  EXPECT_EQ(proxy_for("127.0.0.1"), "none");
  EXPECT_EQ(proxy_for("http://hub.test"), "$HTTP_PROXY: not a URL with a host");
}

TEST(Tunnel, ReadsAnswersByteByByte) {
  using namespace std::string_literals;
  const std::string cases[][3] = {
      {"http://p", "HTTP/1.1 200 OK\r\nVia: p\r\n\r\n", "open"},
      {"http://p", "HTTP/1.1 407 Who\r\n\r\n", "it answered 407"},
      {"http://p", "HTTP/1.1 200 OK\r\n", "waiting"},
      {"socks5://p", "\5\0\5\0\0\3\2hi\0\0"s, "open"},
      {"socks5://p", "\5\0\5\0\0\3\2hi\0"s, "waiting"},
      {"socks5://p", "\5\0\5\5"s, "it answered SOCKS error 5"},
      {"socks5://p", "\5\xff", "it wants a login"},
      {"socks5://me:pw@p", "\5\2\1\1", "it refused the user and password"},
      {"socks5://p", "HTTP/1.1", "it does not speak SOCKS 5"},
  };
  for (const auto& [proxy, answer, want] : cases) {
    Tunnel tunnel(*parse_url(proxy, ""), {"hub.test", 443});
    Result<std::string> said = tunnel.start();
    for (size_t i = 0; said && i < answer.size(); ++i) said = tunnel.receive(answer.substr(i, 1));
    EXPECT_EQ(!said ? said.error().message : tunnel.is_open() ? "open" : "waiting", want);
  }
}

}  // namespace
}  // namespace berth::net
