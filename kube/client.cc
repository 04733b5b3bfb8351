#include "kube/client.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>

#include "base/hash_map.h"
#include "base/text.h"
#include "base/version.h"
#include "kube/framing.h"
#include "kube/token_bucket.h"
#include "net/http_client.h"

namespace berth::kube {
namespace {

// A longer wait is the caller's to decide on.
constexpr Duration kLongestRetryAfter = std::chrono::seconds{60};

bool is_sendable(const Request& request) {
  return request.path.starts_with('/') && std::ranges::all_of(request.path, absl::ascii_isgraph) &&
         net::is_header_safe(request.content_type);
}

std::optional<Duration> read_retry_after(const net::Headers& headers) {
  uint32_t seconds = 0;
  if (!absl::SimpleAtoi(to_absl(net::find_header(headers, "Retry-After")), &seconds)) return {};
  return std::chrono::seconds{seconds};
}

net::Headers headers_for(const Request& request, const Config& config,
                         const Credential& credential) {
  static const std::string kUserAgent = fmt::format("berth/{}", version());
  net::Headers headers = config.impersonation;
  headers.reserve(headers.size() + 5);
  headers.emplace_back("Host", to_string(config.server.address));
  headers.emplace_back("User-Agent", kUserAgent);
  headers.emplace_back("Accept", request.expects_text ? "*/*" : "application/json");
  if (!credential.token.empty()) {
    headers.emplace_back("Authorization", "Bearer " + credential.token);
  } else if (!config.username.empty()) {
    headers.emplace_back("Authorization",
                         net::basic_authorization(config.username, config.password));
  }
  if (!request.content_type.empty()) {
    headers.emplace_back("Content-Type", request.content_type);
  } else if (!request.body.empty()) {
    const bool is_patch = request.method == Method::kPatch;
    headers.emplace_back("Content-Type",
                         is_patch ? "application/merge-patch+json" : "application/json");
  }
  return headers;
}

}  // namespace

class Client::Core {
 public:
  Core(Endpoint::Shared endpoint, ClientOptions options)
      : thread(options.thread_name),
        endpoint_(std::move(endpoint)),
        options_(std::move(options)),
        http_(thread.loop(), {.server = endpoint_->config().server.address,
                              .tls_name = endpoint_->config().tls_server_name,
                              .proxy = endpoint_->config().proxy}),
        bucket_(options_.qps, options_.burst),
        token_timer_(thread.loop()) {}

  void send(Request request, Callback done);
  void abandon_unsent();
  uint64_t open_stream(Stream stream);
  void close_stream(uint64_t id);

  net::LoopThread thread;

 private:
  class Call;

  void start_queued();
  void retire(uint64_t id);

  Endpoint::Shared endpoint_;
  ClientOptions options_;
  net::HttpClient http_;
  TokenBucket bucket_;
  net::Timer token_timer_;
  std::atomic<uint64_t> last_id_ = 0;
  std::atomic<uint64_t> abandoned_through_ = 0;
  std::deque<std::shared_ptr<Call>> urgent_;
  std::deque<std::shared_ptr<Call>> ordinary_;
  absl::flat_hash_map<uint64_t, std::shared_ptr<Call>> started_;
  // A call keeps its slot while it waits out a Retry-After, so a busy server gets less work.
  size_t slots_taken_ = 0;
  bool starting_ = false;
};

// A request, through all its attempts.
class Client::Core::Call final : public net::Exchange, public std::enable_shared_from_this<Call> {
 public:
  Call(Core& core, Request what, Callback done)
      : id(++core.last_id_), request(std::move(what)), core_(core), done_(std::move(done)) {
    timeout = silence_limit = request.timeout;
    repeatable = request.method == Method::kGet || request.harmless;
  }

  void attempt() {
    const auto self = shared_from_this();
    if (!is_sendable(request)) return fail("the path or a name in it is not valid");
    if (is_abandoned()) return abandon();
    auto credential = core_.endpoint_->credential(Now::read());
    if (!credential) return fail(credential.error().message);
    credential_ = std::move(*credential);
    tls = credential_->tls;
    reply_ = {};
    began_ = net::steady_now();
    core_.http_.start(self);
  }

  void attempt_after(Duration delay) {
    if (is_abandoned()) return abandon();
    if (!pause_) pause_.emplace(core_.thread.loop());
    pause_->after(delay, [this] { attempt(); });
  }

  bool is_abandoned() const { return !stream && id <= core_.abandoned_through_; }
  bool is_pausing() const { return pause_ && pause_->is_set(); }

  void abandon() {
    reply_ = {.abandoned = true};
    finish("abandoned before it was sent");
  }

  const uint64_t id;
  const Request request;
  std::optional<Stream> stream;

 private:
  std::optional<std::string> request_bytes() override {
    const auto& may_send = core_.options_.may_send;
    reply_.abandoned = is_abandoned() || (may_send && !may_send());
    if (reply_.abandoned) return std::nullopt;
    const Config& config = core_.endpoint_->config();
    return net::serialize_request(to_string(request.method), config.server.path + request.path,
                                  headers_for(request, config, *credential_), request.body);
  }

  void on_head(const net::HttpHead& head) override {
    reply_.status = head.status;
    reply_.retry_after = read_retry_after(head.headers);
    if (!is_streaming()) return;
    observe();
    stream->on_open();
  }

  bool on_body(std::string_view piece) override {
    if (is_streaming()) return stream->on_bytes(piece);
    reply_.text += piece;
    return !is_oversized();
  }

  void on_end(std::optional<Failure> failure) override {
    if (reply_.abandoned) return abandon();
    if (is_streaming()) return failure ? fail(failure->message) : finish({});
    if (is_oversized()) {
      failure = {true, fmt::format("the reply is over {} bytes", core_.options_.max_reply_bytes)};
    }
    if (!failure) failure = decode();
    if (failure) reply_ = {};
    observe();
    may_have_landed_ |= failure ? failure->sent : reply_.status >= 500;
    if (failure) return fail(failure->message);
    if (is_success()) return finish({});
    if (const std::optional<Duration> delay = retry_delay()) return attempt_after(*delay);
    finish(fmt::format("{} {}", reply_.status,
                       printable(shorten(reply_.body["message"].text(reply_.text), 500))));
  }

  std::optional<Failure> decode() {
    if (request.expects_text && is_success()) return std::nullopt;
    auto parsed = parse_object(reply_.text);
    if (parsed) {
      reply_.body = std::move(*parsed);
      std::string().swap(reply_.text);
    } else if (is_success()) {
      return Failure{.sent = true, .message = parsed.error().message};
    }
    return std::nullopt;
  }

  std::optional<Duration> retry_delay() {
    if (reply_.status == 401 && !std::exchange(reauthenticated_, true) &&
        core_.endpoint_->replace(*credential_, Now::read())) {
      return Duration::zero();
    }
    const bool invited = (reply_.status == 429 || reply_.status >= 500) && reply_.retry_after &&
                         *reply_.retry_after <= kLongestRetryAfter;
    return invited && retries_++ < request.max_retries ? reply_.retry_after : std::nullopt;
  }

  bool is_success() const { return reply_.status / 100 == 2; }
  bool is_streaming() const { return stream && is_success(); }
  bool is_oversized() const { return reply_.text.size() > core_.options_.max_reply_bytes; }

  void observe() const {
    const RequestObserver& observer = core_.options_.observer;
    if (observer) observer(request.method, reply_.status, net::steady_now() - began_);
  }

  void fail(std::string_view problem) {
    reply_ = {};
    finish(problem);
  }

  void finish(std::string_view problem) {
    using enum Reply::Outcome;
    const auto self = shared_from_this();
    reply_.outcome = is_success()                      ? kDone
                     : may_have_landed_ && !repeatable ? kUnknown
                                                       : kNotApplied;
    if (!is_success()) {
      const std::string_view path =
          std::string_view(request.path).substr(0, request.path.find('?'));
      reply_.message =
          fmt::format("{} {}: {}", to_string(request.method), printable(path), problem);
    }
    if (pause_) pause_->cancel();
    done_(std::move(reply_));
    core_.retire(id);
  }

  Core& core_;
  Callback done_;
  std::optional<net::Timer> pause_;
  std::shared_ptr<const Credential> credential_;
  SteadyTime began_;
  Reply reply_;
  int retries_ = 0;
  bool reauthenticated_ = false;
  bool may_have_landed_ = false;  // In any attempt so far.
};

void Client::Core::send(Request request, Callback done) {
  thread.loop().post(
      [this, call = std::make_shared<Call>(*this, std::move(request), std::move(done))] {
        if (call->is_abandoned()) return call->abandon();
        if (call->request.unthrottled) return (started_[call->id] = call)->attempt();
        (call->request.urgent ? urgent_ : ordinary_).push_back(call);
        start_queued();
      });
}

void Client::Core::start_queued() {
  // A call that fails at once comes back here.
  if (std::exchange(starting_, true)) return;
  while (slots_taken_ < std::max<size_t>(options_.max_in_flight, 1)) {
    auto& queue = urgent_.empty() ? ordinary_ : urgent_;
    if (queue.empty()) break;
    const SteadyTime now = net::steady_now();
    if (now < bucket_.next_token_at()) {
      token_timer_.at(bucket_.next_token_at(), [this] { start_queued(); });
      break;
    }
    bucket_.take(now);
    const std::shared_ptr<Call> call = std::move(queue.front());
    queue.pop_front();
    started_[call->id] = call;
    ++slots_taken_;
    call->attempt();
  }
  starting_ = false;
}

void Client::Core::retire(uint64_t id) {
  const auto entry = started_.extract(id);
  if (entry.empty() || entry.mapped()->request.unthrottled) return;
  --slots_taken_;
  start_queued();
}

void Client::Core::abandon_unsent() {
  const uint64_t last = last_id_;
  for (uint64_t seen = 0; seen < last && !abandoned_through_.compare_exchange_weak(seen, last);) {
  }
  // They can no longer be sent. This only spares their callers the wait.
  thread.loop().post([this] {
    std::vector<std::shared_ptr<Call>> waiting;
    for (auto* queue : {&urgent_, &ordinary_}) {
      std::erase_if(*queue, [&](const auto& call) {
        return call->is_abandoned() && waiting.emplace_back(call);
      });
    }
    for (const auto& [id, call] : started_) {
      if (call->is_abandoned() && call->is_pausing()) waiting.push_back(call);
    }
    for (const auto& call : waiting) call->abandon();
  });
}

uint64_t Client::Core::open_stream(Stream stream) {
  const auto call = std::make_shared<Call>(
      *this,
      Request{.path = std::move(stream.path), .timeout = stream.timeout, .unthrottled = true},
      std::move(stream.on_end));
  call->silence_limit = stream.silence_limit;
  call->stream = std::move(stream);
  call->attempt_after(Duration::zero());
  started_[call->id] = call;
  return call->id;
}

void Client::Core::close_stream(uint64_t id) {
  if (const auto entry = started_.extract(id)) http_.cancel(*entry.mapped());
}

Client::Client(Endpoint::Shared endpoint, ClientOptions options)
    : core_(std::make_unique<Core>(std::move(endpoint), std::move(options))) {}

Client::~Client() { core_->thread.join(); }

void Client::send(Request request, net::EventLoop& reply_loop, Callback done) {
  core_->send(std::move(request), [&reply_loop, callback = std::move(done)](Reply answer) mutable {
    reply_loop.post([deliver = std::move(callback), reply = std::move(answer)]() mutable {
      deliver(std::move(reply));
    });
  });
}

Reply Client::call(Request request) {
  std::promise<Reply> promise;
  std::future<Reply> future = promise.get_future();
  core_->send(std::move(request), [answer = std::move(promise)](Reply reply) mutable {
    answer.set_value(std::move(reply));
  });
  return future.get();
}

void Client::abandon_unsent() { core_->abandon_unsent(); }

net::LoopThread& Client::thread() { return core_->thread; }

uint64_t Client::open_stream(Stream stream) { return core_->open_stream(std::move(stream)); }

void Client::close_stream(uint64_t id) { core_->close_stream(id); }

}  // namespace berth::kube
