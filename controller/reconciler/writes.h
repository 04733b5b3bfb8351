#pragma once

#include "controller/reconciler/protocol.h"

// The requests that the reconciler makes. Each that changes an object is guarded by the version
// that it was planned on.
namespace berth {

Write create_page(const Key& key, Json metadata);
Write patch_metadata(const Page& page, Json metadata);
Write set_decisions(const Page& page, std::span<const Decision> decisions);
Write delete_page(const Page& page);
Write set_status(const Placement& placement, const PlacementStatus& status);

// Moves an object to a new version and nothing else, so that a guarded write whose reply was lost
// can no longer land. `mark` must differ from that of the last fence.
Write fence(const ObjectId& id, std::string_view mark);

}  // namespace berth
