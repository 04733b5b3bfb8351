#pragma once

#include "plugins/importers/formats.h"

namespace berth::importers {

inline constexpr std::string_view kDescheduler = "descheduler";

// Whether it differs from Go's zero value, which is what a field that is left out has.
inline bool is_set(Json value) {
  return value.boolean() || value.number() != 0 || !value.text().empty() ||
         (value.is_list() && value.size() > 0) ||
         std::ranges::any_of(value.fields(),
                             [](Json::Field field) { return static_cast<bool>(field.value); });
}

}  // namespace berth::importers
