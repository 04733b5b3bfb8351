#pragma once

#include "plugins/cel/context.h"

namespace berth::cel {

// An absolute URL or an absolute path.
bool is_request_url(Context& context, std::string_view text);

bool same_url(Context& context, Value a, Value b);

}  // namespace berth::cel
