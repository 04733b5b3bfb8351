#pragma once

#include "plugins/framework/books.h"
#include "plugins/framework/plugin.h"

namespace berth {

// The victim's side of preemption: a filter that takes away the clusters that stored claims name.
class Preempted final : public Filter {
 public:
  static constexpr std::string_view kName = "Preempted";

  explicit Preempted(const Books& books) : books_(books) {}

  // Room that is freed may be all that ends the claim.
  void await(const Handle& handle, Awaited& awaited) const override {
    if (const auto* departures = find_value(books_.departures, handle.placement.meta.key)) {
      for (const auto& [cluster, departure] : *departures)
        awaited.topics.push_back(topics::decisions(departure.claimant));
    }
  }

  Status filter(const Handle& handle, ClusterBits& clusters) override {
    const auto* departures = find_value(books_.departures, handle.placement.meta.key);
    if (departures == nullptr) return {};
    for (const auto& [cluster, departure] : *departures) {
      const std::optional<ClusterId> id = handle.fleet.ids().find(cluster);
      if (id && departure.preempted && books_.is_stored(departure.revision)) clusters.erase(*id);
    }
    return {};
  }

  std::string why_not(const Handle& handle, ClusterId id) const override {
    const Key& own = handle.placement.meta.key;
    const Key& claimant = books_.departure(own, handle.cluster(id).name())->claimant;
    return "preempted by " +
           (claimant.ns == own.ns ? claimant.name : "a placement of higher priority");
  }

  std::vector<Tally> tally(const Handle& /*handle*/, const ClusterBits& rejected) const override {
    return {{"lost to a placement of higher priority", rejected.count()}};
  }

 private:
  const Books& books_;
};

}  // namespace berth
