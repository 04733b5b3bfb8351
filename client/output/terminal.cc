#include "client/output/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "base/text.h"
#include "net/process.h"

namespace berth::client {
namespace {

std::string repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace

size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

bool output_is_terminal() {
  return isatty(STDOUT_FILENO) == 1 && net::environment_variable("TERM") != "dumb";
}

Screen::Screen() : Screen(output_is_terminal() && net::environment_variable("NO_COLOR").empty()) {}

void Screen::append(std::string_view safe_text, Style style) {
  constexpr std::string_view kCodes[] = {"", "1", "2", "32", "1;31", "33", "36"};
  if (colour_ && style != Style::kPlain && !safe_text.empty()) {
    text_ += fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(style)], safe_text);
  } else {
    text_ += safe_text;
  }
}

void Screen::line(const Line& spans) {
  for (const Span& span : spans) append(printable(span.text), span.style);
  text_ += '\n';
}

void Screen::heading(std::string text) {
  line();
  line({{std::move(text), Style::kBold}});
}

void Screen::table(const std::vector<Line>& rows, std::string_view indent) {
  constexpr size_t kGap = 2;
  std::vector<size_t> widths;
  for (const Line& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i)
      widths[i] = std::max(widths[i], width_of(printable(row[i].text)));
  }
  for (const Line& row : rows) {
    text_ += indent;
    size_t padding = 0;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i].text);
      if (!cell.empty()) text_.append(std::exchange(padding, 0), ' ');
      append(cell, row[i].style);
      if (widths[i] > 0) padding += widths[i] + kGap - std::min(width_of(cell), widths[i]);
    }
    text_ += '\n';
  }
}

void Screen::verbatim(std::string text) { text_ = text_.empty() ? std::move(text) : text_ + text; }

Result<> Screen::flush() {
  const std::string text = std::exchange(text_, {});
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return {};
  return unavailable("cannot write the output: {}", std::generic_category().message(errno));
}

Line titles(std::vector<std::string> words) {
  Line row;
  for (std::string& word : words) row.push_back({std::move(word), Style::kFaint});
  return row;
}

std::string bar(int64_t part, int64_t whole, size_t width) {
  if (part <= 0 || whole <= 0) return "";
  const auto columns = static_cast<size_t>(std::min(part, whole));
  const auto full = static_cast<size_t>(whole);
  return repeated("■", std::max<size_t>(1, (columns * width + full / 2) / full));
}

std::string signed_bar(int64_t part, int64_t whole, size_t width) {
  const std::string left = bar(-part, whole, width);
  return std::string(width - width_of(left), ' ') + left + "│" + bar(part, whole, width);
}

void notify(std::string_view text) {
  std::fputs(fmt::format("berthctl: {}\n", printable(text)).c_str(), stderr);
}

}  // namespace berth::client
