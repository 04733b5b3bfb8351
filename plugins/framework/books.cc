#include "plugins/framework/books.h"

namespace berth {

std::span<const Claim> Books::claims_of(const Key& placement) const {
  const std::vector<Claim>* claims = find_value(journal.claims, placement);
  return claims == nullptr ? std::span<const Claim>() : *claims;
}

const Departure* Books::departure(const Key& placement, std::string_view cluster) const {
  const auto* own = find_value(departures, placement);
  return own == nullptr ? nullptr : find_value(*own, cluster);
}

Units Books::staying(const Cluster& cluster, ClusterId id, std::string_view resource) const {
  Units units = 0;
  if (departures.size() < ledger.tenants(id).size()) {
    for (const auto& [placement, leaving] : departures) {
      if (leaving.contains(cluster.name())) units += ledger.account(placement).booked(id, resource);
    }
    return ledger.booked(resource)[id] - units;
  }
  for (const Ledger::Account* tenant : ledger.tenants(id)) {
    if (departure(tenant->placement, cluster.name()) == nullptr)
      units += tenant->booked(id, resource);
  }
  return units;
}

std::vector<ClusterId> Books::clusters_of(const Fleet& fleet, const Key& placement,
                                          Leavers leavers) const {
  std::vector<ClusterId> clusters = fleet.decisions().holding(placement).concerned();
  const Ledger::Account& account = ledger.account(placement);
  for (const Ledger::Source source : {Ledger::kClaimed, Ledger::kTried}) {
    for (const Booking& booking : account.sources[source]) clusters.push_back(booking.cluster);
  }
  std::ranges::sort(clusters);
  clusters.erase(std::ranges::unique(clusters).begin(), clusters.end());
  const auto* leaving = leavers == Leavers::kCount ? nullptr : find_value(departures, placement);
  std::erase_if(clusters, [&](ClusterId id) {
    return !fleet.clusters().get(id) ||
           (leaving != nullptr && leaving->contains(fleet.ids().name(id)));
  });
  return clusters;
}

}  // namespace berth
