#include "net/http_parser.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <limits>
#include <optional>

#include "base/hash_map.h"

namespace berth::net {

namespace http = boost::beast::http;
using boost::system::error_code;

// Beast has one parser class for requests and another for responses.
class HttpParser::Engine {
 public:
  virtual ~Engine() = default;

  virtual void restart() = 0;
  virtual size_t put(std::string_view bytes, error_code& error) = 0;
  virtual void put_end() = 0;
  virtual bool has_head() const = 0;
  virtual bool is_done() const = 0;
};

template <bool kIsRequest>
class HttpParser::BeastEngine final : public Engine {
 public:
  explicit BeastEngine(HttpParser& owner) : owner_(owner) {}

  void restart() override {
    message_.emplace(owner_);
    message_->header_limit(static_cast<uint32_t>(owner_.max_head_bytes_));
    message_->body_limit(std::numeric_limits<uint64_t>::max());
  }
  size_t put(std::string_view bytes, error_code& error) override {
    return message_->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
  }
  void put_end() override {
    error_code cut_short;
    if (message_->is_header_done() && message_->need_eof()) message_->put_eof(cut_short);
  }
  bool has_head() const override {
    if (!message_->is_header_done()) return false;
    owner_.head_.keep_alive = message_->keep_alive();
    owner_.head_.content_length = message_->content_length().value_or(0);
    return true;
  }
  bool is_done() const override { return message_->is_done(); }

 private:
  class Message final : public http::basic_parser<kIsRequest> {
   public:
    explicit Message(HttpParser& owner) : owner_(owner) {}

   private:
    using Text = boost::beast::string_view;

    void on_request_impl(http::verb, Text method, Text target, int, error_code&) override {
      owner_.head_.method = method;
      owner_.head_.target = target;
    }
    void on_response_impl(int status, Text, int, error_code&) override {
      owner_.head_.status = status;
    }
    void on_field_impl(http::field, Text name, Text value, error_code&) override {
      // A trailer must not pass for a header.
      if (!owner_.head_done_) owner_.head_.headers.emplace_back(name, value);
    }
    size_t on_body_impl(Text piece, error_code&) override {
      owner_.body_ = piece;
      return piece.size();
    }
    size_t on_chunk_body_impl(uint64_t, Text piece, error_code& error) override {
      return on_body_impl(piece, error);
    }
    void on_header_impl(error_code&) override {}
    void on_body_init_impl(const boost::optional<uint64_t>&, error_code&) override {}
    void on_chunk_header_impl(uint64_t, Text, error_code&) override {}
    void on_finish_impl(error_code&) override {}

    HttpParser& owner_;
  };

  HttpParser& owner_;
  std::optional<Message> message_;
};

HttpParser::HttpParser(Reads reads, size_t max_head_bytes) : max_head_bytes_(max_head_bytes) {
  if (reads == Reads::kRequests) {
    engine_ = std::make_unique<BeastEngine<true>>(*this);
  } else {
    engine_ = std::make_unique<BeastEngine<false>>(*this);
  }
}

HttpParser::~HttpParser() = default;

void HttpParser::feed(std::string_view bytes) {
  input_.erase(0, std::exchange(parsed_, 0));
  input_ += bytes;
  input_ended_ = bytes.empty();
}

HttpParser::Step HttpParser::next() {
  if (std::exchange(ended_, false)) {
    engine_->restart();
    head_ = {};
    head_bytes_ = 0;
    head_done_ = false;
  }
  body_ = {};
  while (!engine_->is_done()) {
    if (!has_unparsed_bytes()) {
      if (input_ended_) engine_->put_end();
      if (engine_->is_done()) break;
      return Step::kNeedMore;
    }
    error_code error;
    const size_t taken = engine_->put(std::string_view(input_).substr(parsed_), error);
    parsed_ += taken;
    if (!head_done_) head_bytes_ += taken;
    if (error == http::error::header_limit || head_bytes_ > max_head_bytes_) {
      return Step::kHeadTooLarge;
    }
    if (error == http::error::need_more) {
      // Beast puts no limit on a chunk's header or on trailers.
      return input_.size() - parsed_ > max_head_bytes_ ? Step::kHeadTooLarge : Step::kNeedMore;
    }
    if (error) return Step::kMalformed;
    if (!head_done_ && engine_->has_head()) {
      head_done_ = true;
      return Step::kHead;
    }
    if (!body_.empty()) return Step::kBody;
  }
  ended_ = true;
  return Step::kEnd;
}

std::string_view find_header(const Headers& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (absl::EqualsIgnoreCase(key, to_absl(name))) return value;
  }
  return {};
}

bool is_header_safe(std::string_view text) {
  return std::ranges::none_of(text,
                              [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; });
}

namespace {

void append_headers(std::string& out, const Headers& headers) {
  for (const auto& [name, value] : headers) {
    out.append(name).append(": ").append(value).append("\r\n");
  }
}

}  // namespace

std::string serialize_request(std::string_view method, std::string_view target,
                              const Headers& headers, std::string_view body) {
  constexpr size_t kUsualHeadBytes = 2048;
  std::string out;
  out.reserve(kUsualHeadBytes + body.size());
  out.append(method).append(" ").append(target).append(" HTTP/1.1\r\n");
  append_headers(out, headers);
  if (method != "GET" && method != "CONNECT") {
    fmt::format_to(std::back_inserter(out), "Content-Length: {}\r\n", body.size());
  }
  out.append("\r\n").append(body);
  return out;
}

std::string serialize_response(const HttpResponse& response, bool with_body, bool keep_alive) {
  std::string out = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: {}\r\n"
      "X-Content-Type-Options: nosniff\r\n",
      response.status,
      std::string_view(http::obsolete_reason(http::int_to_status(response.status))),
      response.content_type, response.body.size(), keep_alive ? "keep-alive" : "close");
  append_headers(out, response.headers);
  out += "\r\n";
  if (with_body) out += response.body;
  return out;
}

}  // namespace berth::net
