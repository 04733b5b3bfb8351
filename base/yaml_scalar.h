#pragma once

#include <string_view>

#include "base/json.h"

namespace berth {

// Writes what an unquoted YAML scalar means to kubectl, which follows YAML 1.1: `no` is a boolean
// and `010` is eight. Returns false, and writes nothing, if it is just a string.
bool write_typed_scalar(std::string_view text, JsonBuilder& out);

}  // namespace berth
