#include "plugins/framework/field_schemas.h"

#include "base/yaml.h"

namespace berth {
namespace {

constexpr std::string_view kCommonShapes = R"(
labelSelector: &labels
  type: object
  properties:
    matchLabels: {type: object, additionalProperties: {type: string}}
    matchExpressions: &terms
      type: array
      items:
        type: object
        required: [key, operator]
        properties:
          key: {type: string}
          operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
          values: {type: array, items: {type: string}}
clusterSelector:
  type: object
  properties:
    labelSelector: *labels
    claimSelector: {type: object, properties: {matchExpressions: *terms}}
quantities: {type: object, keyFormat: qualified-name, additionalProperties: {format: quantity}}
percentages: {type: object, keyFormat: qualified-name, additionalProperties: {type: number, minimum: 0, maximum: 100}}
duration: {type: string, format: duration}
)";

void resolve_references(Json schema, JsonBuilder& out) {
  static const JsonDocument shapes = constant_yaml(kCommonShapes);
  if (!schema.is_object()) return out.value(schema);
  if (const Json name = schema["$ref"])
    return out.value(merge_patch(shapes[name.text()], schema).root());
  out.object([&] {
    for (const auto [key, value] : schema.fields()) resolve_references(value, out.key(key));
  });
}

}  // namespace

Schema schema_of_fields(Json fields) {
  JsonBuilder out;
  out.object([&] {
    out.field("type", std::string_view("object"));
    resolve_references(fields, out.key("properties"));
  });
  return Schema(out.view());
}

}  // namespace berth
