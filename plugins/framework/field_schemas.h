#pragma once

#include "model/schema.h"

namespace berth {

// The schema of an object with these fields. Within them, {$ref: NAME} stands for a common shape:
// labelSelector, clusterSelector (a labelSelector and a claimSelector), quantities, percentages or
// duration. What stands beside the $ref is laid over it.
Schema schema_of_fields(Json fields);

}  // namespace berth
