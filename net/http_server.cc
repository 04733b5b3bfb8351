#include "net/http_server.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

#include "base/hash_map.h"
#include "net/connection.h"
#include "net/http_parser.h"

namespace berth::net {

// Lets a handler's late reply find that the server has gone.
struct Mailbox {
  void post(Task task) {
    const std::lock_guard lock(mutex);
    if (loop) loop->post(std::move(task));
  }

  std::mutex mutex;
  EventLoop* loop = nullptr;
};

struct ServerShared {
  HttpServer::Options options;
  HttpServer::Handler handler;
  std::shared_ptr<Mailbox> mailbox = std::make_shared<Mailbox>();
};

namespace {

bool has_safe_headers(const HttpResponse& response) {
  return is_header_safe(response.content_type) &&
         std::ranges::all_of(response.headers, [](const auto& header) {
           return is_header_safe(header.first) && is_header_safe(header.second);
         });
}

}  // namespace

// One client's connection: reads a request, waits for the handler, replies, and starts over.
class ServerSession : public std::enable_shared_from_this<ServerSession> {
 public:
  ServerSession(EventLoop& loop, const ServerShared& shared, std::unique_ptr<Connection> connection,
                std::function<void()> destroy)
      : shared_(shared),
        options_(shared.options),
        connection_(std::move(connection)),
        destroy_(std::move(destroy)),
        timer_(loop),
        parser_(HttpParser::Reads::kRequests, options_.max_header_bytes) {}

  void start() {
    close_after(options_.read_timeout);
    if (!options_.certificate) return read();
    connection_->start_tls(*options_.certificate->context(), "", [this](const Result<>& result) {
      if (!result) return close();
      peer_certificates_ = connection_->peer_certificates();
      read();
    });
  }

  // Never, while it is the client that waits for us.
  SteadyTime waiting_since() const { return handling_ ? SteadyTime::max() : waiting_since_; }

 private:
  void close() { std::exchange(destroy_, nullptr)(); }

  void close_after(Duration limit) {
    waiting_since_ = steady_now();
    timer_.after(limit, [this] { close(); });
  }

  void read() {
    connection_->read([this](const Result<std::string_view>& bytes) {
      if (!bytes || bytes->empty()) return close();
      if (std::exchange(idle_, false)) close_after(options_.read_timeout);
      parser_.feed(*bytes);
      parse();
    });
  }

  void write(std::string bytes, void (ServerSession::*next)()) {
    connection_->write(std::move(bytes),
                       [this, next](const Result<>& sent) { sent ? (this->*next)() : close(); });
  }

  void parse() {
    using enum HttpParser::Step;
    while (true) {
      switch (parser_.next()) {
        case kNeedMore:
          return read();
        case kMalformed:
          return refuse(400, "the request is not HTTP/1");
        case kHeadTooLarge:
          return refuse(431,
                        fmt::format("the headers are over {} bytes", options_.max_header_bytes));
        case kHead:
          if (parser_.head().content_length > options_.max_body_bytes) return refuse_body();
          if (absl::EqualsIgnoreCase(to_absl(find_header(parser_.head().headers, "Expect")),
                                     "100-continue")) {
            return write("HTTP/1.1 100 Continue\r\n\r\n", &ServerSession::parse);
          }
          break;
        case kBody:
          if (body_.size() + parser_.body().size() > options_.max_body_bytes) return refuse_body();
          body_ += parser_.body();
          break;
        case kEnd:
          return handle();
      }
    }
  }

  void handle() {
    HttpHead& head = parser_.head();
    handling_ = true;
    const uint64_t number = ++requests_;
    timer_.after(options_.reply_timeout, [this, number] {
      reply(number, {.status = 504, .body = "the request took too long\n"});
    });
    shared_.handler(
        {.method = head.method,
         .target = std::move(head.target),
         .headers = std::move(head.headers),
         .body = std::exchange(body_, {}),
         .peer_certificates = peer_certificates_},
        [mailbox = shared_.mailbox, weak = weak_from_this(), number](HttpResponse answer) {
          mailbox->post([weak, number, response = std::move(answer)]() mutable {
            if (const auto session = weak.lock()) session->reply(number, std::move(response));
          });
        });
  }

  void reply(uint64_t number, HttpResponse response) {
    if (number != requests_ || !std::exchange(handling_, false)) return;
    if (!has_safe_headers(response)) response = {.status = 500, .body = "a bad reply header\n"};
    const HttpHead& head = parser_.head();
    close_after(options_.reply_timeout);
    write(serialize_response(response, head.method != "HEAD", head.keep_alive),
          head.keep_alive ? &ServerSession::await_next : &ServerSession::close);
  }

  void await_next() {
    idle_ = !parser_.has_unparsed_bytes();
    close_after(idle_ ? options_.idle_timeout : options_.read_timeout);
    parse();
  }

  void refuse_body() {
    refuse(413, fmt::format("the body is over {} bytes", options_.max_body_bytes));
  }

  void refuse(int status, const std::string& why) {
    close_after(std::chrono::seconds{1});
    write(serialize_response({.status = status, .body = why + "\n"}, true, false),
          &ServerSession::linger);
  }

  // Closing with bytes unread would reset the connection, and the client might miss our answer.
  void linger() {
    connection_->stop_writing();
    drain();
  }

  void drain() {
    connection_->read([this](const Result<std::string_view>& bytes) {
      bytes && !bytes->empty() ? drain() : close();
    });
  }

  const ServerShared& shared_;
  const HttpServer::Options& options_;
  std::unique_ptr<Connection> connection_;
  std::function<void()> destroy_;
  Timer timer_;
  HttpParser parser_;
  std::string peer_certificates_;
  std::string body_;
  SteadyTime waiting_since_;
  uint64_t requests_ = 0;
  bool handling_ = false;
  bool idle_ = false;
};

class HttpServer::Core {
 public:
  explicit Core(ServerShared shared) : shared_(std::move(shared)) {
    shared_.mailbox->loop = &thread_.loop();
  }

  ~Core() {
    thread_.join();
    const std::lock_guard lock(shared_.mailbox->mutex);
    shared_.mailbox->loop = nullptr;
  }

  const Result<uint16_t>& listen() {
    thread_.call([this] { port_ = listener_.listen(shared_.options.address); });
    return port_;
  }

  uint16_t port() const { return *port_; }

 private:
  void accept(std::unique_ptr<Connection> connection) {
    if (sessions_.size() >= shared_.options.max_connections && !make_room()) return;
    const uint64_t id = ++accepted_;
    sessions_[id] = std::make_shared<ServerSession>(thread_.loop(), shared_, std::move(connection),
                                                    [this, id] { sessions_.erase(id); });
    sessions_[id]->start();
  }

  bool make_room() {
    const auto slowest = std::ranges::min_element(
        sessions_, {}, [](const auto& entry) { return entry.second->waiting_since(); });
    if (slowest == sessions_.end() || slowest->second->waiting_since() == SteadyTime::max()) {
      return false;
    }
    sessions_.erase(slowest);
    return true;
  }

  LoopThread thread_{"http"};
  ServerShared shared_;
  Listener listener_{thread_.loop(), [this](auto connection) { accept(std::move(connection)); }};
  Result<uint16_t> port_;
  std::map<uint64_t, std::shared_ptr<ServerSession>> sessions_;
  uint64_t accepted_ = 0;
};

Result<std::unique_ptr<HttpServer>> HttpServer::start(Options options, Handler handler) {
  if (!options.certificate && !is_loopback(options.address.host)) {
    return invalid("plain HTTP is served only on loopback, not on {}", to_string(options.address));
  }
  auto server = std::make_unique<HttpServer>();
  server->core_ = std::make_unique<Core>(
      ServerShared{.options = std::move(options), .handler = std::move(handler)});
  if (const auto& port = server->core_->listen(); !port) return error_of(port);
  return server;
}

HttpServer::HttpServer() = default;

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return core_->port(); }

}  // namespace berth::net
