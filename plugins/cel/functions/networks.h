#pragma once

#include <string_view>

namespace berth::cel {

bool is_ipv6_address(std::string_view text);

}  // namespace berth::cel
