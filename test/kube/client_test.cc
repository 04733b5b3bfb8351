#include "kube/client.h"

#include <gmock/gmock.h>

#include "kube/token_bucket.h"
#include "net/http_server.h"
#include "test/support/journal.h"

namespace berth::kube {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

// For the answers that a real API server cannot be made to give on demand.
class ScriptedClient : public ::testing::Test {
 protected:
  // The last response is repeated. A request for /hold waits for release().
  Client& connect(std::vector<net::HttpResponse> script, ClientOptions options = {}) {
    server_ = test::must(net::HttpServer::start(
        {.address = {"127.0.0.1"}},
        [this, responses = std::move(script), next = size_t{0}](
            const net::HttpRequest& request, const net::HttpServer::Respond& respond) mutable {
          if (request.target.ends_with("/hold")) {
            held_ = respond;
            return requests_.add(request.target);
          }
          requests_.add(request.target);
          respond(responses[std::min(next++, responses.size() - 1)]);
        }));
    const net::Url url{
        .scheme = "http", .address = {"127.0.0.1", server_->port()}, .path = "/prefix"};
    return client_.emplace(test::must(Endpoint::open({.server = url})), std::move(options));
  }

  void post(const std::string& path, bool urgent = false) {
    client_->send(
        {.method = Method::kPost, .path = path, .urgent = urgent}, client_->thread().loop(),
        [this, path](const Reply& reply) {
          replies_.add(path + (reply.ok() ? " done" : reply.abandoned ? " abandoned" : " failed"));
        });
  }

  void hold_a_slot() {
    post("/hold");
    ASSERT_TRUE(requests_.await("/prefix/hold"));
  }

  void release() {
    client_->thread().call([] {});
    held_({.body = "{}"});
  }

  test::Journal requests_;
  test::Journal replies_;
  net::HttpServer::Respond held_;
  std::unique_ptr<net::HttpServer> server_;
  std::optional<Client> client_;
};

net::HttpResponse scripted(int status, const char* retry_after = nullptr) {
  net::HttpResponse response{.status = status, .body = "{}"};
  if (retry_after) response.headers = {{"Retry-After", retry_after}};
  return response;
}

TEST_F(ScriptedClient, ResendsAWriteOnlyWhenInvited) {
  using enum Reply::Outcome;
  const struct {
    const char* name;
    std::vector<net::HttpResponse> script;
    size_t attempts;
    Reply::Outcome outcome;
  } cases[] = {
      {"429 that clears", {scripted(429, "0"), scripted(201)}, 2, kDone},
      {"429 for good", {scripted(429, "0")}, 11, kNotApplied},
      {"429 with no Retry-After", {scripted(429)}, 1, kNotApplied},
      {"Retry-After as a date", {scripted(429, "Fri, 01 Jan 2027 00:00:00 GMT")}, 1, kNotApplied},
      {"Retry-After of a day", {scripted(429, "86400")}, 1, kNotApplied},
      {"500", {scripted(500)}, 1, kUnknown},
      {"a conflict with our own first try", {scripted(504, "0"), scripted(409)}, 2, kUnknown},
      {"a redirect", {scripted(302, "0")}, 1, kNotApplied},
      {"401 with nothing else to try", {scripted(401)}, 1, kNotApplied},
      {"a login page", {{.body = "<html>"}}, 1, kUnknown},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.name);
    const size_t before = requests_.count("");
    EXPECT_EQ(connect(row.script).call({.method = Method::kPost, .path = "/a"}).outcome,
              row.outcome);
    EXPECT_EQ(requests_.count("") - before, row.attempts);
  }
}

TEST_F(ScriptedClient, KeepsTheServersTextHarmless) {
  EXPECT_EQ(connect({{.status = 502, .body = "bad\ngateway"}}).call({.path = "/a?b=c"}).message,
            R"(GET /a: 502 bad\ngateway)");
}

TEST_F(ScriptedClient, KnowsThatARefusedConnectionAppliedNothing) {
  Client& client = connect({});
  server_.reset();
  const Reply reply = client.call({.method = Method::kPost, .path = "/a"});
  EXPECT_EQ(reply.outcome, Reply::Outcome::kNotApplied);
  EXPECT_THAT(reply.message, ::testing::HasSubstr("cannot connect to 127.0.0.1"));
}

TEST_F(ScriptedClient, SendsUrgentRequestsFirstAndUnthrottledOnesAtOnce) {
  Client& client = connect({scripted(200)}, {.max_in_flight = 1});
  hold_a_slot();
  post("/a");
  post("/b", true);
  EXPECT_TRUE(client.call({.path = "/c", .unthrottled = true}).ok());
  release();
  ASSERT_TRUE(replies_.await("", 3));
  EXPECT_THAT(requests_.entries(),
              ElementsAre("/prefix/hold", "/prefix/c", "/prefix/b", "/prefix/a"));
}

TEST_F(ScriptedClient, AbandonsOnlyWhatIsUnsent) {
  Client& client = connect({scripted(429, "60"), scripted(200)}, {.max_in_flight = 2});
  hold_a_slot();
  post("/throttled");
  post("/queued");
  ASSERT_TRUE(requests_.await("/prefix/throttled"));
  client.abandon_unsent();
  ASSERT_TRUE(replies_.await("", 2));
  post("/later");
  release();
  ASSERT_TRUE(replies_.await("", 4));
  EXPECT_THAT(replies_.entries(),
              ::testing::UnorderedElementsAre("/hold done", "/throttled abandoned",
                                              "/queued abandoned", "/later done"));
  EXPECT_EQ(requests_.count(""), 3);
}

TEST_F(ScriptedClient, AsksLeaveAtTheLastMoment) {
  std::atomic<bool> leads = true;
  connect({scripted(200)}, {.max_in_flight = 1, .may_send = [&] { return leads.load(); }});
  hold_a_slot();
  post("/a");
  leads = false;
  release();
  ASSERT_TRUE(replies_.await("", 2));
  EXPECT_THAT(replies_.entries(), ElementsAre("/hold done", "/a abandoned"));
}

TEST_F(ScriptedClient, WaitsForTheRateLimit) {
  const SteadyTime start = net::steady_now();
  Client& client = connect({scripted(200)}, {.qps = 50, .burst = 1});
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(client.call({.path = "/a"}).ok());
  EXPECT_GE(net::steady_now() - start, 40ms);
}

TEST(TokenBucket, AllowsABurstAndThenTheRate) {
  const SteadyTime now{1h};
  TokenBucket bucket(10, 3);
  for (int i = 0; i < 3; ++i) {
    EXPECT_LE(bucket.next_token_at(), now);
    bucket.take(now);
  }
  EXPECT_EQ(bucket.next_token_at(), now + 100ms);
}

}  // namespace
}  // namespace berth::kube
