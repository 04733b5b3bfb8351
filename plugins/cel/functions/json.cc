#include "plugins/cel/collections.h"
#include "plugins/cel/library.h"

namespace berth::cel {
namespace {

using namespace type;

// Copies into the arena as Go would decode it: every number is a double, and the last of equal keys
// wins. OCM charges for each list and map.
Value adopt_json(Context& context, Json json) {
  context.spend(2);
  if (json.is_number()) return Value::of_double(json.number());
  if (json.is_string()) return context.copy_text(json.text());
  if (json.is_list()) {
    context.add_cost(kListCost);
    ListBuilder items(context, json.size());
    for (const Json item : json.items()) items.add(adopt_json(context, item));
    return items.finish();
  }
  if (!json.is_object()) return Value::of_json(json);
  context.add_cost(kMapCost);
  Entry* const entries = context.allocate<Entry>(json.size());
  Entry* next = entries;
  for (const auto [key, value] : json.fields()) {
    *next++ = {context.copy_text(key), adopt_json(context, value)};
  }
  return make_map(context, {entries, next});
}

Value decode_json(const Call& call) {
  constexpr size_t kParserBytesPerByte = 32;
  call.context.spend(100 + call[0].size);
  call.context.require_memory(kParserBytesPerByte * call[0].size);
  const Result<JsonDocument> document = parse_json(call[0].text());
  return document ? adopt_json(call.context, document->root()) : call.fail("not JSON:", call[0]);
}

constexpr Overload kJsonFunctions[] = {
    method("parseJSON", {kString}, kDyn, decode_json).costing(cost_of_traversing<0>),
};

}  // namespace

Family json_family() { return kJsonFunctions; }

}  // namespace berth::cel
