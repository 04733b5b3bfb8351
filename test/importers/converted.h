#pragma once

#include <gmock/gmock.h>

#include "base/yaml.h"
#include "plugins/builtin/builtin.h"
#include "plugins/importers/convert.h"
#include "test/support/support.h"

namespace berth::test {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

inline Result<importers::Conversion> try_convert(std::string text,
                                                 const importers::Options& options = {}) {
  const importers::File file{"old.yaml", std::move(text)};
  return importers::convert({&file, 1}, options, builtin_registry());
}

inline importers::Conversion converted(std::string text, const importers::Options& options = {}) {
  return must(try_convert(std::move(text), options));
}

inline std::string conversion_error(std::string text, const importers::Options& options = {}) {
  const Result<importers::Conversion> result = try_convert(std::move(text), options);
  return result ? "no error" : result.error().message;
}

// The same text for the same value, whatever the order of its fields.
inline std::string in_order(Json value) {
  if (!value.is_object()) return to_json(value);
  std::map<std::string_view, Json> sorted;
  for (const auto [key, content] : value.fields()) sorted[key] = content;
  std::string text;
  for (const auto& [key, content] : sorted)
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", key, in_order(content));
  return "{" + text + "}";
}

inline std::string in_order(std::string_view yaml) { return in_order(constant_yaml(yaml).root()); }

inline std::string plugins_of(const importers::Conversion& conversion) {
  return in_order(conversion.configuration["profiles"]["imported"]["plugins"]);
}

}  // namespace berth::test
