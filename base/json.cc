#include "base/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace berth {
namespace {

class JsonPrinter {
 public:
  JsonPrinter(std::string& out, int indent) : out_(out), indent_(indent) {}

  void print(Json value) {
    switch (value.type()) {
      case Json::Type::kMissing:
      case Json::Type::kNull:
        out_ += "null";
        return;
      case Json::Type::kBool:
        out_ += value.boolean() ? "true" : "false";
        return;
      case Json::Type::kInt:
        out_ += fmt::format_int(value.integer()).c_str();
        return;
      case Json::Type::kDouble:
        out_ += std::isfinite(value.number()) ? fmt::to_string(value.number()) : "null";
        return;
      case Json::Type::kString:
        return print_string(value.text());
      case Json::Type::kList:
        return print_container('[', ']', value.items());
      case Json::Type::kObject:
        return print_container('{', '}', value.fields());
    }
  }

 private:
  void print(const Json::Field& field) {
    print_string(field.key);
    out_ += indent_ > 0 ? ": " : ":";
    print(field.value);
  }

  void print_container(char open, char close, const auto& contents) {
    out_ += open;
    bool empty = true;
    ++depth_;
    for (const auto content : contents) {
      if (!std::exchange(empty, false)) out_ += ',';
      new_line();
      print(content);
    }
    --depth_;
    if (!empty) new_line();
    out_ += close;
  }

  void print_string(std::string_view text) {
    out_ += '"';
    while (true) {
      const auto plain =
          static_cast<size_t>(std::ranges::find_if(text, needs_escape) - text.begin());
      out_ += text.substr(0, plain);
      if (plain == text.size()) break;
      const char c = text[plain];
      if (c == '"' || c == '\\') {
        out_ += {'\\', c};
      } else {
        out_ += c == '\n' ? "\\n" : fmt::format("\\u{:04x}", static_cast<int>(c));
      }
      text.remove_prefix(plain + 1);
    }
    out_ += '"';
  }

  static constexpr auto needs_escape = [](char c) {
    return static_cast<unsigned char>(c) < 0x20 || c == '"' || c == '\\' || c == 0x7f;
  };

  void new_line() {
    if (indent_ == 0) return;
    out_ += '\n';
    out_.append(static_cast<size_t>(depth_) * indent_, ' ');
  }

  std::string& out_;
  int indent_;
  int depth_ = 0;
};

void write_merged(Json base, Json patch, JsonBuilder& out) {
  if (!patch.is_object()) return out.value(patch);
  out.object([&] {
    for (const auto [key, value] : base.fields()) {
      const Json change = patch[key];
      if (change.type() == Json::Type::kMissing) out.field(key, value);
      if (change) write_merged(value, change, out.key(key));
    }
    for (const auto [key, change] : patch.fields()) {
      if (change && base[key].type() == Json::Type::kMissing)
        write_merged({}, change, out.key(key));
    }
  });
}

}  // namespace

JsonDocument merge_patch(Json base, Json patch) {
  JsonBuilder out;
  write_merged(base, patch, out);
  return out.document();
}

void JsonBuilder::value(Json other) {
  if (!other) return null();
  ++count_;
  const std::string_view bytes = other.bytes();
  bytes.copy(extend(bytes.size()), bytes.size());
}

void JsonBuilder::grow(size_t bytes) {
  constexpr size_t kFirstSize = 512;
  buffer_.resize(std::max({kFirstSize, 2 * buffer_.size(), size_ + bytes}));
}

std::string to_json(Json value, int indent) {
  std::string out;
  out.reserve(value.bytes().size() * (indent > 0 ? 3 : 1));
  JsonPrinter(out, indent).print(value);
  return out;
}

std::string_view describe(Json::Type type) {
  constexpr std::string_view kWords[] = {"nothing",  "null",     "a boolean", "an integer",
                                         "a number", "a string", "a list",    "an object"};
  return kWords[static_cast<size_t>(type)];
}

}  // namespace berth
