#include "net/http_client.h"

#include <algorithm>

namespace berth::net {
namespace {

// Under the 60 seconds of common load balancers and the 90 of the API server: whoever closes first
// cannot have a request cross with the goodbye.
constexpr Duration kIdleLimit = std::chrono::seconds{50};
constexpr size_t kMaxResponseHeadBytes = size_t{256} << 10;

}  // namespace

// A connection and the exchange on it, if any. It always has a read pending, so an idle one
// leaves the pool as soon as the server closes it.
class HttpClient::Channel : public std::enable_shared_from_this<Channel> {
 public:
  Channel(HttpClient& pool, std::shared_ptr<Exchange> first)
      : pool_(pool), tls_(first->tls), connection_(std::in_place, pool.loop_), timer_(pool.loop_) {
    adopt(std::move(first));
    dialer_ = std::make_unique<Dialer>(pool.loop_, *connection_, pool.route_, tls_,
                                       [this](const Result<>& result) { dialed(result); });
  }

  const Exchange* exchange() const { return exchange_.get(); }

  bool can_carry(const Exchange& next) const {
    return tls_ == next.tls && !connection_->has_unread_input();
  }

  void carry(std::shared_ptr<Exchange> next) {
    reused_ = true;
    adopt(std::move(next));
    send();
  }

  // Leaves the pool, which may be its last owner.
  std::shared_ptr<Exchange> close() {
    const auto self = shared_from_this();
    connection_.reset();
    dialer_.reset();
    timer_.cancel();
    std::erase(pool_.channels_, self);
    return std::move(exchange_);
  }

 private:
  void adopt(std::shared_ptr<Exchange> next) {
    exchange_ = std::move(next);
    deadline_ = steady_now() + exchange_->timeout;
    sent_ = answered_ = false;
    keep_waiting();
  }

  void keep_waiting() {
    timer_.at(std::min(deadline_, steady_now() + exchange_->silence_limit), [this] {
      const auto self = shared_from_this();
      // What silenced this connection has probably silenced the idle ones.
      pool_.close_idle();
      fail(steady_now() < deadline_
               ? "the server was silent for " + format_duration(exchange_->silence_limit)
               : "no reply within " + format_duration(exchange_->timeout));
    });
  }

  void dialed(const Result<>& result) {
    const auto self = shared_from_this();
    dialer_.reset();
    if (!result) return fail(result.error().message);
    read();
    send();
  }

  void send() {
    std::optional<std::string> bytes = exchange_->request_bytes();
    if (!bytes) return rest()->on_end(Exchange::Failure{.message = "it was withdrawn"});
    sent_ = writing_ = true;
    // The read reports a broken connection, after whatever the server said first.
    connection_->write(std::move(*bytes), [this](const Result<>& result) { writing_ = !result; });
  }

  void read() {
    connection_->read([this](const Result<std::string_view>& bytes) {
      const auto self = shared_from_this();
      if (!exchange_) return void(close());
      if (!bytes) return broke(bytes.error().message);
      answered_ = answered_ || !bytes->empty();
      parser_.feed(*bytes);
      parse();
      if (!connection_) return;
      if (bytes->empty()) return broke("the server closed the connection");
      read();
    });
  }

  void parse() {
    using Step = HttpParser::Step;
    const std::shared_ptr<Exchange> current = exchange_;
    while (connection_) {
      const Step step = parser_.next();
      if (step == Step::kNeedMore) return keep_waiting();
      if (step == Step::kMalformed) return fail("the reply is not HTTP");
      if (step == Step::kHeadTooLarge) return fail("the reply's headers are too large");
      if (parser_.head().status < 200) continue;
      if (step == Step::kHead) current->on_head(parser_.head());
      if (step == Step::kBody && !current->on_body(parser_.body()) && connection_) {
        return close()->on_end(std::nullopt);
      }
      if (step == Step::kEnd) {
        const bool reusable =
            parser_.head().keep_alive && !writing_ && !parser_.has_unparsed_bytes();
        return (reusable ? rest() : close())->on_end(std::nullopt);
      }
    }
  }

  std::shared_ptr<Exchange> rest() {
    timer_.after(kIdleLimit, [this] { close(); });
    return std::move(exchange_);
  }

  void broke(std::string why) {
    if (!reused_ || answered_) return fail(std::move(why));
    pool_.close_idle();
    if (!exchange_->repeatable) return fail(std::move(why));
    pool_.start(close());
  }

  void fail(std::string why) {
    close()->on_end(Exchange::Failure{.sent = sent_, .message = std::move(why)});
  }

  HttpClient& pool_;
  TlsContext::Shared tls_;
  std::optional<Connection> connection_;  // Until it is closed.
  std::unique_ptr<Dialer> dialer_;
  Timer timer_;
  HttpParser parser_{HttpParser::Reads::kResponses, kMaxResponseHeadBytes};
  std::shared_ptr<Exchange> exchange_;
  SteadyTime deadline_;
  bool reused_ = false;
  bool sent_ = false;
  bool writing_ = false;
  bool answered_ = false;
};

HttpClient::HttpClient(EventLoop& loop, Route route) : loop_(loop), route_(std::move(route)) {}

HttpClient::~HttpClient() = default;

void HttpClient::start(std::shared_ptr<Exchange> exchange) {
  // The oldest channels do the work, so that those opened for a burst fall idle and close.
  for (size_t i = 0; i < channels_.size();) {
    if (channels_[i]->exchange()) {
      ++i;
      continue;
    }
    const std::shared_ptr<Channel> idle = channels_[i];
    if (idle->can_carry(*exchange)) return idle->carry(std::move(exchange));
    idle->close();
  }
  channels_.push_back(std::make_shared<Channel>(*this, std::move(exchange)));
}

void HttpClient::cancel(const Exchange& exchange) {
  const auto found = std::ranges::find(channels_, &exchange, &Channel::exchange);
  if (found != channels_.end()) (*found)->close();
}

void HttpClient::close_idle() {
  for (const auto& channel : std::vector(channels_)) {
    if (!channel->exchange()) channel->close();
  }
}

}  // namespace berth::net
