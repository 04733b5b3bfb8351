#include "controller/scheduler/id_pools.h"

namespace berth {

bool record_use(Books& books, const Configuration& configuration, const Ledger::PoolId& id,
                WallTime now) {
  const auto& [name, number] = id;
  if (!configuration.id_pools.contains(name)) return false;
  Journal::Pool& pool = books.journal.pools[name];
  const bool in_use = books.ledger.holders(id) > 0;
  if (!pool.issued.contains(number)) {
    if (in_use) pool.issued.insert(number);
    return in_use;
  }
  const auto batch = std::ranges::find_if(
      pool.released, [&](const auto& entry) { return entry.second.contains(id.second); });
  if (in_use == (batch == pool.released.end())) return false;
  if (in_use) {
    batch->second.erase(number);
    if (batch->second.empty()) pool.released.erase(batch);
    return true;
  }
  // Releases are stored in batches, of which a pool then has some hundreds at most.
  const auto step = std::max(std::chrono::seconds{1},
                             std::chrono::floor<std::chrono::seconds>(
                                 configuration.id_pools.find(name)->second.reuse_after / 256));
  pool.released[now + (step - now.time_since_epoch() % step) % step].insert(number);
  return true;
}

WallTime next_reuse(const Journal::Pool& pool, const IdPool& policy) {
  return pool.released.empty() ? kNever : pool.released.begin()->first + policy.reuse_after;
}

bool free_for_reuse(Journal::Pool& pool, const IdPool& policy, WallTime now) {
  bool freed = false;
  for (; next_reuse(pool, policy) <= now; freed = true) {
    pool.released.begin()->second.for_each([&](int64_t id) { pool.issued.erase(id); });
    pool.released.erase(pool.released.begin());
  }
  return freed;
}

}  // namespace berth
