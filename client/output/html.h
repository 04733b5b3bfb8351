#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <string_view>

#include "client/output/terminal.h"

namespace berth::client {

// Markup that is written in the source code. Nothing else can become markup.
struct Markup {
  consteval Markup(const char* literal) : text(literal) {}

  std::string_view text;
};

// Writes one page that needs no other file, and runs no script.
class Html {
 public:
  explicit Html(std::string_view title);

  // `tag` may have attributes: "td class=number".
  void element(Markup tag, absl::FunctionRef<void()> write_contents);
  void element(Markup tag, std::string_view text, Style style = Style::kPlain);
  void text(std::string_view text, Style style = Style::kPlain);
  void header_row(const std::vector<std::string>& titles);

  // A bar across its cell. With `both_ways`, zero is in the middle.
  void bar(int64_t part, int64_t whole, Style style, bool both_ways = false);

  std::string finish() &&;

 private:
  std::string page_;
};

}  // namespace berth::client
