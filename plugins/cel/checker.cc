#include "plugins/cel/checker.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "base/text.h"
#include "plugins/cel/library.h"
#include "plugins/cel/parser.h"

namespace berth::cel {
namespace {

constexpr std::string_view kClusterVariable = "managedCluster";
constexpr Kind kNamedTypes[] = {Kind::kNull,   Kind::kBool,     Kind::kInt,       Kind::kUint,
                                Kind::kDouble, Kind::kDuration, Kind::kTimestamp, Kind::kType,
                                Kind::kString, Kind::kBytes,    Kind::kList,      Kind::kMap,
                                Kind::kIp,     Kind::kCidr,     Kind::kOptional};

using Types = absl::InlinedVector<const Type*, kMaxArguments>;
using Overloads = absl::InlinedVector<const Overload*, 16>;

// "string.charAt(int)", "size(bytes)" or "int + string".
std::string describe_call(std::string_view name, bool is_member,
                          std::span<const Type* const> types) {
  constexpr size_t kMostShown = 6;
  std::vector<std::string> parts;
  for (const Type* type : types.first(std::min(types.size(), kMostShown))) {
    parts.push_back(describe(type));
  }
  if (name == "?:") return fmt::format("{} ? {} : {}", parts[0], parts[1], parts[2]);
  if (name[0] == '[') return fmt::format("{}[{}]", parts[0], parts[1]);
  if (name == "in" || absl::ascii_ispunct(name[0])) {
    return parts.size() == 1 ? fmt::format("{}{}", name, parts[0])
                             : fmt::format("{} {} {}", parts[0], name, parts[1]);
  }
  return fmt::format("{}{}({})", is_member ? parts[0] + "." : "", name,
                     fmt::join(parts.begin() + (is_member ? 1 : 0), parts.end(), ", "));
}

// The start of a chain of plain selections, such as `net` in `net.IP`.
const Expr* leading_name(const Expr& expr) {
  if (expr.op == Op::kName) return &expr;
  return expr.op == Op::kSelect && !expr.is_optional ? leading_name(expr[0]) : nullptr;
}

// Whether a chain of plain selections reads as `dotted`.
bool spells(const Expr& expr, std::string_view dotted) {
  if (expr.op == Op::kName) return expr.name == dotted;
  const size_t dot = dotted.rfind('.');
  return expr.op == Op::kSelect && !expr.is_optional && dot != std::string_view::npos &&
         expr[1].value.text() == dotted.substr(dot + 1) && spells(expr[0], dotted.substr(0, dot));
}

class Checker {
 public:
  explicit Checker(Context& context) : context_(context), solver_(context) {}

  size_t run(Expr& root) {
    visit(root);
    // Only now are all types known. Children come before their parents.
    for (const auto& [expr, type] : visited_) {
      expr->static_kind = std::min(solver_.resolve(type)->kind, Kind::kDyn);
      finish(*expr);
    }
    return slots_;
  }

 private:
  struct Variable {
    std::string_view name;
    const Type* type;
  };

  const Type* visit(Expr& expr) {
    context_.spend(4);
    const Type* type = type_of(expr);
    visited_.emplace_back(&expr, type);
    return type;
  }

  const Type* type_of(Expr& expr) {
    switch (expr.op) {
      case Op::kConstant:
        return solver_.make(expr.value.kind);
      case Op::kName:
        return name(expr);
      case Op::kSelect:
      case Op::kHas:
        return select(expr);
      case Op::kIndex:
        return apply(expr, named(expr.is_optional ? "[?]" : "[]"), visit_children(expr));
      case Op::kConditional:
        return apply(expr, named("?:"), visit_children(expr));
      case Op::kCall:
        return call(expr);
      case Op::kAnd:
      case Op::kOr:
        for (Expr* term : expr.children) require_bool(*term, visit(*term));
        return type::kBool;
      case Op::kList:
      case Op::kMap:
        return collection(expr);
      case Op::kOptMap:
      case Op::kOptFlatMap:
        return optional_macro(expr);
      default:
        return loop(expr);
    }
  }

  Types visit_children(Expr& expr) {
    Types types;
    for (Expr* child : expr.children) types.push_back(visit(*child));
    return types;
  }

  [[noreturn]] void mismatch(const Expr& expr, std::string_view wanted, const Type* found) {
    throw Rejection{expr.offset,
                    fmt::format("expected {}, found {}", wanted, describe(solver_.resolve(found)))};
  }

  void require_bool(const Expr& expr, const Type* type) {
    if (!solver_.fit(type, type::kBool)) mismatch(expr, "bool", type);
  }

  std::optional<size_t> find_variable(const Expr& name) {
    for (size_t slot = name.is_rooted ? 0 : scope_.size(); slot-- > 0;) {
      context_.spend_on_bulk(name.name.size());
      if (scope_[slot].name == name.name) return slot;
    }
    return std::nullopt;
  }

  bool becomes_type(Expr& expr) {
    context_.spend(20 + expr.height);
    const Expr* start = leading_name(expr);
    if (!start || find_variable(*start)) return false;
    for (const Kind kind : kNamedTypes) {
      if (!spells(expr, name_of(kind))) continue;
      expr.op = Op::kConstant;
      expr.value = Value::of_type(kind);
      expr.children = {};
      return true;
    }
    return false;
  }

  const Type* name(Expr& expr) {
    if (const auto slot = find_variable(expr)) {
      expr.op = Op::kVariable;
      expr.slot = static_cast<uint32_t>(*slot);
      return scope_[*slot].type;
    }
    if (expr.name == kClusterVariable) {
      expr.op = Op::kCluster;
      return type::kMap<type::kString, type::kDyn>;
    }
    if (becomes_type(expr)) return type::kType;
    std::vector<std::string_view> known{kClusterVariable};
    for (const Variable& variable : scope_) known.push_back(variable.name);
    const std::string hint = suggest(expr.name, known);
    throw Rejection{expr.offset,
                    fmt::format("unknown name {}{}", quote(expr.name),
                                hint.empty() ? "; the cluster is \"managedCluster\"" : hint)};
  }

  std::string suggest(std::string_view typed, std::span<const std::string_view> known) {
    constexpr size_t kLongestName = 40;
    if (typed.size() > kLongestName) return "";
    context_.spend(known.size() * (8 + typed.size()));
    return did_you_mean(typed, known);
  }

  // Requires that a type be one whose contents only the run can tell.
  bool is_open(const Type* type) {
    if (type->kind == Kind::kUnknown) solver_.fit(type::kDyn, type);
    return type->kind == Kind::kUnknown || type->kind == Kind::kDyn;
  }

  const Type* select(Expr& expr) {
    if (becomes_type(expr)) return type::kType;
    const Type* operand = solver_.resolve(visit(expr[0]));
    const bool wrapped = operand->kind == Kind::kOptional;
    if (wrapped) operand = operand->first;
    if (operand->kind != Kind::kMap && !is_open(operand)) {
      throw Rejection{expr.offset, fmt::format("{} has no field {}", describe(operand),
                                               quote(expr[1].value.text()))};
    }
    if (expr.op == Op::kHas) return type::kBool;
    const Type* field = operand->kind == Kind::kMap ? operand->second : type::kDyn;
    return wrapped || expr.is_optional ? solver_.make(Kind::kOptional, field) : field;
  }

  Overloads named(std::string_view name) {
    context_.spend(80);
    Overloads found;
    for_each_overload([&](const Overload& overload) {
      if (overload.name == name) found.push_back(&overload);
    });
    return found;
  }

  [[noreturn]] void unknown_function(const Expr& expr, std::string_view name) {
    std::vector<std::string_view> known{"has"};
    for (const Macro& macro : kMacros) {
      if (macro.name == name) {
        throw Rejection{expr.offset, fmt::format("{0}() is called as in list.{0}(x, ...)", name)};
      }
      known.push_back(macro.name);
    }
    for_each_overload([&](const Overload& overload) {
      if (absl::ascii_isalpha(overload.name[0]) && overload.name != known.back()) {
        known.push_back(overload.name);
      }
    });
    throw Rejection{expr.offset,
                    fmt::format("unknown function {}{}", quote(name), suggest(name, known))};
  }

  // Turns a call such as `optional.of(x)` into one without a receiver.
  void absorb_namespace(Expr& expr) {
    if (!expr.is_member || expr[0].op != Op::kName) return;
    constexpr std::string_view kNamespaces[] = {"format", "ip", "optional", "strings"};
    if (std::ranges::count(kNamespaces, expr[0].name) == 0) return;
    const std::string full_name = fmt::format("{}.{}", expr[0].name, expr.name);
    const Overloads found = named(full_name);
    if (found.empty()) {
      if (!find_variable(expr[0])) unknown_function(expr, full_name);
      return;
    }
    expr.name = found[0]->name;
    expr.is_member = false;
    expr.children = expr.children.subspan(1);
  }

  const Type* call(Expr& expr) {
    absorb_namespace(expr);
    // Before the arguments, which may use the variable of a misspelt macro.
    const Overloads candidates = named(expr.name);
    if (candidates.empty()) unknown_function(expr, expr.name);
    // What is learnt about unknown types depends on the order: the receiver comes last.
    Types types(expr.children.size());
    const size_t skip = expr.is_member ? 1 : 0;
    for (size_t i = 0; i < types.size(); ++i) {
      const size_t child = (i + skip) % types.size();
      types[child] = visit(expr[child]);
    }
    const Type* result = apply(expr, candidates, types, expr.is_member);
    if (expr.name == "or") expr.op = Op::kOptionalOr;
    if (expr.name == "orValue") expr.op = Op::kOrValue;
    return result;
  }

  const Type* apply(Expr& expr, const Overloads& candidates, const Types& types,
                    bool is_member = false) {
    Overloads fitting;
    const Type* result = nullptr;
    for (const Overload* overload : candidates) {
      if (overload->is_member != is_member || overload->arity != types.size()) continue;
      // cel-go forgets to refuse `1 < 2.0` once it has entered a macro, and people rely on that.
      if (overload->mixes_numbers && slots_ == 0) continue;
      TypeSolver::Bindings bindings{};
      std::array<const Type*, kMaxArguments> wanted{};
      for (size_t i = 0; i < types.size(); ++i) {
        wanted[i] = solver_.instantiate(overload->parameters[i], bindings);
      }
      if (!solver_.fit({types.data(), types.size()}, {wanted.data(), types.size()})) continue;
      fitting.push_back(overload);
      const Type* given = solver_.resolve(solver_.instantiate(overload->result, bindings));
      result = !result || solver_.same(result, given) ? given : type::kDyn;
    }
    if (!result) no_overload(expr, candidates, types, is_member);
    if (expr.op == Op::kCall) {
      expr.overloads = context_.copy<const Overload*>({fitting.data(), fitting.size()});
    }
    return result;
  }

  [[noreturn]] void no_overload(const Expr& expr, const Overloads& candidates, Types types,
                                bool is_member) {
    constexpr size_t kMostOffered = 3;
    for (const Type*& type : types) type = solver_.resolve(type);
    const std::string_view name = candidates[0]->name;
    std::string message =
        describe_call(name, is_member, {types.data(), types.size()}) + " is not defined";
    if (candidates.size() <= kMostOffered && absl::ascii_isalpha(name[0]) && name != "in") {
      for (const Overload* offer : candidates) {
        message += offer == candidates[0] ? "; there is " : " and ";
        message += describe_call(name, offer->is_member, {offer->parameters.data(), offer->arity});
      }
    }
    throw Rejection{expr.offset, message};
  }

  const Type* collection(Expr& expr) {
    const size_t stride = expr.op == Op::kMap ? 2 : 1;
    std::array<const Type*, 2> common{};
    for (size_t i = 0; i < expr.children.size(); ++i) {
      const Type* type = visit(expr[i]);
      if (expr[i].is_conditional && type->kind != Kind::kDyn) {
        if (type->kind != Kind::kOptional) mismatch(expr[i], "an optional", type);
        type = type->first;
      }
      const Type*& so_far = common[i % stride];
      if (so_far) type = solver_.fit(so_far, type) ? solver_.vaguer(so_far, type) : type::kDyn;
      so_far = type;
    }
    for (size_t i = 0; i < stride; ++i) {
      if (!common[i]) common[i] = solver_.unknown();
    }
    return solver_.make(expr.op == Op::kMap ? Kind::kMap : Kind::kList, common[0], common[1]);
  }

  void bind(Expr& macro, const Type* type) {
    macro.slot = static_cast<uint32_t>(scope_.size());
    scope_.push_back({macro.name, type});
    slots_ = std::max(slots_, scope_.size());
  }

  const Type* loop(Expr& expr) {
    const Type* range = solver_.resolve(visit(expr[0]));
    const bool typed = range->kind == Kind::kList || range->kind == Kind::kMap;
    if (!typed && !is_open(range)) mismatch(expr[0], "a list or a map", range);
    const Type* item = typed ? range->first : type::kDyn;
    bind(expr, item);
    const bool filters = expr.op != Op::kTransform || expr.children.size() == 3;
    const Type* condition = filters ? visit(expr[1]) : type::kBool;
    if (expr.op == Op::kTransform) item = visit(*expr.children.back());
    require_bool(expr[1], condition);
    scope_.pop_back();
    if (expr.op != Op::kTransform && expr.op != Op::kFilter) return type::kBool;
    return solver_.resolve(solver_.make(Kind::kList, item));
  }

  const Type* optional_macro(Expr& expr) {
    const Type* target = visit(expr[0]);
    const Type* content = solver_.unknown();
    if (!solver_.fit(target, solver_.make(Kind::kOptional, content))) {
      mismatch(expr[0], "an optional", target);
    }
    bind(expr, solver_.resolve(content));
    const Type* result = solver_.resolve(visit(expr[1]));
    scope_.pop_back();
    if (expr.op == Op::kOptMap) result = solver_.make(Kind::kOptional, result);
    const Type* none = solver_.make(Kind::kOptional, solver_.unknown());
    if (!solver_.fit(none, result)) mismatch(expr[1], "an optional", result);
    return apply(expr, named("?:"), {type::kBool, result, none});
  }

  // OCM finds these faults when it builds the program, which holds a placement all the same.
  void finish(Expr& expr) {
    if (expr.op == Op::kVariable && expr.static_kind == Kind::kType) {
      throw Rejection{expr.offset, "a variable cannot hold a type"};
    }
    if (expr.op == Op::kIndex && expr[1].op == Op::kConstant) {
      const Value key = expr[1].value;
      if (!key.is_number() && key.kind != Kind::kString && key.kind != Kind::kBool) {
        throw Rejection{expr[1].offset, fmt::format("{} cannot be a key", name_of(key.kind))};
      }
    }
    if (expr.op == Op::kCall && expr.overloads[0]->prepare) {
      expr.prepared = expr.overloads[0]->prepare(context_, expr);
    }
  }

  Context& context_;
  TypeSolver solver_;
  std::vector<Variable> scope_;
  std::vector<std::pair<Expr*, const Type*>> visited_;
  size_t slots_ = 0;
};

}  // namespace

size_t check(Context& context, Expr& root) { return Checker(context).run(root); }

}  // namespace berth::cel
