#include "plugins/builtin/pattern.h"

#include <re2/re2.h>

#include <memory>

#include "base/text.h"

namespace berth {

Result<Pattern> compile_pattern(std::string_view expression) {
  // The time of a match is at worst the text's length times this.
  constexpr int kMostInstructions = 1000;
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(int64_t{1} << 20);
  const auto regex = std::make_shared<const RE2>(std::string(expression), options);
  if (!regex->ok())
    return invalid("{}: {}", quote(expression), printable(shorten(regex->error(), 200)));
  if (regex->ProgramSize() > kMostInstructions)
    return invalid("{}: the expression is too large", quote(expression));
  return [regex](std::string_view text) {
    return RE2::PartialMatch({text.data(), text.size()}, *regex);
  };
}

}  // namespace berth
