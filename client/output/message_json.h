#pragma once

#include "base/json.h"

namespace google::protobuf {
class Message;
}

namespace berth::client {

// Protocol Buffers' JSON mapping, but with 64-bit integers as numbers and with every field that
// cannot be absent, so that scripts need no special cases.
void write_fields(const google::protobuf::Message& message, JsonBuilder& out);
JsonDocument to_document(const google::protobuf::Message& message);

}  // namespace berth::client
