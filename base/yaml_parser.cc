#include <yaml.h>

#include <algorithm>
#include <optional>

#include "base/hash_map.h"
#include "base/text.h"
#include "base/yaml.h"
#include "base/yaml_scalar.h"

namespace berth {
namespace {

// libyaml's events, one at a time.
class YamlEvents {
 public:
  explicit YamlEvents(std::string_view text) : text_(text) {
    yaml_parser_initialize(&parser_);
    const char* const bytes = text.empty() ? "" : text.data();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(bytes),
                                 text.size());
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Result<> advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return {};
    const char* const problem = parser_.problem != nullptr ? parser_.problem : "out of memory";
    if (parser_.error == YAML_READER_ERROR) {
      return invalid("{}: bad text: {}; save the file as UTF-8",
                     std::ranges::count(text_.substr(0, parser_.problem_offset), '\n') + 1,
                     problem);
    }
    std::string hint;
    if (parser_.context != nullptr) {
      hint = fmt::format(" {} from line {}", parser_.context, parser_.context_mark.line + 1);
    }
    if (*parser_.buffer.pointer == '\t') hint += "; indent with spaces, not tabs";
    return invalid("{}: bad YAML: {}{}", parser_.problem_mark.line + 1, problem, hint);
  }

  const yaml_event_t* operator->() const { return &event_; }
  uint32_t line() const { return static_cast<uint32_t>(event_.start_mark.line + 1); }

 private:
  std::string_view text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

std::string_view view_of(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// Packs one document straight from the events. An alias is a copy of bytes already packed.
class YamlPacker {
 public:
  YamlPacker(YamlEvents& events, size_t& bytes_left) : events_(events), bytes_left_(bytes_left) {}

  Result<YamlDocument> pack() {
    JsonBuilder out;
    if (!value(out, events_.line(), 0)) return tl::unexpected(*error_);
    return YamlDocument{out.document(), std::move(lines_)};
  }

 private:
  struct Anchor {
    JsonDocument content;
    size_t height = 0;
  };

  // Packs the value that starts at the current event, and stops on its last event.
  bool value(JsonBuilder& out, uint32_t line, size_t depth) {
    if (!reach(depth)) return false;
    if (merging_ == 0) lines_.emplace_back(out.offset(), line);
    if (events_->type == YAML_ALIAS_EVENT) return alias(out, depth);

    const std::string anchor(anchor_name());
    const size_t start = out.offset();
    const size_t outer_deepest = std::exchange(deepest_, depth);
    if (events_->type == YAML_SCALAR_EVENT) {
      scalar(out);
    } else if (events_->type == YAML_SEQUENCE_START_EVENT) {
      out.list([&] { items(out, depth + 1); });
    } else {
      out.object([&] { fields(out, depth + 1); });
    }
    if (!anchor.empty() && !error_ && spend(out.offset() - start)) {
      anchors_[anchor] = {JsonDocument(out.view(start)), deepest_ - depth};
    }
    deepest_ = std::max(deepest_, outer_deepest);
    return !error_;
  }

  void scalar(JsonBuilder& out) {
    const std::string_view tag = view_of(events_->data.scalar.tag);
    const bool typed = tag.empty() ? events_->data.scalar.style == YAML_PLAIN_SCALAR_STYLE
                                   : tag != YAML_STR_TAG && tag != "!";
    if (!typed || !write_typed_scalar(scalar_text(), out)) out.value(scalar_text());
  }

  void items(JsonBuilder& out, size_t depth) {
    while (advance() && events_->type != YAML_SEQUENCE_END_EVENT) {
      if (!value(out, events_.line(), depth)) return;
    }
  }

  void fields(JsonBuilder& out, size_t depth) {
    StringSet seen;
    JsonBuilder merged;
    while (advance() && events_->type != YAML_MAPPING_END_EVENT) {
      const uint32_t line = events_.line();
      const std::optional<std::string> key = key_text();
      if (!key) return;
      if (!seen.insert(*key).second) return fail("the key " + quote(*key) + " appears twice");
      if (!advance()) return;
      const int merge = *key == "<<" ? 1 : 0;
      merging_ += merge;
      const bool packed = value(merge != 0 ? merged : out.key(*key), line, depth);
      merging_ -= merge;
      if (!packed) return;
    }
    if (error_ || merged.offset() == 0) return;
    if (!merged.view().is_list()) return merge_fields(merged.view(), seen, out);
    for (const Json source : merged.view().items()) merge_fields(source, seen, out);
  }

  void merge_fields(Json source, StringSet& seen, JsonBuilder& out) {
    if (!source.is_object()) return fail("\"<<\" takes a mapping, or a list of mappings");
    for (const auto [key, content] : source.fields()) {
      if (seen.emplace(key).second) out.field(key, content);
    }
  }

  std::optional<std::string> key_text() {
    if (events_->type == YAML_SCALAR_EVENT) {
      if (!anchor_name().empty()) {
        JsonBuilder key;
        key.value(scalar_text());
        anchors_[std::string(anchor_name())] = {key.document()};
      }
      return std::string(scalar_text());
    }
    if (events_->type == YAML_ALIAS_EVENT) {
      const Anchor* anchor = find_value(anchors_, view_of(events_->data.alias.anchor));
      if (anchor != nullptr && anchor->content.root().is_string() &&
          spend(anchor->content.root().text().size())) {
        return anchor->content.root().string();
      }
    }
    fail("a key must be text; if this is a {{ template }}, render it first");
    return std::nullopt;
  }

  bool alias(JsonBuilder& out, size_t depth) {
    const std::string_view name = view_of(events_->data.alias.anchor);
    const Anchor* anchor = find_value(anchors_, name);
    if (anchor == nullptr) {
      fail("no anchor named " + quote(name) + " ends before this alias");
    } else if (reach(depth + anchor->height) && spend(anchor->content.root().bytes().size())) {
      out.value(anchor->content.root());
    }
    return !error_;
  }

  std::string_view anchor_name() const {
    if (events_->type == YAML_SCALAR_EVENT) return view_of(events_->data.scalar.anchor);
    return view_of(events_->type == YAML_SEQUENCE_START_EVENT ? events_->data.sequence_start.anchor
                                                              : events_->data.mapping_start.anchor);
  }

  std::string_view scalar_text() const {
    return {reinterpret_cast<const char*>(events_->data.scalar.value), events_->data.scalar.length};
  }

  bool advance() {
    if (const Result<> advanced = events_.advance(); !advanced) error_ = advanced.error();
    return !error_;
  }

  bool reach(size_t depth) {
    deepest_ = std::max(deepest_, depth);
    if (depth >= kMaxDocumentDepth) fail(fmt::format("nested over {} deep", kMaxDocumentDepth));
    return !error_;
  }

  bool spend(size_t bytes) {
    if (bytes > bytes_left_) fail("anchors and aliases expand to more than the limit");
    bytes_left_ -= std::min(bytes, bytes_left_);
    return !error_;
  }

  void fail(const std::string& message) {
    if (!error_) error_ = invalid("{}: {}", events_.line(), message).value();
  }

  YamlEvents& events_;
  size_t& bytes_left_;
  StringMap<Anchor> anchors_;
  std::vector<std::pair<uint32_t, uint32_t>> lines_;
  size_t deepest_ = 0;
  int merging_ = 0;  // Merged values are packed aside, so their offsets mean nothing.
  std::optional<Error> error_;
};

}  // namespace

size_t YamlDocument::line_of(Json value) const {
  const auto offset = static_cast<uint32_t>(value.bytes().data() - content.root().bytes().data());
  const auto after = std::ranges::upper_bound(lines, std::pair(offset, UINT32_MAX));
  return after == lines.begin() ? 1 : std::prev(after)->second;
}

Result<std::vector<YamlDocument>> parse_yaml(std::string_view text) {
  if (text.size() > kMaxTextBytes) {
    return invalid("1: the text is over the limit of {} MiB", kMaxTextBytes >> 20);
  }
  size_t alias_bytes_left = std::min(kMaxTextBytes, kAliasBytes + kAliasGrowth * text.size());
  std::vector<YamlDocument> documents;
  YamlEvents events(text);
  for (bool at_root = false; events->type != YAML_STREAM_END_EVENT;) {
    if (const Result<> advanced = events.advance(); !advanced) return error_of(advanced);
    if (std::exchange(at_root, events->type == YAML_DOCUMENT_START_EVENT)) {
      Result<YamlDocument> document = YamlPacker(events, alias_bytes_left).pack();
      if (!document) return error_of(document);
      if (document->content.root()) documents.push_back(*std::move(document));
    }
  }
  return documents;
}

JsonDocument constant_yaml(std::string_view text) {
  return std::move(parse_yaml(text).value().at(0).content);
}

}  // namespace berth
