#pragma once

#include <span>

#include "model/objects.h"
#include "model/schema.h"

// Objects from documents, and documents from objects.
namespace berth {

// An object of a namespaced kind that names no namespace takes `default_namespace`.
tl::expected<Object, FieldError> decode(Kind kind, Json document, Checking checking,
                                        std::string_view default_namespace = "default");

void encode(const Object& object, JsonBuilder& out);
JsonDocument encode(const Object& object);

// The value of a Placement's `status`, and of a PlacementDecision's.
void encode_status(const PlacementStatus& status, JsonBuilder& out);
void encode_status(std::span<const Decision> decisions, JsonBuilder& out);

// The object after a JSON merge patch.
tl::expected<Object, FieldError> patched(const Object& object, Json patch, Checking checking);

}  // namespace berth
