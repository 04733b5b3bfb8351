#include <absl/strings/ascii.h>

#include "plugins/cel/collections.h"
#include "plugins/cel/library.h"
#include "plugins/cel/text.h"

// Indexes count characters, not bytes.
namespace berth::cel {
namespace {

using namespace type;

constexpr size_t kAbsent = std::string_view::npos;

// The first argument, once the worst case of searching it for the second is paid for.
std::string_view haystack(const Call& call) {
  call.context.spend(1 + uint64_t{call[0].size} * (64 + call[1].size) / 128);
  return call[0].text();
}

Value contains(const Call& call) {
  return Value::of_bool(haystack(call).find(call[1].text()) != kAbsent);
}
Value starts_with(const Call& call) {
  return Value::of_bool(call[0].text().starts_with(call.scan(1)));
}
Value ends_with(const Call& call) { return Value::of_bool(call[0].text().ends_with(call.scan(1))); }

Value char_at(const Call& call) {
  const auto offset = offset_of_character(call.scan(0), call[1].integer);
  if (!offset) return call.fail("index out of range", call[1]);
  return Value::of_text(first_character(call[0].text().substr(*offset)));
}

template <bool kBackwards>
Value index_in_string(const Call& call) {
  const std::string_view text = haystack(call);
  const std::string_view sought = call[1].text();
  size_t from = kBackwards ? text.size() : 0;
  if (call.count == 3) {
    if (call[2].integer < 0) return call.fail("index out of range", call[2]);
    from = offset_of_character(text, call[2].integer).value_or(text.size());
    if (from == text.size() && !sought.empty()) return Value::of_int(-1);
  }
  const size_t found = kBackwards ? text.rfind(sought, from) : text.find(sought, from);
  if (found == kAbsent) return Value::of_int(-1);
  return Value::of_int(static_cast<int64_t>(count_characters(text.substr(0, found))));
}

Value substring(const Call& call) {
  const std::string_view text = call.scan(0);
  const auto start = offset_of_character(text, call[1].integer);
  const auto end = call.count == 3 ? offset_of_character(text, call[2].integer) : text.size();
  if (!start || !end || *start > *end) return call.fail("index out of range", call[end ? 1 : 2]);
  return Value::of_text(text.substr(*start, *end - *start));
}

template <bool kUpper>
Value change_case(const Call& call) {
  const std::span<char> text = call.context.copy<char>(call.scan(0));
  for (char& c : text) c = kUpper ? absl::ascii_toupper(c) : absl::ascii_tolower(c);
  return Value::of_text({text.data(), text.size()});
}

Value reverse_string(const Call& call) {
  char* const reversed = call.context.allocate<char>(call[0].size);
  for (std::string_view rest = call.scan(0); !rest.empty();) {
    const std::string_view character = first_character(rest);
    rest.remove_prefix(character.size());
    std::ranges::copy(character, reversed + rest.size());
  }
  return Value::of_text({reversed, call[0].size});
}

bool is_blank(Context& context, std::string_view character) {
  constexpr std::string_view kWideBlanks =
      "\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028"
      "\u2029\u202f\u205f\u3000";
  if (character.size() == 1) return absl::ascii_isspace(character[0]);
  context.spend(10);
  return is_utf8(character) && kWideBlanks.find(character) != kAbsent;
}

Value trim(const Call& call) {
  std::string_view text = call.scan(0);
  while (!text.empty() && is_blank(call.context, first_character(text))) {
    text.remove_prefix(first_character(text).size());
  }
  while (!text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && continues_character(text[last])) --last;
    if (!is_blank(call.context, text.substr(last))) break;
    text = text.substr(0, last);
  }
  return Value::of_text(text);
}

Value split(const Call& call) {
  std::string_view rest = haystack(call);
  const std::string_view separator = call[1].text();
  const uint64_t limit = call.limit(2);
  ListBuilder pieces(call.context);
  if (limit == 0 || (rest.empty() && separator.empty())) return pieces.finish();
  while (pieces.size() + 1 < limit) {
    const size_t end = separator.empty() ? first_character(rest).size() : rest.find(separator);
    if (end >= rest.size()) break;
    call.context.foresee_cost(pieces.size());
    pieces.add(Value::of_text(rest.substr(0, end)));
    rest.remove_prefix(end + separator.size());
  }
  pieces.add(Value::of_text(rest));
  return pieces.finish();
}

// Builds a result that costs one for each character, so that one which OCM would call too costly is
// a miss before it is too large.
class CostlyText {
 public:
  explicit CostlyText(Context& context) : context_(context), text_(context) {}

  void append(std::string_view piece) {
    characters_ += extent_of(context_, Value::of_text(piece));
    context_.foresee_cost(characters_);
    text_.append(piece);
  }
  Value finish() { return text_.finish(); }

 private:
  Context& context_;
  TextBuilder text_;
  uint64_t characters_ = 0;
};

Value replace(const Call& call) {
  std::string_view rest = haystack(call);
  const std::string_view old = call[1].text();
  CostlyText result(call.context);
  for (uint64_t done = 0; done < call.limit(3); ++done) {
    // An empty string is found before each character, and at the end.
    const bool steps = old.empty() && done > 0;
    const size_t found = steps ? first_character(rest).size() : rest.find(old);
    if (found == kAbsent || (steps && rest.empty())) break;
    result.append(rest.substr(0, found));
    result.append(call[2].text());
    rest.remove_prefix(found + old.size());
  }
  result.append(rest);
  return result.finish();
}

Value join(const Call& call) {
  CostlyText result(call.context);
  for (Cursor items(call[0]); !items.done();) {
    const Value item = items.next();
    if (item.kind != Kind::kString) return call.fail("an item is not a string");
    result.append(item.text());
    if (call.count == 2 && !items.done()) result.append(call[1].text());
  }
  return result.finish();
}

Value quote_string(const Call& call) {
  constexpr std::string_view kSpecial = "\a\b\f\n\r\t\v\\\"";
  constexpr std::string_view kLetters = "abfnrtv\\\"";
  TextBuilder result(call.context);
  result.append("\"");
  for (const char& c : call.scan(0)) {
    const size_t special = kSpecial.find(c);
    if (special != kAbsent) result.append("\\");
    result.append({special == kAbsent ? &c : &kLetters[special], 1});
  }
  result.append("\"");
  return result.finish();
}

uint64_t contains_cost(const Call& call) {
  return cost_of_traversing<0>(call) * cost_of_traversing<1>(call);
}
uint64_t char_at_cost(const Call& call) { return 2 + cost_of_traversing<0>(call); }
uint64_t search_cost(const Call& call) {
  return 1 + traversal_cost(call.extent(0) * call.extent(1));
}
uint64_t transform_cost(const Call& call) { return 1 + cost_of_traversing<0>(call); }
uint64_t join_cost(const Call& call) { return 1 + traversal_cost(call.extent(0) + 1); }
uint64_t split_cost(const Call& call) { return kListCost + join_cost(call); }
uint64_t replace_cost(const Call& call) {
  return 1 + traversal_cost(std::max<uint64_t>(call.extent(0), 1) *
                            std::max<uint64_t>(call.extent(1), 1));
}

constexpr Overload transform(std::string_view name, std::initializer_list<const Type*> parameters,
                             Overload::Function body, Overload::Cost cost = transform_cost) {
  return method(name, parameters, kString, body).costing(cost).plus_result();
}

constexpr Overload kStringFunctions[] = {
    method("contains", {kString, kString}, kBool, contains).costing(contains_cost),
    method("startsWith", {kString, kString}, kBool, starts_with).costing(cost_of_traversing<1>),
    method("endsWith", {kString, kString}, kBool, ends_with).costing(cost_of_traversing<1>),
    method("charAt", {kString, kInt}, kString, char_at).costing(char_at_cost),
    method("indexOf", {kString, kString}, kInt, index_in_string<false>).costing(search_cost),
    method("indexOf", {kString, kString, kInt}, kInt, index_in_string<false>).costing(search_cost),
    method("lastIndexOf", {kString, kString}, kInt, index_in_string<true>).costing(search_cost),
    method("lastIndexOf", {kString, kString, kInt}, kInt, index_in_string<true>)
        .costing(search_cost),
    method("split", {kString, kString}, kList<kString>, split).costing(split_cost).plus_result(),
    method("split", {kString, kString, kInt}, kList<kString>, split)
        .costing(split_cost)
        .plus_result(),
    transform("lowerAscii", {kString}, change_case<false>),
    transform("upperAscii", {kString}, change_case<true>),
    transform("reverse", {kString}, reverse_string),
    transform("trim", {kString}, trim),
    transform("substring", {kString, kInt}, substring),
    transform("substring", {kString, kInt, kInt}, substring),
    transform("replace", {kString, kString, kString}, replace, replace_cost),
    transform("replace", {kString, kString, kString, kInt}, replace, replace_cost),
    transform("join", {kList<kString>}, join, join_cost),
    transform("join", {kList<kString>, kString}, join, join_cost),
    function("strings.quote", {kString}, kString, quote_string).costing(cost_of_traversing<0>),
};

}  // namespace

Family string_family() { return kStringFunctions; }

}  // namespace berth::cel
