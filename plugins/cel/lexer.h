#pragma once

#include "plugins/cel/context.h"

namespace berth::cel {

struct Token {
  enum class Type {
    kEnd,
    kSymbol,
    kName,
    kQuotedName,  // `like-this`
    kLiteral,     // An int's value is its magnitude, as a sign may yet apply.
  };
  Type type = Type::kEnd;
  uint32_t offset = 0;
  std::string_view text;
  Value value;

  bool is(std::string_view symbol) const { return type == Type::kSymbol && text == symbol; }
};

// Throws Rejection. Tokens point into the source and the arena.
class Lexer {
 public:
  Lexer(Context& context, std::string_view source)
      : context_(context), source_(source), rest_(source) {}

  Token next();

 private:
  uint32_t offset() const { return static_cast<uint32_t>(source_.size() - rest_.size()); }
  char peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
  std::string_view take_while(bool (*accept)(char));
  void skip_blanks();
  void read(Token& token);
  void read_word(Token& token);
  void read_quoted_name();
  void read_symbol();
  Value read_number();
  Value read_string(Kind kind, bool raw);
  void read_escape(Kind kind, std::string& out);

  Context& context_;
  std::string_view source_;
  std::string_view rest_;
};

}  // namespace berth::cel
