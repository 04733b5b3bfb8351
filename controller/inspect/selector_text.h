#pragma once

#include "model/selector.h"

namespace berth {

// Reads a label selector as kubectl's -l does: "env=prod,region in (eu, us),!canary".
Result<Selector> parse_selector_text(std::string_view text);

}  // namespace berth
