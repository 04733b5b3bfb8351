#include "net/http_server.h"

#include <gmock/gmock.h>

#include "net/dialer.h"
#include "test/support/journal.h"
#include "test/support/temp_dir.h"

namespace berth::net {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::string_view kLastRequest = "GET /last HTTP/1.1\r\nConnection: close\r\n\r\n";

// Sends whatever bytes it is given.
class RawClient {
 public:
  explicit RawClient(uint16_t port, TlsContext::Shared tls = nullptr)
      : route_{.server = {"127.0.0.1", port}} {
    const Dialer dialer(loop_, connection_, route_, std::move(tls), [this](const Result<>& result) {
      connected_ = result;
      loop_.stop();
    });
    loop_.run();
  }

  // Returns all that arrives until the server closes the connection.
  std::string say(std::string_view bytes) {
    if (!connected_) return connected_.error().message;
    connection_.write(std::string(bytes), [](const Result<>&) {});
    listen();
    loop_.run();
    return heard_;
  }

 private:
  void listen() {
    connection_.read([this](const Result<std::string_view>& bytes) {
      if (!bytes || bytes->empty()) return loop_.stop();
      heard_ += *bytes;
      listen();
    });
  }

  EventLoop loop_;
  Route route_;
  Connection connection_{loop_};
  Result<> connected_;
  std::string heard_;
};

class HttpServerTest : public ::testing::Test {
 protected:
  uint16_t serve(HttpServer::Options options) {
    options.address.host = "127.0.0.1";
    server_ = test::must(HttpServer::start(options, [this](const HttpRequest& request,
                                                           const HttpServer::Respond& respond) {
      certificates_.add(request.peer_certificates);
      if (request.target == "/never") return;
      if (request.target == "/split") return respond({.headers = {{"A", "b\r\nC: d"}}});
      worker_.loop().post([request, respond] {
        respond({.body = fmt::format("<{} {} {}>", request.method, request.path(), request.body)});
        respond({.body = "twice"});
      });
    }));
    return server_->port();
  }

  test::Journal certificates_;
  LoopThread worker_{"worker"};
  std::unique_ptr<HttpServer> server_;
};

TEST_F(HttpServerTest, AnswersPipelinedRequestsInOrder) {
  const std::string heard = RawClient(serve({})).say(fmt::format(
      "POST /a?q HTTP/1.1\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\nhi"
      "HEAD /b HTTP/1.1\r\n\r\n"
      "PUT /c HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n1\r\ny\r\n0\r\n\r\n{}",
      kLastRequest));
  EXPECT_THAT(heard, ::testing::MatchesRegex(
                         "HTTP/1.1 100 [^<]*<POST /a hi>[^<]*<PUT /c xy>[^<]*<GET /last >"));
  EXPECT_THAT(heard, ::testing::Not(HasSubstr("twice")));
}

TEST_F(HttpServerTest, RefusesWhatIsPastItsLimits) {
  const uint16_t port =
      serve({.max_header_bytes = 200, .max_body_bytes = 4, .reply_timeout = 100ms});
  const std::string chunked = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::pair<std::string, int> cases[] = {
      {"hello\r\n\r\n", 400},
      {"POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400},
      {"GET /" + std::string(300, 'x'), 431},
      {"GET / HTTP/1.1\r\nA: " + std::string(300, 'x') + "\r\n\r\n", 431},
      {chunked + "1;" + std::string(300, 'x'), 431},
      {"POST / HTTP/1.1\r\nContent-Length: 5\r\n\r\n", 413},
      {chunked + "3\r\nabc\r\n3\r\nabc\r\n", 413},
      {"GET /never HTTP/1.0\r\n\r\n", 504},
      {"GET /split HTTP/1.0\r\n\r\n", 500},
  };
  for (const auto& [request, status] : cases) {
    EXPECT_THAT(RawClient(port).say(request), StartsWith(fmt::format("HTTP/1.1 {} ", status)))
        << request;
  }
}

TEST_F(HttpServerTest, ClosesSlowAndIdleConnections) {
  EXPECT_EQ(RawClient(serve({.read_timeout = 20ms})).say("GET / HT"), "");
  EXPECT_THAT(RawClient(serve({.idle_timeout = 20ms})).say("GET / HTTP/1.1\r\n\r\n"),
              EndsWith("<GET / >"));
}

TEST_F(HttpServerTest, MakesRoomByClosingTheLongestIdle) {
  const uint16_t port = serve({.max_connections = 2});
  RawClient oldest(port);
  RawClient middle(port);
  EXPECT_THAT(RawClient(port).say(kLastRequest), EndsWith("<GET /last >"));
  EXPECT_THAT(middle.say(kLastRequest), EndsWith("<GET /last >"));
  EXPECT_EQ(oldest.say(kLastRequest), "");
}

TEST_F(HttpServerTest, SpeaksTlsAndPassesOnTheClientsCertificate) {
  const test::TempDir empty;
  const auto serving = test::must(ServingCertificate::open({.folder = empty.path()}));
  const uint16_t port = serve({.certificate = serving});
  const KeyPair mine = test::must(make_certificate({.subject = {.common_name = "me"}}));
  const auto trusting =
      TlsContext::for_client({.authorities = serving->key_pair().certificate, .identity = mine});
  EXPECT_THAT(RawClient(port, *trusting).say(kLastRequest),
              AllOf(StartsWith("HTTP/1.1 200 OK"), EndsWith("<GET /last >")));
  EXPECT_THAT(certificates_.entries(), ::testing::ElementsAre(mine.certificate));
  EXPECT_THAT(RawClient(port).say(kLastRequest), ::testing::Not(HasSubstr("HTTP")));
}

TEST_F(HttpServerTest, RefusesToStartUnsafelyOrTwice) {
  EXPECT_THAT(HttpServer::start({.address = {"0.0.0.0"}}, nullptr).error().message,
              HasSubstr("only on loopback"));
  EXPECT_THAT(HttpServer::start({.address = {"127.0.0.1", serve({})}}, nullptr).error().message,
              HasSubstr("in use"));
}

}  // namespace
}  // namespace berth::net
