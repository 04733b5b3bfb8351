#include <arpa/inet.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <absl/cleanup/cleanup.h>

#include "test/e2e/embedded.h"

namespace berth::test {
namespace {

using Limits = OnFolder;

// With room for a sanitizer's own memory. Each of the large inputs below would pass it if taken.
constexpr size_t kMemoryCap = size_t{480} << 20;

// Ten lines that stand for ten billion values.
std::string alias_bomb() {
  std::string text = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 10; ++level) {
    text += fmt::format("a{0}: &a{0} [{1}]\n", level,
                        fmt::join(Names(10, fmt::format("*a{}", level - 1)), ", "));
  }
  return text;
}

TEST_F(Limits, OnManifestsAreEnforcedUnderAMemoryCap) {
  const std::string too_large =
      "{apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster,"
      " metadata: {name: c, annotations: {note: " +
      std::string(kMaxObjectBytes, 'x') + "}}}";
  const std::pair<std::string, const char*> cases[] = {
      {too_large, "bad.yaml:1: ManagedCluster c: it is over the limit of 3 MiB"},
      {std::string(1'000'000, '['), "bad.yaml:1: nested over 100 deep"},
      {alias_bomb(), "anchors and aliases expand to more than the limit"},
  };
  start();
  for (const auto& [text, message] : cases) {
    folder_.write("fleet/bad.yaml", text);
    berth_->await_log(message);
  }
  shell("truncate -s 8G ../sparse; mv ../sparse bad.yaml");
  berth_->await_log("bad.yaml: larger than the limit of 512 MiB");

  write("c.yaml", {cluster("c")});
  EXPECT_TRUE(comes_to_hold({"a", "b", "c"}));
  EXPECT_LT(berth_->peak_memory(), kMemoryCap);
}

TEST_F(Limits, OnRequestsAreEnforced) {
  start();
  const auto post = [&](size_t bytes) {
    return berth_
        ->call({.method = kube::Method::kPost,
                .path = "/debug/placements/",
                .body = std::string(bytes, '[')})
        .status;
  };
  EXPECT_EQ(post(size_t{1} << 20), 400);
  EXPECT_EQ(post((size_t{1} << 20) + 1), 413);
  EXPECT_EQ(berth_->get("/healthz", std::string(size_t{33} << 10, 'x')).status, 431);
  EXPECT_TRUE(berth_->get("/healthz").ok());
}

TEST_F(Limits, OnConnectionsKeepNoProbeOut) {
  start();
  const sockaddr_in address{AF_INET, htons(berth_->port()), {htonl(INADDR_LOOPBACK)}};
  std::vector<pollfd> idle(200);
  for (pollfd& one : idle)
    one = {.fd = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), .events = POLLRDHUP};
  const absl::Cleanup close_all = [&] {
    for (const pollfd& one : idle) ::close(one.fd);
  };
  for (const pollfd& one : idle)
    ASSERT_EQ(::connect(one.fd, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);

  EXPECT_TRUE(berth_->get("/healthz").ok());
  const int closed = ::poll(idle.data(), idle.size(), 0);
  EXPECT_GE(closed, 200 - 64);
}

}  // namespace
}  // namespace berth::test
