#include "plugins/cel/folding.h"

#include "plugins/cel/evaluator.h"

namespace berth::cel {
namespace {

bool is_foldable(const Expr& expr) {
  const bool pure = expr.op == Op::kList || expr.op == Op::kMap ||
                    (expr.op == Op::kCall && expr.name != "scores");
  return pure && std::ranges::all_of(expr.children,
                                     [](const Expr* child) { return child->op == Op::kConstant; });
}

}  // namespace

void fold_constants(Context& context, Expr& root, uint64_t allowance) {
  const auto fold = [&](auto& self, Expr& expr) -> void {
    context.spend(1);
    for (Expr* child : expr.children) self(self, *child);
    if (allowance == 0 || !is_foldable(expr)) return;
    const Limits left = context.remaining();
    const Arena::Mark mark = context.arena().mark();
    Context trial(context.arena(), {std::min(allowance, left.work), left.memory_bytes});
    try {
      expr.value = evaluate(trial, expr, 0);
    } catch (const Stop&) {
      // Spending it all keeps the program the same under every limit that it compiles within.
      context.arena().rewind(mark);
      context.spend(std::exchange(allowance, 0));
      return;
    }
    expr.op = Op::kConstant;
    expr.cost = static_cast<uint32_t>(trial.cost());
    expr.children = {};
    allowance -= trial.work();
    context.spend(trial.work());
  };
  fold(fold, root);
}

}  // namespace berth::cel
