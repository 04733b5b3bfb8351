#include "plugins/cel/program.h"

#include "base/text.h"
#include "plugins/cel/checker.h"
#include "plugins/cel/evaluator.h"
#include "plugins/cel/folding.h"
#include "plugins/cel/parser.h"
#include "plugins/cel/reads.h"
#include "plugins/cel/text.h"

namespace berth::cel {

struct Program::Code {
  Arena arena;
  std::string_view source;
  const Expr* root = nullptr;
  size_t slots = 0;
  Reads reads;
};

namespace {

// Throwing is slow, and cannot be charged beforehand.
constexpr uint64_t kWorkOfThrowing = 1000;

std::string position_in(std::string_view source, size_t offset) {
  const std::string_view before = source.substr(0, offset);
  const size_t column = count_characters(before.substr(before.rfind('\n') + 1)) + 1;
  const auto line = std::ranges::count(before, '\n') + 1;
  return line == 1 ? fmt::format("column {}", column)
                   : fmt::format("line {}, column {}", line, column);
}

std::string explain_miss(std::string_view source, Value result) {
  if (result.kind == Kind::kBool) return "";
  if (!result.is_error()) return fmt::format("the result is {}, not bool", name_of(result.kind));
  const auto& [message, subject, offset] = *result.as<Failure>();
  std::string detail = fmt::format("{}: {}", position_in(source, offset), message);
  if (subject.kind == Kind::kString) detail += " " + quote(subject.text());
  if (subject.kind == Kind::kInt) detail += fmt::format(" {}", subject.integer);
  return detail;
}

void build(Context& context, std::string_view expression, Program::Code& code) {
  constexpr size_t kLongestCharacter = 4;
  const bool plausible = expression.size() <= kLongestCharacter * kMaxExpressionLength;
  if (plausible) context.spend(100 + expression.size());
  if (!plausible || count_characters(expression) > kMaxExpressionLength) {
    throw Rejection{0, fmt::format("longer than {} characters", kMaxExpressionLength)};
  }
  if (!is_utf8(expression)) throw Rejection{0, "not valid UTF-8"};
  code.source = context.copy_text(expression).text();
  Expr& root = parse(context, code.source);
  code.slots = check(context, root);
  fold_constants(context, root, 4000 + 10 * expression.size());
  code.reads = find_reads(context, root);
  code.root = &root;
}

}  // namespace

Program::Program(std::unique_ptr<const Code> code) : code_(std::move(code)) {}
Program::~Program() = default;

const Reads& Program::reads() const { return code_->reads; }

size_t Program::memory_bytes() const { return sizeof(Code) + code_->arena.size(); }

Evaluation Program::evaluate(const Input& input, Limits limits, bool explain) const {
  alignas(Arena::kAlignment) char first_block[4096];
  Arena arena(first_block);
  Context context(arena, limits, &input);
  Evaluation outcome;
  try {
    Value result = cel::evaluate(context, *code_->root, code_->slots);
    // OCM looks inside an optional, so `managedCluster.spec.?hubAcceptsClient` can match.
    while (result.kind == Kind::kOptional && result.content()) result = *result.content();
    if (result.is_bool(true)) outcome.verdict = Verdict::kMatch;
    if (explain) outcome.detail = explain_miss(code_->source, result);
  } catch (const Stop& stop) {
    outcome.verdict = stop.verdict;
    outcome.work = std::min(kWorkOfThrowing, context.remaining().work);
    if (explain) outcome.detail = stop.reason;
  }
  outcome.work += context.work();
  outcome.cost = context.cost();
  return outcome;
}

Compilation compile(std::string_view expression, Limits limits) {
  auto code = std::make_unique<Program::Code>();
  Context context(code->arena, limits);
  Compilation outcome;
  try {
    build(context, expression, *code);
    outcome.program = std::make_shared<const Program>(std::move(code));
  } catch (const Rejection& rejection) {
    outcome.error = position_in(expression, rejection.offset) + ": " + rejection.message;
  } catch (const Stop& stop) {
    outcome.error = stop.reason;
    outcome.out_of_work = stop.verdict == Verdict::kOutOfWork;
  }
  outcome.work = context.work();
  if (!outcome.program) outcome.work += std::min(kWorkOfThrowing, context.remaining().work);
  return outcome;
}

}  // namespace berth::cel
