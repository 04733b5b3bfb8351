#include "kube/framing.h"

#include <array>

namespace berth::kube {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n";

constexpr std::array<bool, 256> kIsSignificant = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view("\"\\{}[]")) table[static_cast<unsigned char>(c)] = true;
  return table;
}();

bool is_opening(char bracket) { return bracket == '{' || bracket == '['; }

// Empties the containers that lie at `max_depth`.
std::string cut_to_depth(std::string_view text, size_t max_depth) {
  std::string kept;
  BracketFinder brackets;
  size_t depth = 0;
  size_t start = 0;
  for (size_t at = 0; (at = brackets.next(text, at)) < text.size(); ++at) {
    if (is_opening(text[at])) {
      if (++depth == max_depth) kept += text.substr(start, at + 1 - start);
    } else if (depth > 0) {
      if (depth-- == max_depth) start = at;
    }
  }
  if (depth < max_depth) kept += text.substr(start);
  return kept;
}

bool ends_with_items_key(std::string_view text) {
  for (const std::string_view token : {":", "\"items\""}) {
    text = text.substr(0, text.find_last_not_of(kJsonSpace) + 1);
    if (!text.ends_with(token)) return false;
    text.remove_suffix(token.size());
  }
  return !text.ends_with('\\');
}

Result<> append_within(std::string& text, std::string_view more, size_t max_bytes) {
  if (text.size() + more.size() > max_bytes) {
    return unavailable("an object is over the limit of {} bytes", max_bytes);
  }
  text += more;
  return {};
}

}  // namespace

Result<JsonDocument> parse_object(std::string_view text) {
  constexpr std::string_view kSkipped = "managedFields";
  auto parsed = parse_json(text, kSkipped);
  if (parsed) return parsed;
  return parse_json(cut_to_depth(text, kMaxDocumentDepth - 1), kSkipped);
}

Result<> LineFramer::feed(std::string_view bytes, FrameHandler on_line) {
  while (true) {
    const size_t end = bytes.find('\n');
    if (auto kept = append_within(partial_, bytes.substr(0, end), max_bytes_); !kept) return kept;
    if (end == std::string_view::npos) return {};
    bytes.remove_prefix(end + 1);
    if (partial_.find_first_not_of(kJsonSpace) != std::string::npos) {
      if (auto handled = on_line(partial_); !handled) return handled;
    }
    partial_.clear();
  }
}

size_t BracketFinder::next(std::string_view bytes, size_t from) {
  size_t at = from + (from < bytes.size() && std::exchange(escaped_, false) ? 1 : 0);
  bool in_string = in_string_;
  for (; at < bytes.size(); ++at) {
    const char c = bytes[at];
    if (!kIsSignificant[static_cast<unsigned char>(c)]) continue;
    if (c == '"') {
      in_string = !in_string;
    } else if (c == '\\') {
      ++at;
    } else if (!in_string) {
      break;
    }
  }
  in_string_ = in_string;
  if (at <= bytes.size()) return at;
  escaped_ = true;
  return bytes.size();
}

Result<> ListFramer::feed(std::string_view bytes, FrameHandler on_item) {
  // The page is at depth 1, its list of items at 2, and each item at 3.
  size_t start = 0;
  for (size_t at = 0; (at = brackets_.next(bytes, at)) < bytes.size(); ++at) {
    const bool opens = is_opening(bytes[at]);
    if (!opens && depth_ == 0) return unavailable("the list is not JSON");
    const size_t level = opens ? depth_ + 1 : depth_;
    if (level == 2 || (level == 3 && in_items_)) {
      // An item's closing bracket goes with it; any other bracket goes with what follows.
      const size_t end = level == 3 && !opens ? at + 1 : at;
      if (auto kept = keep(bytes.substr(start, end - start)); !kept) return kept;
      start = end;
    }
    depth_ = opens ? level : level - 1;
    if (level == 2) {
      in_items_ = bytes[at] == '[' && ends_with_items_key(envelope_);
      envelope_ += bytes[start++];
    } else if (level == 3 && in_items_ && !opens) {
      if (auto handled = on_item(item_); !handled) return handled;
      item_.clear();
    }
  }
  return keep(bytes.substr(start));
}

Result<> ListFramer::keep(std::string_view bytes) {
  if (!in_items_) return append_within(envelope_, bytes, max_bytes_);
  if (depth_ > 2) return append_within(item_, bytes, max_bytes_);
  if (bytes.find_first_not_of(", \t\r\n") == std::string_view::npos) return {};
  return unavailable("an item of the list is not an object");
}

}  // namespace berth::kube
