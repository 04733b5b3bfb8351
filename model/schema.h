#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/json.h"

namespace berth {

// What is wrong with a value, and where.
struct FieldError {
  std::string field;  // "spec.predicates[0].requiredClusterSelector"; empty for the whole value.
  std::string problem;
  Json at;  // The offending part of the input, from which a line can be found.

  std::string text() const { return field.empty() ? problem : field + ": " + problem; }
};

enum class Checking {
  kStrict,   // People's files: refuse what the API server would refuse, and unknown fields.
  kTrusted,  // What an API server sent: it has been checked, perhaps by a newer schema.
};

// The part of OpenAPI that CRDs use, with a few additions: the formats "quantity", "duration",
// "dns-label", "dns-subdomain", "qualified-name" and "label-value"; `keyFormat` for a map's keys;
// and, on a property, `nullIfAbsent` and `dropped`.
class Schema {
 public:
  explicit Schema(Json openapi);
  Schema(Schema&&) noexcept;
  ~Schema();

  // Writes `value` in normal form, in which equal meanings are equal bytes: with defaults, with
  // keys in order, with times in UTC, and without nulls or optional fields that are empty.
  tl::expected<void, FieldError> conform(Json value, Checking checking, JsonBuilder& out) const;
  // The same for a small input, with strict checks.
  tl::expected<JsonDocument, FieldError> conform(Json value) const;

 private:
  struct Node;
  class Walk;

  JsonDocument openapi_;
  std::unique_ptr<const Node> root_;
};

}  // namespace berth
