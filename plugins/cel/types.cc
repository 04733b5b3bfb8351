#include "plugins/cel/types.h"

namespace berth::cel {
namespace {

bool accepts_null(Kind kind) {
  return kind == Kind::kNull || kind == Kind::kDuration || kind == Kind::kTimestamp ||
         kind == Kind::kFormat || (kind >= Kind::kOptional && kind <= Kind::kSemver);
}

bool is_vague(const Type* type) { return type->kind == Kind::kDyn || type->kind == Kind::kUnknown; }

std::string describe_to_depth(const Type* type, int depth) {
  const std::string_view name = name_of(type->kind);
  if (!type->first) return std::string(name);
  if (depth == 0) return fmt::format("{}(...)", name);
  return fmt::format("{}({}{})", name, describe_to_depth(type->first, depth - 1),
                     type->second ? ", " + describe_to_depth(type->second, depth - 1) : "");
}

}  // namespace

std::string describe(const Type* type) { return describe_to_depth(type, 3); }

const Type* TypeSolver::make(Kind kind, const Type* first, const Type* second) {
  context_.spend(3);
  context_.require_memory((types_.size() + 1) * sizeof(Type));
  return &types_.emplace_back(Type{kind, first, second, static_cast<uint32_t>(solutions_.size())});
}

const Type* TypeSolver::unknown() {
  const Type* type = make(Kind::kUnknown);
  solutions_.push_back(nullptr);
  return type;
}

const Type* TypeSolver::rebuild(const Type* type, const Type* first, const Type* second) {
  return first == type->first && second == type->second ? type : make(type->kind, first, second);
}

const Type* TypeSolver::instantiate(const Type* pattern, Bindings& bindings) {
  if (!pattern) return nullptr;
  if (pattern->kind == Kind::kParameter) {
    if (!bindings[pattern->id]) bindings[pattern->id] = unknown();
    return bindings[pattern->id];
  }
  const Type* first = instantiate(pattern->first, bindings);
  return rebuild(pattern, first, instantiate(pattern->second, bindings));
}

const Type* TypeSolver::resolve(const Type* type) {
  if (!type) return nullptr;
  const Context::Descent descent(context_);
  if (const Type* known = solution(type)) return resolve(known);
  const Type* first = resolve(type->first);
  return rebuild(type, first, resolve(type->second));
}

bool TypeSolver::fit(std::span<const Type* const> given, std::span<const Type* const> wanted) {
  undo_.clear();
  if (std::ranges::equal(given, wanted, [&](auto* a, auto* b) { return match(a, b); })) return true;
  for (; !undo_.empty(); undo_.pop_back()) solutions_[undo_.back().first] = undo_.back().second;
  return false;
}

bool TypeSolver::same(const Type* a, const Type* b) {
  if (a == b) return true;
  if (a->kind != b->kind || a->kind == Kind::kUnknown) return false;
  const Context::Descent descent(context_);
  return same(a->first, b->first) && same(a->second, b->second);
}

bool TypeSolver::match(const Type* given, const Type* wanted) {
  if (!given) return true;
  const Context::Descent descent(context_);
  if (wanted->kind == Kind::kUnknown) {
    const bool was_solved = solution(wanted) != nullptr;
    if (match_unknown(wanted, given)) return true;
    if (was_solved) return false;
  }
  if (given->kind == Kind::kUnknown) return match_unknown(given, wanted);
  if (given->kind == Kind::kDyn || wanted->kind == Kind::kDyn) return true;
  if (given->kind == Kind::kNull) return accepts_null(wanted->kind);
  if (wanted->kind == Kind::kNull) return accepts_null(given->kind);
  return given->kind == wanted->kind && match(given->first, wanted->first) &&
         match(given->second, wanted->second);
}

bool TypeSolver::match_unknown(const Type* unknown, const Type* other) {
  if (unknown == other) return true;
  const Type* known = solution(unknown);
  if (!known) return solve(unknown, other);
  if (same(other, known)) return true;
  if (!match(other, known)) return false;
  solve(unknown, vaguer(other, known));
  return true;
}

bool TypeSolver::solve(const Type* unknown, const Type* answer) {
  if (mentions(answer, unknown)) return false;
  context_.require_memory(2 * undo_.size() * sizeof undo_[0]);
  undo_.emplace_back(unknown->id, std::exchange(solutions_[unknown->id], answer));
  return true;
}

bool TypeSolver::mentions(const Type* type, const Type* unknown) {
  if (!type || type == unknown) return type == unknown;
  const Context::Descent descent(context_);
  return mentions(solution(type), unknown) || mentions(type->first, unknown) ||
         mentions(type->second, unknown);
}

bool TypeSolver::covers(const Type* a, const Type* b) {
  if (!a || is_vague(a)) return true;
  const Context::Descent descent(context_);
  return a->kind == b->kind && covers(a->first, b->first) && covers(a->second, b->second);
}

}  // namespace berth::cel
