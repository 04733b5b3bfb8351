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

// With one key. It creates the ConfigMap, or replaces the one that `meta` is from.
Write store_config_map(const Meta& meta, bool exists, std::string_view key, std::string_view text);

// How long to wait after so many failures in a row.
Duration backoff(WriteResult::Outcome outcome, int failures);

// Moves an object to a new version and nothing else, so that a guarded write whose reply was lost
// can no longer land. `mark` must differ from that of the last fence.
Write fence(const ObjectId& id, std::string_view mark);

}  // namespace berth
