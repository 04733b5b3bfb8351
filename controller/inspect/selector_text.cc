#include "controller/inspect/selector_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include "base/text.h"

namespace berth {

Result<Selector> parse_selector_text(std::string_view text) {
  static const RE2 term_pattern(
      R"(\s*(!?)\s*([^\s!=,()]+)(?:\s*(==?|!=)\s*([^\s,]*)|\s+(in|notin)\s*\(([^)]*)\))?\s*(,|$))");
  re2::StringPiece rest(text.data(), text.size());
  bool whole = true;
  JsonBuilder out;
  const auto write_terms = [&] {
    std::string negation, key, sign, value, word, values, comma;
    do {
      whole =
          RE2::Consume(&rest, term_pattern, &negation, &key, &sign, &value, &word, &values, &comma);
      if (!whole) return;
      const bool has_values = !sign.empty() || !word.empty();
      out.object([&] {
        out.field("key", key);
        out.field("operator", !negation.empty()                 ? "DoesNotExist"
                              : !has_values                     ? "Exists"
                              : sign == "!=" || word == "notin" ? "NotIn"
                                                                : "In");
        if (!has_values) return;
        out.key("values").list([&] {
          for (const absl::string_view one : absl::StrSplit(word.empty() ? value : values, ','))
            out.value(std::string(absl::StripAsciiWhitespace(one)));
        });
      });
    } while (!comma.empty());
  };
  out.object([&] { out.key("matchExpressions").list(write_terms); });
  if (!whole) {
    return invalid("{} is not a label selector such as \"env=prod,region in (eu, us)\"",
                   quote(text));
  }
  return parse_selector(out.view(), quote(text));
}

}  // namespace berth
