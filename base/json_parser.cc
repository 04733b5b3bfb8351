#include <simdjson.h>

#include "base/json.h"

namespace berth {
namespace {

void pack(simdjson::dom::element element, std::string_view skipped_key, JsonBuilder& out) {
  using Type = simdjson::dom::element_type;
  switch (element.type()) {
    case Type::OBJECT:
      return out.object([&] {
        const simdjson::dom::object fields = element.get_object().value_unsafe();
        for (const auto [key, value] : fields) {
          // A label may have the same name, but its value is never a list.
          const bool skipped = !skipped_key.empty() && key == skipped_key && value.is_array();
          if (!skipped) pack(value, skipped_key, out.key(key));
        }
      });
    case Type::ARRAY:
      return out.list([&] {
        const simdjson::dom::array items = element.get_array().value_unsafe();
        for (const simdjson::dom::element item : items) pack(item, skipped_key, out);
      });
    case Type::STRING:
      return out.value(element.get_string().value_unsafe());
    case Type::INT64:
      return out.value(element.get_int64().value_unsafe());
    case Type::UINT64:
    case Type::DOUBLE:
      return out.value(element.get_double().value_unsafe());
    case Type::BOOL:
      return out.value(element.get_bool().value_unsafe());
    case Type::NULL_VALUE:
      return out.null();
  }
}

struct JsonParser {
  simdjson::dom::parser parser;
  JsonBuilder builder;

  Result<JsonDocument> parse(std::string_view text, std::string_view skipped_key) {
    simdjson::error_code error = simdjson::SUCCESS;
    if (parser.capacity() <= text.size())
      error = parser.allocate(text.size() + 1, kMaxDocumentDepth);
    simdjson::dom::element root;
    if (error == simdjson::SUCCESS) error = parser.parse(text.data(), text.size()).get(root);
    if (error != simdjson::SUCCESS) return invalid("bad JSON: {}", simdjson::error_message(error));
    builder.clear();
    pack(root, skipped_key, builder);
    return builder.document();
  }
};

}  // namespace

Result<JsonDocument> parse_json(std::string_view text, std::string_view skipped_key) {
  if (text.empty()) return invalid("bad JSON: it is empty");
  if (text.size() > kMaxTextBytes) {
    return invalid("the JSON is over the limit of {} MiB", kMaxTextBytes >> 20);
  }
  // Small documents reuse one parser's memory; a large one must not pin its own for good.
  constexpr size_t kSmall = size_t{64} << 10;
  if (text.size() > kSmall) return JsonParser().parse(text, skipped_key);
  thread_local JsonParser reused;
  return reused.parse(text, skipped_key);
}

}  // namespace berth
