#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/yaml.h"
#include "base/yaml_scalar.h"

namespace berth {
namespace {

// Prints block style, as kubectl does. Any text that is not plainly a word is quoted as JSON,
// which YAML reads too.
class YamlPrinter {
 public:
  std::string finish() && { return std::move(out_); }

  // The cursor stands where the value's first line starts.
  void print(Json value, size_t indent) {
    if (value.size() == 0) return print_scalar(value);
    bool first = true;
    const auto start_line = [&] { out_.append(std::exchange(first, false) ? 0 : indent, ' '); };
    for (const Json item : value.items()) {
      start_line();
      out_ += "- ";
      print(item, indent + 2);
    }
    for (const auto [key, content] : value.fields()) {
      start_line();
      print_text(key);
      const size_t inner = content.is_list() ? indent : indent + 2;
      out_ += content.size() == 0 ? ": " : ":\n";
      if (content.size() > 0) out_.append(inner, ' ');
      print(content, inner);
    }
  }

 private:
  void print_scalar(Json value) {
    if (value.is_string()) {
      print_text(value.text());
    } else {
      out_ += to_json(value);
    }
    out_ += '\n';
  }

  void print_text(std::string_view text) {
    const auto is_plain = [](char c) {
      return absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '/' || c == '_' || c == ' ';
    };
    scratch_.clear();
    if (!text.empty() && absl::ascii_isalpha(text.front()) && text.back() != ' ' &&
        std::ranges::all_of(text, is_plain) && !write_typed_scalar(text, scratch_)) {
      out_ += text;
      return;
    }
    scratch_.clear();
    scratch_.value(text);
    out_ += to_json(scratch_.view());
  }

  std::string out_;
  JsonBuilder scratch_;
};

}  // namespace

std::string to_yaml(Json value) {
  YamlPrinter printer;
  printer.print(value, 0);
  return std::move(printer).finish();
}

}  // namespace berth
