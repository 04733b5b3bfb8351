#pragma once

#include "plugins/framework/books.h"

namespace berth {

// The name of the placement's gang; empty if it is in none.
std::string gang_of(const Books& books, const Placement& placement);

}  // namespace berth
