#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <string_view>

#include "base/json.h"

// Cuts the bodies of watches and lists into objects as their bytes arrive. No I/O happens here.
namespace berth::kube {

inline constexpr size_t kMaxObjectBytes = size_t{16} << 20;

// Leaves out managedFields. Its owner may nest that field without limit, so what lies too deep to
// parse is dropped: one tenant's object must not make a whole list unreadable.
Result<JsonDocument> parse_object(std::string_view text);

// An error from it ends the feed, and is passed on.
using FrameHandler = absl::FunctionRef<Result<>(std::string_view)>;

// A watch: one event to a line.
class LineFramer {
 public:
  explicit LineFramer(size_t max_bytes = kMaxObjectBytes) : max_bytes_(max_bytes) {}

  Result<> feed(std::string_view bytes, FrameHandler on_line);

 private:
  size_t max_bytes_;
  std::string partial_;
};

// Finds the brackets of JSON text that are not within strings.
class BracketFinder {
 public:
  // The position of the next one, or the size of `bytes`.
  size_t next(std::string_view bytes, size_t from);

 private:
  bool in_string_ = false;
  bool escaped_ = false;
};

// A page of a list: an object that has the list "items".
class ListFramer {
 public:
  explicit ListFramer(size_t max_bytes = kMaxObjectBytes) : max_bytes_(max_bytes) {}

  Result<> feed(std::string_view bytes, FrameHandler on_item);
  // The page so far, with no items in it.
  std::string_view envelope() const { return envelope_; }

 private:
  Result<> keep(std::string_view bytes);

  size_t max_bytes_;
  BracketFinder brackets_;
  size_t depth_ = 0;
  bool in_items_ = false;
  std::string envelope_;
  std::string item_;
};

}  // namespace berth::kube
