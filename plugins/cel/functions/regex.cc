#include <re2/re2.h>

#include "base/text.h"
#include "plugins/cel/collections.h"
#include "plugins/cel/library.h"
#include "plugins/cel/text.h"

// RE2 cannot be interrupted, so each of its steps is paid for beforehand, at its worst.
namespace berth::cel {
namespace {

using namespace type;

constexpr uint64_t kWorkPerInstruction = 20;

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

bool may_fold_case(std::string_view pattern) {
  for (size_t at = 0; (at = pattern.find("(?", at)) != std::string_view::npos; at += 2) {
    const size_t after = pattern.find_first_not_of("msU", at + 2);
    if (after != std::string_view::npos && pattern[after] == 'i') return true;
  }
  return false;
}

// The sum of n over each x{n} and x{m,n}.
uint64_t count_repeats(std::string_view pattern) {
  constexpr uint64_t kMostRepeats = 1000;
  uint64_t repeats = 0;
  for (size_t at = 0; (at = pattern.find('{', at)) != std::string_view::npos;) {
    ++at;
    std::string_view counts = pattern.substr(at, pattern.find_first_not_of("0123456789,", at) - at);
    const uint64_t least = parse_natural(take_until(counts, ',')).value_or(0);
    repeats += std::min(std::max(least, parse_natural(counts).value_or(0)), kMostRepeats);
  }
  return repeats;
}

// Reading a pattern takes time before its program's size limit applies: repeats are written out, a
// Unicode class has hundreds of ranges, each "[:" starts a search for its end, and folding case
// visits each letter in a range.
uint64_t work_of_reading(std::string_view pattern) {
  const size_t unicode_classes = occurrences(pattern, "\\p") + occurrences(pattern, "\\P");
  const size_t named_classes = occurrences(pattern, "[:");
  uint64_t work = 300 + 20 * (pattern.size() + count_repeats(pattern)) + 5000 * unicode_classes +
                  named_classes * pattern.size() / 32;
  if (may_fold_case(pattern)) {
    const bool ascii =
        occurrences(pattern, "\\x") == 0 && count_characters(pattern) == pattern.size();
    work += 20'000 * unicode_classes + (ascii ? 500 : 20'000) * occurrences(pattern, "-") +
            500 * (occurrences(pattern, "\\") + named_classes);
  }
  return work;
}

// Go has (?<name>x), which this RE2 spells (?P<name>x), and lacks \C.
std::string to_re2_syntax(std::string_view pattern) {
  std::string out;
  bool in_class = false;
  while (!pattern.empty()) {
    size_t length = pattern[0] == '\\' ? 2 : 1;
    if (pattern.starts_with("\\Q")) {
      length = std::min(pattern.find("\\E"), pattern.size());
    } else if (pattern.starts_with("\\C")) {
      return "\\c";  // Which is as invalid in RE2.
    } else if (in_class) {
      in_class = pattern[0] != ']';
    } else if (pattern[0] == '[') {
      in_class = true;
      length = pattern.starts_with("[^]") ? 3 : 1 + size_t{pattern.starts_with("[]")};
    } else if (consume(pattern, "(?<")) {
      out += "(?P<";
      continue;
    }
    length = std::min(length, pattern.size());
    out += pattern.substr(0, length);
    pattern.remove_prefix(length);
  }
  return out;
}

// Lives in the arena. Check ok().
const RE2& compile_regex(Context& context, std::string_view pattern) {
  context.spend(2 * pattern.size());
  const uint64_t reading = work_of_reading(pattern);
  context.spend(reading);
  context.require_memory(4 * reading);
  const std::string source = to_re2_syntax(pattern);
  // RE2 takes quadratic time over branches that all join in one place, as in a{0,1000}.
  const uint64_t branches = count_repeats(pattern) + occurrences(pattern, "?") +
                            occurrences(pattern, "|") + occurrences(pattern, "*");
  RE2::Options options;
  options.set_log_errors(false);
  // The size of the program is found by trying, so that a huge one stops where the budget ends.
  for (uint64_t instructions = 128;; instructions *= 2) {
    const uint64_t building =
        instructions * (kWorkPerInstruction + std::min(instructions, branches) / 32);
    const size_t room = 16'384 + 256 * instructions;
    context.spend(building);
    context.require_memory(room);
    options.set_max_mem(static_cast<int64_t>(1024 + 12 * instructions));
    const bool fits = RE2(source, options).error_code() != RE2::ErrorPatternTooLarge;
    context.spend(reading);
    if (!fits) continue;
    // Again with room for an automaton.
    context.spend(2 * building);
    context.keep_memory(room + reading);
    options.set_max_mem(static_cast<int64_t>(room));
    const RE2& regex = *context.make<RE2>(source, options);
    // Or else the first search that needs the reverse program would build it, unpaid.
    if (regex.ok()) regex.ReverseProgramSize();
    return regex;
  }
}

template <bool kMustBeValid>
const void* prepare_regex(Context& context, const Expr& call) {
  if (!call[1].is_constant_string()) return nullptr;
  const RE2& regex = compile_regex(context, call[1].value.text());
  if (kMustBeValid && !regex.ok()) {
    throw Rejection{call[1].offset, "invalid regular expression: " + quote(regex.error())};
  }
  return &regex;
}

class Search {
 public:
  explicit Search(const Call& call)
      : context_(call.context),
        text_(call[0].text()),
        regex_(call.prepared ? *static_cast<const RE2*>(call.prepared)
                             : compile_regex(call.context, call[1].text())) {}

  bool ok() const { return regex_.ok(); }

  // With `found`, also tells where.
  bool from(size_t start, std::string_view* found = nullptr) const {
    context_.spend(10 + (text_.size() - start + 1) * regex_.ProgramSize() / (found ? 1 : 2));
    re2::StringPiece match;
    const re2::StringPiece text(text_.data(), text_.size());
    if (!regex_.Match(text, start, text.size(), RE2::UNANCHORED, &match, found ? 1 : 0))
      return false;
    if (found) *found = {match.data(), match.size()};
    return true;
  }

 private:
  Context& context_;
  std::string_view text_;
  const RE2& regex_;
};

Value bad_pattern(const Call& call) { return call.fail("invalid regular expression", call[1]); }

Value matches(const Call& call) {
  const Search search(call);
  return search.ok() ? Value::of_bool(search.from(0)) : bad_pattern(call);
}

Value find_first(const Call& call) {
  const Search search(call);
  if (!search.ok()) return bad_pattern(call);
  std::string_view found = call[0].text().substr(0, 0);
  search.from(0, &found);
  return Value::of_text(found);
}

Value find_all(const Call& call) {
  const Search search(call);
  if (!search.ok()) return bad_pattern(call);
  const std::string_view text = call[0].text();
  const uint64_t limit = call.limit(2);
  ListBuilder all(call.context);
  std::optional<size_t> previous_end;
  std::string_view found;
  for (size_t at = 0; at <= text.size() && all.size() < limit && search.from(at, &found);) {
    const size_t end = found.data() - text.data() + found.size();
    // As in Go, an empty match straight after another match does not count.
    if (!found.empty() || end != previous_end) all.add(Value::of_text(found));
    previous_end = end;
    at = end + (found.empty() ? std::max<size_t>(1, first_character(text.substr(end)).size()) : 0);
  }
  return all.finish();
}

uint64_t match_cost(const Call& call) {
  return traversal_cost(call.extent(0) + 1) * ((call.extent(1) + 3) / 4);
}

constexpr Overload kRegexFunctions[] = {
    function("matches", {kString, kString}, kBool, matches)
        .costing(match_cost)
        .prepared_by(prepare_regex<false>),
    method("matches", {kString, kString}, kBool, matches)
        .costing(match_cost)
        .prepared_by(prepare_regex<false>),
    method("find", {kString, kString}, kString, find_first).prepared_by(prepare_regex<true>),
    method("findAll", {kString, kString}, kList<kString>, find_all)
        .prepared_by(prepare_regex<true>),
    method("findAll", {kString, kString, kInt}, kList<kString>, find_all)
        .prepared_by(prepare_regex<true>),
};

}  // namespace

Family regex_family() { return kRegexFunctions; }

}  // namespace berth::cel
