#pragma once

#include "model/kind.h"
#include "model/schema.h"

namespace berth {

// From the CRDs in manifests/crds, with Kubernetes' rules for metadata.
const Schema& schema_of(Kind kind);

}  // namespace berth
