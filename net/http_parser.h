#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "net/http_message.h"

namespace berth::net {

// What comes before a message's body.
struct HttpHead {
  std::string method;  // Of a request.
  std::string target;
  int status = 0;  // Of a response.
  Headers headers;
  uint64_t content_length = 0;  // If it was declared.
  bool keep_alive = false;
};

// Turns a stream of bytes into HTTP/1 messages, a step at a time. It does no I/O.
class HttpParser {
 public:
  enum class Reads { kRequests, kResponses };
  enum class Step { kNeedMore, kHead, kBody, kEnd, kHeadTooLarge, kMalformed };

  HttpParser(Reads reads, size_t max_head_bytes);
  ~HttpParser();

  // No bytes means that the stream has ended.
  void feed(std::string_view bytes);
  // After kEnd, it goes on to the next message.
  Step next();

  // From kHead until the step after kEnd.
  HttpHead& head() { return head_; }
  // After kBody: the next piece, until the next call.
  std::string_view body() const { return body_; }
  bool has_unparsed_bytes() const { return parsed_ < input_.size(); }

 private:
  class Engine;
  template <bool kIsRequest>
  class BeastEngine;

  std::unique_ptr<Engine> engine_;
  size_t max_head_bytes_;
  std::string input_;
  size_t parsed_ = 0;
  bool input_ended_ = false;
  bool ended_ = true;
  size_t head_bytes_ = 0;
  bool head_done_ = false;
  HttpHead head_;
  std::string_view body_;
};

// The bytes on the wire. Every header must be is_header_safe().
std::string serialize_request(std::string_view method, std::string_view target,
                              const Headers& headers, std::string_view body);
std::string serialize_response(const HttpResponse& response, bool with_body, bool keep_alive);

}  // namespace berth::net
