#pragma once

#include <berth/debug/v1/debug.pb.h>

namespace berth {

// The debug API's messages are the questions and answers everywhere, with or without a server.
namespace api = debug::v1;

}  // namespace berth
