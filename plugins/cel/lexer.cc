#include "plugins/cel/lexer.h"

#include <absl/strings/ascii.h>

#include "base/text.h"
#include "plugins/cel/text.h"

namespace berth::cel {
namespace {

bool is_word_character(char c) { return absl::ascii_isalnum(c) || c == '_'; }
bool is_quotation_mark(char c) { return c == '"' || c == '\''; }

}  // namespace

Token Lexer::next() {
  context_.spend(8);
  skip_blanks();
  Token token{.offset = offset()};
  if (!rest_.empty()) read(token);
  token.text = source_.substr(token.offset, offset() - token.offset);
  return token;
}

std::string_view Lexer::take_while(bool (*accept)(char)) {
  const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, accept));
  rest_.remove_prefix(taken.size());
  return taken;
}

void Lexer::skip_blanks() {
  while (true) {
    take_while([](char c) { return absl::ascii_isspace(c) && c != '\v'; });
    if (!consume(rest_, "//")) return;
    take_until(rest_, '\n');
  }
}

void Lexer::read(Token& token) {
  token.type = Token::Type::kLiteral;
  const bool bytes = absl::ascii_tolower(peek()) == 'b';
  const bool raw = absl::ascii_tolower(peek(bytes ? 1 : 0)) == 'r';
  if (const size_t prefix = size_t{bytes} + size_t{raw}; is_quotation_mark(peek(prefix))) {
    rest_.remove_prefix(prefix);
    token.value = read_string(bytes ? Kind::kBytes : Kind::kString, raw);
  } else if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
    token.value = read_number();
  } else if (is_word_character(peek())) {
    read_word(token);
  } else if (peek() == '`') {
    token.type = Token::Type::kQuotedName;
    read_quoted_name();
  } else {
    token.type = Token::Type::kSymbol;
    read_symbol();
  }
}

void Lexer::read_word(Token& token) {
  const std::string_view word = take_while(is_word_character);
  if (word == "true" || word == "false") {
    token.value = Value::of_bool(word == "true");
  } else if (word != "null") {
    token.type = word == "in" ? Token::Type::kSymbol : Token::Type::kName;
  }
}

void Lexer::read_quoted_name() {
  const uint32_t start = offset();
  rest_.remove_prefix(1);
  const std::string_view name = take_while(
      [](char c) { return is_word_character(c) || c == '.' || c == '-' || c == '/' || c == ' '; });
  if (name.empty() || !consume(rest_, "`")) {
    throw Rejection{start, "a name in backquotes may hold only letters, digits, spaces and _.-/"};
  }
}

void Lexer::read_symbol() {
  for (const std::string_view pair : {"==", "!=", "<=", ">=", "&&", "||"}) {
    if (consume(rest_, pair)) return;
  }
  const char symbol = peek();
  if (std::string_view("<>[]{}().,-!?:+*/%").find(symbol) == std::string_view::npos) {
    std::string message = "unexpected " + quote(first_character(rest_));
    if (symbol == '=' || symbol == '&' || symbol == '|') {
      message += fmt::format("; did you mean \"{0}{0}\"?", symbol);
    }
    throw Rejection{offset(), message};
  }
  rest_.remove_prefix(1);
}

Value Lexer::read_number() {
  const uint32_t start = offset();
  const bool hex = absl::ascii_isxdigit(peek(2)) && consume(rest_, "0x");
  const std::string_view digits =
      hex ? take_while([](char c) { return absl::ascii_isxdigit(c); }) : take_while(is_digit);
  const uint32_t end_of_digits = offset();
  if (!hex && is_digit(peek(1)) && consume(rest_, ".")) take_while(is_digit);
  if (const size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
      absl::ascii_tolower(peek()) == 'e' && is_digit(peek(1 + sign))) {
    rest_.remove_prefix(1 + sign);
    take_while(is_digit);
  }
  if (offset() != end_of_digits) {
    context_.spend(20 + offset() - start);
    const auto number = parse_double(source_.substr(start, offset() - start));
    if (number) return Value::of_double(*number);
  } else if (const auto number = parse_natural(digits, hex ? 16 : 10)) {
    const bool is_unsigned = consume(rest_, "u") || consume(rest_, "U");
    return Value::scalar(is_unsigned ? Kind::kUint : Kind::kInt, static_cast<int64_t>(*number));
  }
  throw Rejection{start, "the number is out of range"};
}

Value Lexer::read_string(Kind kind, bool raw) {
  const uint32_t start = offset();
  const bool triple = peek(1) == peek() && peek(2) == peek();
  const std::string_view delimiter = rest_.substr(0, triple ? 3 : 1);
  rest_.remove_prefix(delimiter.size());
  std::string text;
  while (!consume(rest_, delimiter)) {
    context_.spend(1);
    if (rest_.empty() || (!triple && (peek() == '\n' || peek() == '\r'))) {
      throw Rejection{start, "the string has no closing quote"};
    }
    if (!raw && peek() == '\\') {
      read_escape(kind, text);
    } else if (consume(rest_, "\r\n") || consume(rest_, "\r")) {
      text += '\n';
    } else {
      text += peek();
      rest_.remove_prefix(1);
    }
  }
  return context_.copy_text(text, kind);
}

void Lexer::read_escape(Kind kind, std::string& out) {
  constexpr std::string_view kLetters = "abfnrtv\"'\\?`";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\"'\\?`";
  const char letter = peek(1);
  if (const size_t at = kLetters.find(letter); at != std::string_view::npos) {
    out += kMeanings[at];
    rest_.remove_prefix(2);
    return;
  }
  const bool octal = letter >= '0' && letter <= '3';
  size_t length = octal || letter == 'x' || letter == 'X' ? 4 : 0;
  if (kind == Kind::kString && (letter == 'u' || letter == 'U')) length = letter == 'u' ? 6 : 10;
  std::optional<uint64_t> code;
  if (length != 0 && length <= rest_.size()) {
    code = parse_natural(rest_.substr(0, length).substr(octal ? 1 : 2), octal ? 8 : 16);
  }
  if (!code || *code > 0x10ffff || (*code >= 0xd800 && *code < 0xe000)) {
    throw Rejection{offset(),
                    "invalid escape; write \\\\ for a backslash, or use a raw string r'...'"};
  }
  rest_.remove_prefix(length);
  if (kind == Kind::kBytes) {
    out += static_cast<char>(*code);
  } else {
    append_utf8(out, static_cast<char32_t>(*code));
  }
}

}  // namespace berth::cel
