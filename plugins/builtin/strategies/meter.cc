#include "plugins/builtin/strategies/meter.h"

namespace berth {

Meter::Meter(const Handle& handle, const Books& books, const Capacity& capacity,
             std::string_view resource)
    : handle_(handle),
      books_(books),
      gauge_(capacity.gauge(handle.fleet, resource)),
      resource_(resource),
      wanted_(capacity.requests()[resource]) {}

Meter::Meter(const Handle& handle, const Books& books, std::span<const ScoreIndex::Cell> scores)
    : handle_(handle), books_(books), scores_(scores) {}

double Meter::now(ClusterId id) const {
  if (gauge_) return percent(id, books_.staying(handle_.cluster(id), id, resource_));
  const bool known =
      id < scores_.size() && scores_[id].present && handle_.now <= scores_[id].valid_until;
  return known ? static_cast<double>(scores_[id].value) : NAN;
}

ClusterBits Meter::clusters_in_flux() const {
  ClusterBits found = ClusterBits::with_room_for(handle_.fleet.ids().limit());
  for (const auto& [id, amounts] : books_.ledger.account(handle_.placement.meta.key).clusters)
    found.insert(id);
  for (const auto& [placement, leaving] : books_.departures) {
    for (const auto& [name, departure] : leaving) {
      if (const std::optional<ClusterId> id = handle_.fleet.ids().find(name)) found.insert(*id);
    }
  }
  return found;
}

Units Meter::booked_by_others(ClusterId id) const {
  const Key& own = handle_.placement.meta.key;
  const Cluster& cluster = handle_.cluster(id);
  const bool stays = books_.departure(own, cluster.name()) == nullptr;
  return books_.staying(cluster, id, resource_) -
         (stays ? books_.ledger.account(own).booked(id, resource_) : 0);
}

}  // namespace berth
