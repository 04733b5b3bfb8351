#pragma once

#include <functional>

#include "base/error.h"

namespace berth {

using Pattern = std::function<bool(std::string_view)>;

// A tenant's RE2 expression. As in Go, it matches anywhere in the text unless it has ^ and $.
Result<Pattern> compile_pattern(std::string_view expression);

}  // namespace berth
