#include "plugins/cel/parser.h"

#include <absl/container/inlined_vector.h>

#include "base/text.h"
#include "plugins/cel/lexer.h"
#include "plugins/cel/text.h"

namespace berth::cel {
namespace {

constexpr std::string_view kReservedWords[] = {
    "as",  "break", "const",   "continue",  "else",   "for", "function", "if",   "import",
    "let", "loop",  "package", "namespace", "return", "var", "void",     "while"};

enum Precedence { kNotBinary, kRelation, kSum, kProduct, kUnary };

Precedence precedence_of(const Token& token) {
  if (token.type != Token::Type::kSymbol) return kNotBinary;
  switch (token.text[0]) {
    case '*':
    case '/':
    case '%':
      return kProduct;
    case '+':
    case '-':
      return kSum;
    case '<':
    case '>':
    case '=':
    case 'i':
      return kRelation;
    default:
      return token.text == "!=" ? kRelation : kNotBinary;
  }
}

class Parser {
 public:
  Parser(Context& context, std::string_view source)
      : context_(context), lexer_(context, source), token_(lexer_.next()) {}

  Expr* whole() {
    Expr* root = expression();
    if (token_.type != Token::Type::kEnd) expected("an operator");
    return root;
  }

 private:
  using Children = absl::InlinedVector<Expr*, 4>;

  Token take() { return std::exchange(token_, lexer_.next()); }
  bool accept(std::string_view symbol) {
    if (!token_.is(symbol)) return false;
    take();
    return true;
  }
  void expect(std::string_view symbol) {
    if (!accept(symbol)) expected(quote(symbol));
  }
  [[noreturn]] void expected(std::string_view what) const {
    throw Rejection{token_.offset,
                    fmt::format("expected {}, found {}", what,
                                token_.type == Token::Type::kEnd ? "the end" : quote(token_.text))};
  }
  void check_nesting(int depth) const {
    if (depth > kMaxNesting) {
      throw Rejection{token_.offset, fmt::format("nested more than {} deep", kMaxNesting)};
    }
  }

  Expr* node(Op op, uint32_t offset, const Children& children = {}) {
    Expr* expr = context_.make<Expr>(Expr{.op = op, .offset = offset});
    expr->children = context_.copy<Expr*>({children.data(), children.size()});
    for (const Expr* child : children) expr->height = std::max(expr->height, child->height);
    return expr;
  }
  // For the forms that can be chained without brackets.
  Expr* deepen(Expr* expr) const {
    check_nesting(++expr->height);
    return expr;
  }
  Expr* constant(uint32_t offset, Value value) {
    Expr* expr = node(Op::kConstant, offset);
    expr->value = value;
    return expr;
  }
  Expr* call(const Token& name, const Children& arguments) {
    Expr* expr = node(Op::kCall, name.offset, arguments);
    expr->name = name.text;
    return expr;
  }

  Expr* expression() {
    check_nesting(++depth_);
    Expr* expr = logic(Op::kOr);
    if (token_.is("?")) {
      const uint32_t offset = take().offset;
      Expr* chosen = logic(Op::kOr);
      expect(":");
      expr = deepen(node(Op::kConditional, offset, {expr, chosen, expression()}));
    }
    --depth_;
    return expr;
  }

  // A chain becomes one node, so that its length does not count as depth.
  Expr* logic(Op op) {
    Children terms;
    do {
      terms.push_back(op == Op::kOr ? logic(Op::kAnd) : binary(kRelation));
    } while (accept(op == Op::kOr ? "||" : "&&"));
    return terms.size() == 1 ? terms[0] : node(op, terms[0]->offset, terms);
  }

  Expr* binary(Precedence lowest) {
    Expr* left = unary();
    while (precedence_of(token_) >= lowest) {
      const Token symbol = take();
      Expr* right = binary(static_cast<Precedence>(precedence_of(symbol) + 1));
      left = deepen(call(symbol, {left, right}));
    }
    return left;
  }

  bool at_signed_number() const {
    if (!token_.is("-")) return false;
    const Kind next = Lexer(lexer_).next().value.kind;
    return next == Kind::kInt || next == Kind::kDouble;
  }

  Expr* unary() {
    if ((!token_.is("!") && !token_.is("-")) || at_signed_number()) return member();
    const Token symbol = take();
    bool odd = true;
    while (accept(symbol.text)) odd = !odd;
    Expr* operand = member();
    return odd ? call(symbol, {operand}) : operand;
  }

  Expr* member() {
    Expr* expr = primary();
    while (token_.is(".") || token_.is("[")) {
      expr = deepen(accept(".") ? after_dot(expr) : index(expr));
    }
    if (token_.is("{"))
      throw Rejection{token_.offset, "protocol buffer messages are not supported"};
    return expr;
  }

  Expr* index(Expr* operand) {
    const uint32_t offset = take().offset;
    const bool optional = accept("?");
    Expr* expr = node(Op::kIndex, offset, {operand, expression()});
    expr->is_optional = optional;
    expect("]");
    return expr;
  }

  Expr* after_dot(Expr* operand) {
    const bool optional = accept("?");
    const bool quoted = token_.type == Token::Type::kQuotedName;
    if (!quoted && token_.type != Token::Type::kName) expected("a name");
    const Token name = take();
    if (!optional && !quoted && accept("(")) return member_call(name, arguments({operand}));
    const std::string_view field = quoted ? name.text.substr(1, name.text.size() - 2) : name.text;
    Expr* expr =
        node(Op::kSelect, name.offset, {operand, constant(name.offset, Value::of_text(field))});
    expr->is_optional = optional;
    return expr;
  }

  Children arguments(Children given) {
    if (accept(")")) return given;
    do {
      given.push_back(expression());
    } while (accept(","));
    expect(")");
    return given;
  }

  Expr* member_call(const Token& name, Children children) {
    for (const Macro& macro : kMacros) {
      if (macro.name != name.text || macro.arguments + 1 != children.size()) continue;
      const Expr& variable = *children[1];
      if (variable.op != Op::kName || (variable.name == "__result__" && macro.op < Op::kOptMap)) {
        throw Rejection{variable.offset,
                        fmt::format("the first argument of {}() must name a variable", macro.name)};
      }
      children.erase(children.begin() + 1);
      Expr* expr = node(macro.op, name.offset, children);
      if (!variable.is_rooted) expr->name = variable.name;
      return expr;
    }
    Expr* expr = call(name, children);
    expr->is_member = true;
    return expr;
  }

  Expr* primary() {
    if (accept("(")) {
      Expr* inner = expression();
      expect(")");
      return inner;
    }
    if (token_.is("[")) return collection(Op::kList, "]");
    if (token_.is("{")) return collection(Op::kMap, "}");
    if (token_.type == Token::Type::kLiteral || at_signed_number()) return literal();
    return name_or_call();
  }

  Expr* literal() {
    const uint32_t offset = token_.offset;
    const bool negative = accept("-");
    Value value = take().value;
    if (value.kind == Kind::kInt) {
      const auto number = apply_sign(value.natural(), negative);
      if (!number) throw Rejection{offset, "the number is out of range"};
      value.integer = *number;
    } else if (negative) {
      value = Value::of_double(-value.real());
    }
    return constant(offset, value);
  }

  Expr* name_or_call() {
    const bool rooted = accept(".");
    if (token_.type != Token::Type::kName) expected("a value");
    const Token name = take();
    if (std::ranges::count(kReservedWords, name.text) != 0) {
      throw Rejection{name.offset, quote(name.text) + " is a reserved word"};
    }
    if (!accept("(")) {
      Expr* expr = node(Op::kName, name.offset);
      expr->name = name.text;
      expr->is_rooted = rooted;
      return expr;
    }
    const Children given = arguments({});
    if (rooted || name.text != "has" || given.size() != 1) return call(name, given);
    Expr* tested = given[0];
    if ((tested->op != Op::kSelect && tested->op != Op::kHas) || tested->is_optional) {
      throw Rejection{tested->offset,
                      "has() takes a field, as in has(a.b); for a key, use 'b' in a"};
    }
    tested->op = Op::kHas;
    return tested;
  }

  Expr* collection(Op op, std::string_view closer) {
    const uint32_t offset = take().offset;
    Children children;
    if (!accept(",")) {
      while (!token_.is(closer)) {
        const bool conditional = accept("?");
        if (op == Op::kMap) {
          children.push_back(expression());
          expect(":");
        }
        children.push_back(expression());
        children.back()->is_conditional = conditional;
        if (!accept(",")) break;
      }
    }
    expect(closer);
    return node(op, offset, children);
  }

  Context& context_;
  Lexer lexer_;
  Token token_;
  int depth_ = 0;
};

}  // namespace

Expr& parse(Context& context, std::string_view source) { return *Parser(context, source).whole(); }

}  // namespace berth::cel
