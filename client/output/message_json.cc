#include "client/output/message_json.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

namespace berth::client {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// `index` counts only for a repeated field.
void write_field_value(const Message& message, const FieldDescriptor* field, int index,
                       JsonBuilder& out) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
#define BERTH_FIELD(Type)                                                 \
  (field->is_repeated() ? fields.GetRepeated##Type(message, field, index) \
                        : fields.Get##Type(message, field))
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return out.value(BERTH_FIELD(Int32));
    case FieldDescriptor::CPPTYPE_INT64:
      return out.value(BERTH_FIELD(Int64));
    case FieldDescriptor::CPPTYPE_UINT32:
      return out.value(BERTH_FIELD(UInt32));
    case FieldDescriptor::CPPTYPE_UINT64:
      return out.value(BERTH_FIELD(UInt64));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return out.value(BERTH_FIELD(Double));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return out.value(double{BERTH_FIELD(Float)});
    case FieldDescriptor::CPPTYPE_BOOL:
      return out.value(BERTH_FIELD(Bool));
    case FieldDescriptor::CPPTYPE_ENUM:
      return out.value(BERTH_FIELD(Enum)->name());
    case FieldDescriptor::CPPTYPE_STRING:
      return out.value(BERTH_FIELD(String));
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return out.object([&] { write_fields(BERTH_FIELD(Message), out); });
  }
#undef BERTH_FIELD
}

}  // namespace

void write_fields(const Message& message, JsonBuilder& out) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (field->is_repeated()) {
      out.key(field->json_name()).list([&] {
        for (int item = 0, size = fields.FieldSize(message, field); item < size; ++item)
          write_field_value(message, field, item, out);
      });
    } else if (!field->has_presence() || fields.HasField(message, field)) {
      write_field_value(message, field, 0, out.key(field->json_name()));
    }
  }
}

JsonDocument to_document(const Message& message) {
  JsonBuilder out;
  out.object([&] { write_fields(message, out); });
  return out.document();
}

}  // namespace berth::client
