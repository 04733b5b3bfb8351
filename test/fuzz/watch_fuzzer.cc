// Links: berth_kube

#include <cstdlib>

#include "kube/watch_machine.h"
#include "net/http_parser.h"

namespace berth::kube {
namespace {

// All that a reflector would report, and fetch next, if `body` came in pieces of that size.
std::string follow(std::string_view body, size_t piece, bool as_watch) {
  std::string log;
  WatchMachine machine({.path = "/things"},
                       {.list_item = [&](Json item) { log += to_json(item); },
                        .list_complete = [&](std::string_view version) { log += version; },
                        .changed = [&](Change, Json object) { log += to_json(object); },
                        .failed = [&](const Error& error) { log += error.message; }},
                       1);
  const auto serve = [&](std::string_view text) {
    machine.opened({});
    for (size_t at = 0; at < text.size() && machine.receive(text.substr(at, piece));) at += piece;
    const std::string next = machine.ended({.outcome = Reply::Outcome::kDone}, {}).path;
    log += next;
  };
  if (as_watch) serve(R"({"items":[],"metadata":{"resourceVersion":"1"}})");
  serve(body);
  return log;
}

// The bodies of the responses in `wire`, up to the first fault.
std::string unwrap(std::string_view wire, size_t piece) {
  using Step = net::HttpParser::Step;
  net::HttpParser parser(net::HttpParser::Reads::kResponses, 256);
  std::string bodies;
  for (size_t at = 0; at < wire.size() + piece; at += piece) {
    parser.feed(wire.substr(std::min(at, wire.size()), piece));
    for (Step step = parser.next(); step != Step::kNeedMore; step = parser.next()) {
      if (step == Step::kMalformed || step == Step::kHeadTooLarge) return bodies;
      bodies += parser.body();
    }
  }
  return bodies;
}

}  // namespace
}  // namespace berth::kube

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using berth::kube::follow;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const size_t piece = 1 + size % 7;
  for (const bool as_watch : {false, true}) {
    if (follow(text, piece, as_watch) != follow(text, size + 1000, as_watch)) std::abort();
  }
  if (berth::kube::unwrap(text, piece).size() > size) std::abort();
  return 0;
}
