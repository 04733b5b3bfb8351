#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/json.h"

namespace berth {

// One document of a YAML stream, with anchors and merge keys expanded.
struct YamlDocument {
  JsonDocument content;
  // Offsets into `content`, ascending, and the line on which the value at each was written.
  std::vector<std::pair<uint32_t, uint32_t>> lines;

  // The line, from 1, of a value in `content`. A field's line is that of its key.
  size_t line_of(Json value) const;
};

// Anchors and aliases may expand to this much, plus this many times the size of the text.
inline constexpr size_t kAliasBytes = size_t{16} << 20;
inline constexpr size_t kAliasGrowth = 20;

// Reads YAML as kubectl does, and skips empty documents. An error's message starts with the line
// and a colon, ready to follow a file's name.
Result<std::vector<YamlDocument>> parse_yaml(std::string_view text);

// One document that is written in the source code, and so cannot be wrong at run time.
JsonDocument constant_yaml(std::string_view text);

std::string to_yaml(Json value);

}  // namespace berth
