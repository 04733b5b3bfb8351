#include "plugins/cel/evaluator.h"

#include "plugins/cel/collections.h"
#include "plugins/cel/library.h"

// Every add_cost() here is what cel-go charges for the same step. It expands each macro into a loop
// over a hidden accumulator, and charges for reading and updating that too.
namespace berth::cel {
namespace {

class Evaluator {
 public:
  Evaluator(Context& context, size_t slots)
      : context_(context), variables_(context.allocate<Variable>(slots)) {}

  Value run(const Expr& expr) {
    if (expr.op == Op::kConstant) {
      context_.spend(1);
      context_.add_cost(expr.cost);
      return expr.value;
    }
    if (is_path(expr)) context_.add_cost(1);
    return run_inline(expr);
  }

 private:
  struct Variable {
    Value value;
    uint64_t cost_of_first_read;
  };

  // cel-go charges once for a whole path, on top of its steps, unless it starts at a conditional,
  // which optMap() and optFlatMap() are too.
  static bool is_path(const Expr& expr) {
    const Expr* start = &expr;
    while (start->is_access()) start = start->children[0];
    if (start != &expr) return start->op != Op::kConditional && start->op < Op::kOptMap;
    return expr.op == Op::kCluster || expr.op == Op::kVariable;
  }

  // Without that charge: for the start of a path, a key or a branch.
  Value run_inline(const Expr& expr) {
    context_.spend(2);
    switch (expr.op) {
      case Op::kConstant:
        context_.add_cost(expr.cost);
        return expr.value;
      case Op::kCluster:
        return Value::of_json(context_.input()->cluster());
      case Op::kVariable:
        context_.add_cost(std::exchange(variables_[expr.slot].cost_of_first_read, 0));
        return variables_[expr.slot].value;
      case Op::kSelect:
      case Op::kIndex:
      case Op::kHas:
        return path(expr);
      case Op::kConditional: {
        const Value choice = condition(expr[0]);
        return choice.is_error() ? choice : run_inline(expr[choice.is_bool(true) ? 1 : 2]);
      }
      case Op::kCall:
        return call(expr);
      case Op::kAnd:
      case Op::kOr:
        return logic(expr);
      case Op::kOptionalOr:
      case Op::kOrValue:
        return optional_or(expr);
      case Op::kList:
        return list(expr);
      case Op::kMap:
        return map(expr);
      case Op::kOptMap:
      case Op::kOptFlatMap:
        return optional_macro(expr);
      default:
        return loop(expr);
    }
  }

  Value fail(const Expr& expr, const char* message, Value subject = {}) {
    context_.locate(expr.offset);
    return context_.fail(message, subject);
  }

  // An error, or a value of that kind.
  Value run_as(const Expr& expr, Kind kind) {
    const Value value = run(expr);
    if (value.kind == kind || value.is_error()) return value;
    return fail(expr, "expected a value of type", Value::of_text(name_of(kind)));
  }

  // Only a boolean is left, so the memory that went into it is taken back.
  Value condition(const Expr& expr) {
    const Arena::Mark mark = context_.arena().mark();
    const Value value = run_as(expr, Kind::kBool);
    if (!value.is_error()) context_.arena().rewind(mark);
    return value;
  }

  // From its first optional step on, a path yields none for what is absent, and not an error.
  enum class Trail { kPlain, kOptional, kEnded };

  Value path(const Expr& expr) {
    Trail trail = Trail::kPlain;
    const Value value = follow(expr, trail);
    if (value.is_error() || trail == Trail::kPlain) return value;
    if (expr.op == Op::kHas) return Value::of_bool(trail == Trail::kOptional);
    return trail == Trail::kEnded ? Value::none() : context_.optional_of(value);
  }

  Value follow(const Expr& expr, Trail& trail) {
    context_.spend(1);
    const Value operand =
        expr[0].is_access() ? follow(expr[0], trail) : start_of_path(expr[0], trail);
    if (operand.is_error() || trail == Trail::kEnded) return operand;
    if (expr.is_optional) trail = Trail::kOptional;
    if (trail == Trail::kPlain) context_.add_cost(1);

    const Value key = run_inline(expr[1]);
    if (key.is_error()) return key;
    const std::optional<Value> found = look_up(expr, operand, key);
    if (found && found->is_error()) return *found;
    if (trail == Trail::kPlain) {
      if (expr.op == Op::kHas) return Value::of_bool(found.has_value());
      if (found) return *found;
      return fail(expr, operand.kind == Kind::kList ? "index out of range" : "no such key", key);
    }
    if (!found) trail = Trail::kEnded;
    context_.add_cost(found ? 1 : 0);
    return found.value_or(Value());
  }

  Value start_of_path(const Expr& expr, Trail& trail) {
    const Value value = run_inline(expr);
    if (value.kind != Kind::kOptional) return value;
    trail = value.content() ? Trail::kOptional : Trail::kEnded;
    return value.content() ? *value.content() : value;
  }

  std::optional<Value> look_up(const Expr& expr, Value operand, Value key) {
    if (key.kind != Kind::kString && key.kind != Kind::kBool && !key.is_number()) {
      return fail(expr, "a key cannot be of type", Value::of_text(name_of(key.kind)));
    }
    if (operand.kind == Kind::kMap) return find_in_map(context_, operand, key);
    if (operand.kind != Kind::kList) return std::nullopt;
    const auto index = convert_exactly(key, Kind::kInt);
    if (!index) return fail(expr, "a list has no such index", key);
    if (index->natural() >= operand.size) return std::nullopt;
    return item_at(context_, operand, index->natural());
  }

  Value call(const Expr& expr) {
    Call call{context_, expr.prepared, expr.children.size()};
    const Overload& first = *expr.overloads[0];
    // For the rest, cel-go evaluates both operands even if the first fails.
    const bool stops_at_error = call.count > 2 || (expr.overloads.size() > 1 && !first.is_generic);
    const Value* error = nullptr;
    for (size_t i = 0; i < call.count; ++i) {
      if (error && stops_at_error) return *error;
      call.arguments[i] = run(expr[i]);
      if (!error && call[i].is_error()) error = &call[i];
    }
    const bool priced = expr.overloads.size() == 1 && first.cost;
    context_.add_cost(priced ? first.cost(call) : 1);
    context_.locate(expr.offset);
    const Value result = error ? *error : dispatch(expr, call);
    if (priced && first.result_adds_cost) context_.add_cost(extent_of(context_, result));
    return result;
  }

  Value dispatch(const Expr& expr, const Call& call) {
    for (const Overload* overload : expr.overloads) {
      context_.spend(1);
      if (overload->is_generic || accepts(*overload, call)) return overload->function(call);
    }
    return call.fail("the arguments have the wrong types for", Value::of_text(expr.name));
  }

  // Folds one more term into `&&` or `||`. A deciding term wins even over an earlier error.
  void combine(Value& so_far, const Expr& term, bool decider) {
    const Arena::Mark mark = context_.arena().mark();
    const Value value = run_as(term, Kind::kBool);
    const bool first_error = value.is_error() && !so_far.is_error();
    if (first_error || value.is_bool(decider)) so_far = value;
    if (!first_error) context_.arena().rewind(mark);
  }

  Value logic(const Expr& expr) {
    const bool decider = expr.op == Op::kOr;
    Value result = Value::of_bool(!decider);
    for (const Expr* term : expr.children) {
      combine(result, *term, decider);
      if (result.is_bool(decider)) break;
    }
    return result;
  }

  Value optional_or(const Expr& expr) {
    const Value optional = run_as(expr[0], Kind::kOptional);
    if (optional.is_error()) return optional;
    if (!optional.content()) return run(expr[1]);
    return expr.op == Op::kOrValue ? *optional.content() : optional;
  }

  // Nothing, for a conditional item that is none.
  std::optional<Value> item(const Expr& expr) {
    if (!expr.is_conditional) return run(expr);
    const Value optional = run_as(expr, Kind::kOptional);
    if (optional.is_error()) return optional;
    return optional.content() ? std::optional(*optional.content()) : std::nullopt;
  }

  Value list(const Expr& expr) {
    context_.add_cost(kListCost);
    ListBuilder items(context_, expr.children.size());
    for (const Expr* child : expr.children) {
      const std::optional<Value> value = item(*child);
      if (value && value->is_error()) return *value;
      if (value) items.add(*value);
    }
    return items.finish();
  }

  Value map(const Expr& expr) {
    context_.add_cost(kMapCost);
    const size_t count = expr.children.size() / 2;
    Entry* entries = context_.allocate<Entry>(count);
    for (size_t i = 0; i < count; ++i) {
      const Value key = run(expr[2 * i]);
      if (key.is_error()) return key;
      const std::optional<Value> value = item(expr[2 * i + 1]);
      if (value && value->is_error()) return *value;
      // OCM abandons the evaluation here, so no `||` can absorb it.
      if (key.kind == Kind::kBytes) throw Stop{Verdict::kMiss, "bytes cannot be a key"};
      entries[i] = {key, value.value_or(Value{.kind = Kind::kError})};
    }
    return make_map(context_, {entries, count});
  }

  Value optional_macro(const Expr& expr) {
    const uint64_t cost_before = context_.cost();
    const Value optional = run_as(expr[0], Kind::kOptional);
    context_.add_cost(1);
    if (optional.is_error()) return optional;
    if (!optional.content()) {
      context_.add_cost(1);
      return optional;
    }
    // cel-go evaluates the receiver a second time, when the variable is first read.
    variables_[expr.slot] = {*optional.content(), context_.cost() - cost_before};
    context_.add_cost(kListCost + (expr.op == Op::kOptMap ? 1 : 0));
    const Value result = run(expr[1]);
    return expr.op == Op::kOptMap && !result.is_error() ? context_.optional_of(result) : result;
  }

  Value loop(const Expr& expr) {
    const Value range = run(expr[0]);
    if (range.is_error()) return range;
    if (range.kind != Kind::kList && range.kind != Kind::kMap) {
      return fail(expr, "expected a list or a map, found", Value::of_text(name_of(range.kind)));
    }
    context_.add_cost(1);
    if (expr.op == Op::kAll || expr.op == Op::kExists) return quantify(expr, Cursor(range));
    return expr.op == Op::kExistsOne ? exists_one(expr, Cursor(range))
                                     : gather(expr, Cursor(range));
  }

  Value bind_next(const Expr& loop, Cursor& cursor) {
    context_.spend(2);
    variables_[loop.slot] = {cursor.next(), 0};
    return variables_[loop.slot].value;
  }

  Value quantify(const Expr& expr, Cursor cursor) {
    const bool decider = expr.op == Op::kExists;
    Value result = Value::of_bool(!decider);
    while (!cursor.done()) {
      context_.add_cost(decider ? 3 : 2);
      if (result.is_bool(decider)) break;
      context_.add_cost(1);
      bind_next(expr, cursor);
      combine(result, expr[1], decider);
    }
    return result;
  }

  // These loops go on after an error, which is then their result, as its cost may yet matter.
  Value exists_one(const Expr& expr, Cursor cursor) {
    context_.add_cost(1);
    Value error;
    size_t count = 0;
    while (!cursor.done()) {
      bind_next(expr, cursor);
      const Value passes = condition(expr[1]);
      if (passes.is_error()) error = passes;
      if (passes.is_bool(true)) {
        context_.add_cost(2);
        ++count;
      }
    }
    return error.is_error() ? error : Value::of_bool(count == 1);
  }

  Value gather(const Expr& expr, Cursor cursor) {
    const bool filters = expr.op == Op::kFilter || expr.children.size() == 3;
    ListBuilder items(context_);
    Value error;
    if (cursor.done()) context_.add_cost(kListCost);
    for (bool first = true; !cursor.done(); first = false) {
      Value value = bind_next(expr, cursor);
      const Value passes = filters ? condition(expr[1]) : Value::of_bool(true);
      if (first && !passes.is_error()) context_.add_cost(kListCost);
      if (passes.is_error()) error = passes;
      if (!passes.is_bool(true)) continue;
      context_.add_cost(kListCost + (expr.op == Op::kFilter ? 3 : 2));
      if (expr.op == Op::kTransform) {
        const Arena::Mark mark = context_.arena().mark();
        value = run(*expr.children.back());
        if (value.is_self_contained()) context_.arena().rewind(mark);
      }
      if (value.is_error()) error = value;
      items.add(value);
    }
    return error.is_error() ? error : items.finish();
  }

  Context& context_;
  Variable* variables_;
};

}  // namespace

Value evaluate(Context& context, const Expr& root, size_t slots) {
  return Evaluator(context, slots).run(root);
}

}  // namespace berth::cel
