#include <absl/strings/ascii.h>

#include <cfloat>
#include <cmath>

#include "plugins/cel/collections.h"
#include "plugins/cel/functions/times.h"
#include "plugins/cel/library.h"
#include "plugins/cel/text.h"

// "%s has %d nodes".format([name, count])
namespace berth::cel {
namespace {

using namespace type;

constexpr uint64_t kMaxPrecision = 100;

struct Clause {
  char verb = 0;
  uint64_t precision = 6;

  bool takes(Kind kind) const {
    const bool integer = kind == Kind::kInt || kind == Kind::kUint;
    switch (verb) {
      case 's':
        return kind <= Kind::kMap && kind != Kind::kFormat;
      case 'b':
        return integer || kind == Kind::kBool;
      case 'o':
        return integer;
      case 'x':
      case 'X':
        return integer || kind == Kind::kString || kind == Kind::kBytes;
      default:
        return integer || kind == Kind::kDouble;
    }
  }
};

constexpr Clause kPlainClause{'s'};

// What follows a '%'.
std::optional<Clause> take_clause(std::string_view& text) {
  Clause clause;
  if (consume(text, ".")) {
    const std::string_view digits = text.substr(0, text.find_first_not_of(kDigits));
    clause.precision = parse_natural(digits).value_or(UINT64_MAX);
    text.remove_prefix(digits.size());
  }
  if (text.empty() || clause.precision > kMaxPrecision) return std::nullopt;
  clause.verb = text[0];
  text.remove_prefix(1);
  if (std::string_view("sdfebxXo").find(clause.verb) == std::string_view::npos) return std::nullopt;
  return clause;
}

// Returns what is wrong, or null. `on_clause` tells whether its argument suits the clause.
const char* walk_template(std::string_view text, size_t arguments,
                          absl::FunctionRef<void(std::string_view)> on_text,
                          absl::FunctionRef<bool(Clause)> on_clause) {
  while (true) {
    const size_t percent = text.find('%');
    on_text(text.substr(0, percent));
    if (percent == std::string_view::npos) return nullptr;
    text.remove_prefix(percent + 1);
    if (consume(text, "%")) {
      on_text("%");
      continue;
    }
    const auto clause = take_clause(text);
    if (!clause)
      return "format() knows %s, %d, %f, %e, %b, %x, %X and %o, with a precision up to 100";
    if (arguments-- == 0) return "format() has too few arguments";
    if (!on_clause(*clause)) return "an argument of format() does not suit its clause";
  }
}

class Printer {
 public:
  explicit Printer(Context& context) : context_(context), out_(context) {}

  TextBuilder& out() { return out_; }

  bool print(Clause clause, Value value) {
    if (!clause.takes(value.kind)) return false;
    const Context::Descent descent(context_);
    context_.spend(10);
    if (value.kind == Kind::kList) return list(value);
    if (value.kind == Kind::kMap) return map(value);
    if (value.kind == Kind::kString || value.kind == Kind::kBytes) {
      text(clause, value.text());
    } else {
      out_.append(scalar(clause, value));
    }
    return true;
  }

 private:
  void text(Clause clause, std::string_view bytes) {
    if (clause.verb == 's') return out_.append(bytes);
    const char* digits = clause.verb == 'x' ? "0123456789abcdef" : "0123456789ABCDEF";
    for (const unsigned char byte : bytes) {
      const char pair[] = {digits[byte / 16], digits[byte % 16]};
      out_.append({pair, 2});
    }
  }

  std::string real(Clause clause, double number) {
    if (std::isnan(number)) return "NaN";
    if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
    context_.spend(30);
    if (clause.verb != 'f' && clause.verb != 'e') return print_plain(number);
    context_.spend(100);
    char digits[DBL_MAX_10_EXP + kMaxPrecision + 4];
    const auto style =
        clause.verb == 'f' ? std::chars_format::fixed : std::chars_format::scientific;
    return {digits, std::to_chars(digits, std::end(digits), number, style,
                                  static_cast<int>(clause.precision))
                        .ptr};
  }

  static std::string integer(Clause clause, Value value) {
    int base = absl::ascii_tolower(clause.verb) == 'x' ? 16 : 10;
    if (clause.verb == 'b' || clause.verb == 'o') base = clause.verb == 'b' ? 2 : 8;
    char digits[65];
    std::string text(digits,
                     value.kind == Kind::kUint
                         ? std::to_chars(digits, std::end(digits), value.natural(), base).ptr
                         : std::to_chars(digits, std::end(digits), value.integer, base).ptr);
    if (clause.verb == 'X') absl::AsciiStrToUpper(&text);
    return text;
  }

  std::string scalar(Clause clause, Value value) {
    if (value.kind == Kind::kDouble || clause.verb == 'f' || clause.verb == 'e') {
      return real(clause, value.to_double());
    }
    if (value.is_number() || clause.verb == 'b') return integer(clause, value);
    if (value.kind == Kind::kNull) return "null";
    if (value.kind == Kind::kBool) return value.is_bool(true) ? "true" : "false";
    if (value.kind == Kind::kType) return std::string(name_of(static_cast<Kind>(value.integer)));
    value.extra = 0;  // In UTC.
    return print_time(context_, value);
  }

  bool list(Value value) {
    out_.append("[");
    for (Cursor items(value); !items.done();) {
      if (!print(kPlainClause, items.next())) return false;
      if (!items.done()) out_.append(", ");
    }
    out_.append("]");
    return true;
  }

  bool map(Value value) {
    const std::span entries(context_.allocate<Entry>(value.size), value.size);
    Cursor cursor(value);
    for (Entry& entry : entries) {
      Printer key(context_);
      if (!key.print(kPlainClause, cursor.next())) return false;
      entry = {key.out_.finish(), cursor.value()};
    }
    sort_entries(context_, entries);
    out_.append("{");
    for (const Entry& entry : entries) {
      if (&entry != entries.data()) out_.append(", ");
      out_.append(entry.key.text());
      out_.append(": ");
      if (!print(kPlainClause, entry.value)) return false;
    }
    out_.append("}");
    return true;
  }

  Context& context_;
  TextBuilder out_;
};

Value interpolate(const Call& call) {
  Printer printer(call.context);
  Cursor arguments(call[1]);
  const char* fault = walk_template(
      call.scan(0), call[1].size, [&](std::string_view text) { printer.out().append(text); },
      [&](Clause clause) { return printer.print(clause, arguments.next()); });
  return fault ? call.fail(fault) : printer.out().finish();
}

bool may_suit(Context& context, Clause clause, const Expr& argument) {
  context.spend(1);
  if (argument.static_kind != Kind::kDyn && !clause.takes(argument.static_kind)) return false;
  if (argument.op != Op::kList && argument.op != Op::kMap) return true;
  return std::ranges::all_of(argument.children,
                             [&](const Expr* child) { return may_suit(context, clause, *child); });
}

// A literal template with a literal list must be right to compile.
const void* check_template(Context& context, const Expr& call) {
  if (!call[0].is_constant_string() || call[1].op != Op::kList) return nullptr;
  const size_t given = call[1].children.size();
  size_t used = 0;
  const char* fault = walk_template(
      call[0].value.text(), given, [](std::string_view) {},
      [&](Clause clause) { return may_suit(context, clause, call[1][used++]); });
  if (!fault && used < given) fault = "format() has too many arguments";
  if (fault) throw Rejection{call.offset, fault};
  return nullptr;
}

constexpr Overload kInterpolation[] = {
    method("format", {kString, kList<kDyn>}, kString, interpolate)
        .costing(cost_of_traversing<0>)
        .prepared_by(check_template),
};

}  // namespace

Family interpolation_family() { return kInterpolation; }

}  // namespace berth::cel
