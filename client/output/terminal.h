#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace berth::client {

enum class Style { kPlain, kBold, kFaint, kGood, kBad, kCaution, kAccent };

// Text of any origin. It is made printable when it is written.
struct Span {
  std::string text;
  Style style = Style::kPlain;
};
using Line = std::vector<Span>;

// How many columns the text takes, at one for each character.
size_t width_of(std::string_view text);

// Standard output is one, and takes escape codes.
bool output_is_terminal();

// Text on its way to standard output.
class Screen {
 public:
  // In colour only if standard output is a terminal, and NO_COLOR is not set.
  Screen();
  explicit Screen(bool colour) : colour_(colour) {}

  void line(const Line& spans = {});
  void heading(std::string text);
  // Pads the rows' cells into columns. A row's last cell may run on past its column.
  void table(const std::vector<Line>& rows, std::string_view indent = "");
  // For JSON and YAML, which have escapes of their own.
  void verbatim(std::string text);

  Result<> flush();

 private:
  void append(std::string_view safe_text, Style style);

  bool colour_;
  std::string text_;
};

// The first row of a table.
Line titles(std::vector<std::string> words);

// `part` of `whole`, as a bar of up to `width` columns. Only nothing is drawn as nothing.
std::string bar(int64_t part, int64_t whole, size_t width);
// The same on either side of an axis, with `width` columns on each.
std::string signed_bar(int64_t part, int64_t whole, size_t width);

// One line on standard error.
void notify(std::string_view text);

}  // namespace berth::client
