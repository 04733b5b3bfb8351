#pragma once

#include "plugins/framework/books.h"
#include "plugins/framework/configuration.h"

// Keeps the journal's pools in step with the ledger. Each returns whether it changed the journal.
// A pool that the configuration does not have is left as it is.
namespace berth {

// An ID that has come into use is issued; one that has gone out of use starts its wait.
bool record_use(Books& books, const Configuration& configuration, const Ledger::PoolId& id,
                WallTime now);

// When the first of the released IDs may be used again.
WallTime next_reuse(const Journal::Pool& pool, const IdPool& policy);
bool free_for_reuse(Journal::Pool& pool, const IdPool& policy, WallTime now);

}  // namespace berth
