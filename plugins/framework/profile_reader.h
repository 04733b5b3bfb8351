#pragma once

#include "plugins/framework/configuration.h"

// One entry of the configuration's `profiles`. An error's field starts below the entry, and it
// points into `source`.
namespace berth {

using Checked = tl::expected<void, FieldError>;

tl::expected<Profile, FieldError> read_profile(std::string_view name, Json source,
                                               const Registry& registry);

// Runs the plugins' validators, which may look at the other profiles.
Checked review_profile(const Profile& profile, Json source, const Configuration& configuration);

// As it would be written with nothing left to defaults.
void write_profile(const Profile& profile, const Registry& registry, JsonBuilder& out);

// Puts a step before the error's field.
tl::unexpected<FieldError> within(std::string_view step, FieldError error);

}  // namespace berth
