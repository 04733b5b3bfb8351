#pragma once

#include <concepts>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <string>
#include <string_view>

#include "base/error.h"

// Berth's one document type, for JSON and YAML alike. A document is a single packed buffer, so it
// is small to keep, and two values compare with one memcmp.
namespace berth {

namespace json_layout {

// A value is a tag and its payload. Strings carry their length, and lists and objects the byte
// size and the count of their contents. An object's contents are keys and values in turn.
enum Tag : char {
  kMissing,
  kNull,
  kFalse,
  kTrue,
  kInt,
  kDouble,
  kShortString,
  kString,
  kList,
  kObject
};
inline constexpr size_t kContainerHeader = 9;
inline constexpr char kMissingValue = kMissing;

template <typename T>
T load(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

}  // namespace json_layout

// A view of one value in a JsonDocument, which must outlive it. No access fails: what is absent
// or of another type reads as missing, empty or the given fallback.
class Json {
 public:
  enum class Type { kMissing, kNull, kBool, kInt, kDouble, kString, kList, kObject };
  struct Field;
  template <typename Item>
  class Range;

  Json() = default;
  // `packed` is the start of some value's bytes().
  explicit Json(const char* packed) : at_(packed) {}

  Type type() const {
    using enum Type;
    constexpr Type kByTag[] = {kMissing, kNull,   kBool,   kBool, kInt,
                               kDouble,  kString, kString, kList, kObject};
    return kByTag[static_cast<unsigned char>(*at_)];
  }
  // Neither missing nor null.
  explicit operator bool() const { return *at_ > json_layout::kNull; }
  bool is_string() const { return type() == Type::kString; }
  bool is_number() const { return *at_ == json_layout::kInt || *at_ == json_layout::kDouble; }
  bool is_list() const { return *at_ == json_layout::kList; }
  bool is_object() const { return *at_ == json_layout::kObject; }

  bool boolean(bool fallback = false) const {
    return type() == Type::kBool ? *at_ == json_layout::kTrue : fallback;
  }
  int64_t integer(int64_t fallback = 0) const {
    return *at_ == json_layout::kInt ? json_layout::load<int64_t>(at_ + 1) : fallback;
  }
  double number(double fallback = 0) const {
    if (*at_ == json_layout::kInt) return static_cast<double>(integer());
    return *at_ == json_layout::kDouble ? json_layout::load<double>(at_ + 1) : fallback;
  }
  std::string_view text(std::string_view fallback = {}) const {
    if (*at_ == json_layout::kShortString) return {at_ + 2, static_cast<unsigned char>(at_[1])};
    if (*at_ == json_layout::kString) return {at_ + 5, json_layout::load<uint32_t>(at_ + 1)};
    return fallback;
  }
  std::string string(std::string_view fallback = {}) const { return std::string(text(fallback)); }

  // How many items or fields there are.
  size_t size() const {
    return is_list() || is_object() ? json_layout::load<uint32_t>(at_ + 5) : 0;
  }
  Range<Json> items() const;
  Range<Field> fields() const;
  // Both lookups scan from the start.
  Json operator[](std::string_view key) const;
  Json item(size_t index) const;

  // The packed form, which does not depend on where the value stands.
  std::string_view bytes() const {
    using namespace json_layout;
    switch (*at_) {
      case kShortString:
        return {at_, size_t{2} + static_cast<unsigned char>(at_[1])};
      case kString:
        return {at_, size_t{5} + load<uint32_t>(at_ + 1)};
      case kList:
      case kObject:
        return {at_, kContainerHeader + load<uint32_t>(at_ + 1)};
      case kInt:
      case kDouble:
        return {at_, 9};
      default:
        return {at_, 1};
    }
  }

  // The order of an object's fields counts.
  bool operator==(const Json& other) const { return bytes() == other.bytes(); }

 private:
  const char* past() const { return at_ + bytes().size(); }

  const char* at_ = &json_layout::kMissingValue;
};

struct Json::Field {
  std::string_view key;
  Json value;
};

template <typename Item>
class Json::Range {
 public:
  class Iterator {
   public:
    using value_type = Item;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(const char* at) : at_(at) {}

    Item operator*() const {
      if constexpr (std::same_as<Item, Json>) {
        return Json(at_);
      } else {
        return {Json(at_).text(), Json(Json(at_).past())};
      }
    }
    Iterator& operator++() {
      at_ = Json(at_).past();
      if constexpr (!std::same_as<Item, Json>) at_ = Json(at_).past();
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const char* at_ = nullptr;
  };

  Range() = default;
  explicit Range(Json container)
      : begin_(container.at_ + json_layout::kContainerHeader), end_(container.past()) {}

  Iterator begin() const { return begin_; }
  Iterator end() const { return end_; }

 private:
  Iterator begin_;
  Iterator end_;
};

inline Json::Range<Json> Json::items() const {
  return is_list() ? Range<Json>(*this) : Range<Json>();
}

inline Json::Range<Json::Field> Json::fields() const {
  return is_object() ? Range<Field>(*this) : Range<Field>();
}

inline Json Json::operator[](std::string_view key) const {
  for (const Field field : fields()) {
    if (field.key == key) return field.value;
  }
  return {};
}

inline Json Json::item(size_t index) const {
  for (const Json value : items()) {
    if (index-- == 0) return value;
  }
  return {};
}

}  // namespace berth

template <typename Item>
inline constexpr bool std::ranges::enable_borrowed_range<berth::Json::Range<Item>> = true;

namespace berth {

// Owns a packed value. Views into it survive a move, but not its destruction.
class JsonDocument {
 public:
  JsonDocument() = default;
  explicit JsonDocument(Json value) {
    // Never in the string's own small buffer, which would not survive a move.
    packed_.reserve(std::max(value.bytes().size(), sizeof(std::string)));
    packed_ = value.bytes();
  }
  JsonDocument(const JsonDocument& other) : JsonDocument(other.root()) {}
  JsonDocument(JsonDocument&&) noexcept = default;
  JsonDocument& operator=(JsonDocument other) noexcept {
    packed_.swap(other.packed_);
    return *this;
  }
  ~JsonDocument() = default;

  // An empty string ends in '\0', which is the tag of a missing value.
  Json root() const { return Json(packed_.c_str()); }
  Json operator[](std::string_view key) const { return root()[key]; }
  bool operator==(const JsonDocument& other) const { return root() == other.root(); }

 private:
  std::string packed_;
};

// Writes one value:  b.object([&] { b.field("a", 1); b.key("b").list([&] { b.value("x"); }); });
class JsonBuilder {
 public:
  void null() { tag(json_layout::kNull); }
  void value(std::same_as<bool> auto flag) { tag(flag ? json_layout::kTrue : json_layout::kFalse); }
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  void value(T number) {
    tag(json_layout::kInt);
    append(static_cast<int64_t>(number));
  }
  void value(double number) {
    tag(json_layout::kDouble);
    append(number);
  }
  void value(std::string_view text) {
    ++count_;
    append_string(text);
  }
  // A missing value is written as null.
  void value(Json other);

  JsonBuilder& key(std::string_view name) {
    append_string(name);
    return *this;
  }
  template <typename T>
  void field(std::string_view name, const T& content) {
    key(name).value(content);
  }
  void list(std::invocable auto&& write_items) { container(json_layout::kList, write_items); }
  void object(std::invocable auto&& write_fields) { container(json_layout::kObject, write_fields); }

  // Where the next key or value will start.
  size_t offset() const { return size_; }
  // The finished value that starts at `start`, valid until the builder next changes.
  Json view(size_t start = 0) const { return size_ == 0 ? Json() : Json(buffer_.data() + start); }
  JsonDocument document() const { return JsonDocument(view()); }
  // Starts again, and keeps the memory.
  void clear() { size_ = count_ = 0; }

 private:
  char* extend(size_t bytes) {
    if (buffer_.size() - size_ < bytes) grow(bytes);
    size_ += bytes;
    return buffer_.data() + size_ - bytes;
  }
  void grow(size_t bytes);
  void append(auto scalar) { std::memcpy(extend(sizeof scalar), &scalar, sizeof scalar); }
  void tag(json_layout::Tag which) {
    ++count_;
    append(which);
  }
  void append_string(std::string_view text) {
    if (text.size() <= UINT8_MAX) {
      append(json_layout::kShortString);
      append(static_cast<uint8_t>(text.size()));
    } else {
      append(json_layout::kString);
      append(static_cast<uint32_t>(text.size()));
    }
    text.copy(extend(text.size()), text.size());
  }
  void container(json_layout::Tag which, auto& write_contents) {
    const size_t start = size_;
    tag(which);
    extend(json_layout::kContainerHeader - 1);
    const uint32_t outer_count = std::exchange(count_, 0);
    write_contents();
    const uint32_t header[] = {static_cast<uint32_t>(size_ - start - json_layout::kContainerHeader),
                               std::exchange(count_, outer_count)};
    std::memcpy(buffer_.data() + start + 1, header, sizeof header);
  }

  std::string buffer_;
  size_t size_ = 0;
  uint32_t count_ = 0;  // Values written so far in the innermost open container.
};

inline constexpr size_t kMaxDocumentDepth = 100;
inline constexpr size_t kMaxTextBytes = size_t{512} << 20;

// Leaves out every list that is named `skipped_key`, at any depth, if that is not empty.
Result<JsonDocument> parse_json(std::string_view text, std::string_view skipped_key = {});

// RFC 7386: objects merge, null deletes, and all else replaces.
JsonDocument merge_patch(Json base, Json patch);

// With an `indent`, one field or item to a line.
std::string to_json(Json value, int indent = 0);

// "a string", "a list": for messages.
std::string_view describe(Json::Type type);

}  // namespace berth
