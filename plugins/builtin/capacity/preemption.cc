#include "plugins/builtin/capacity/capacity.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/framework/admission.h"

namespace berth {
namespace {

// An amount of each requested resource, in the requests' order.
using Shares = absl::InlinedVector<double, 2>;

struct Prey {
  const Key* placement;
  int32_t priority;
  Shares frees;
};

bool covers(std::span<const Prey* const> victims, const Shares& lacking,
            const Prey* but = nullptr) {
  for (size_t r = 0; r < lacking.size(); ++r) {
    double freed = 0;
    for (const Prey* victim : victims) freed += victim == but ? 0 : victim->frees[r];
    if (freed < lacking[r]) return false;
  }
  return true;
}

// Takes whoever covers most of what still lacks, and then spares those that were not needed after
// all. That is the fewest for one resource, and close to it for several. Empty if all are too few.
std::vector<const Prey*> fewest_victims(std::span<const Prey> prey, const Shares& lacking) {
  std::vector<const Prey*> victims;
  Shares left = lacking;
  while (!covers(victims, lacking)) {
    const Prey* best = nullptr;
    double best_gain = 0;
    for (const Prey& one : prey) {
      double gain = 0;
      for (size_t r = 0; r < left.size(); ++r)
        gain += left[r] > 0 ? std::min(one.frees[r], left[r]) / lacking[r] : 0;
      if (gain <= best_gain || std::ranges::find(victims, &one) != victims.end()) continue;
      best = &one;
      best_gain = gain;
    }
    if (best == nullptr) return {};
    victims.push_back(best);
    for (size_t r = 0; r < left.size(); ++r) left[r] -= best->frees[r];
  }
  for (size_t i = victims.size(); i-- > 0;) {
    if (covers(victims, lacking, victims[i]))
      victims.erase(victims.begin() + static_cast<ptrdiff_t>(i));
  }
  return victims;
}

class Preemption final : public PostFilter {
 public:
  Preemption(Capacity capacity, const Setup& setup)
      : capacity_(std::move(capacity)),
        books_(setup.books),
        priority_(setup.terms.priority.value),
        most_victims_(setup.config["maxVictimsPerCluster"].integer()) {}

  void await(const Handle& /*handle*/, Awaited& awaited) const override {
    awaited.topics.push_back(topics::placements());
  }

  Status nominate(const Handle& handle, const ClusterBits& full, const Spared& spared,
                  std::vector<Nomination>& nominations) override {
    const std::vector<ClusterId> clusters = full.ids();
    std::vector<Shares> lacking(clusters.size());
    for (const auto& [resource, wanted] : capacity_.requests()) {
      const Gauge gauge = capacity_.gauge(handle.fleet, resource);
      for (size_t i = 0; i < clusters.size(); ++i) {
        const double limit = std::floor(gauge.limit(clusters[i]) * (1 + 0x1p-51));
        lacking[i].push_back(std::isnan(limit)
                                 ? HUGE_VAL
                                 : static_cast<double>(gauge.booked[clusters[i]] + wanted) - limit);
      }
    }
    priorities_.clear();
    for (size_t i = 0; i < clusters.size(); ++i) {
      if (std::optional<Nomination> found = make_room(handle, clusters[i], lacking[i], spared))
        nominations.push_back(*std::move(found));
    }
    return {};
  }

 private:
  std::optional<Nomination> make_room(const Handle& handle, ClusterId id, Shares lacking,
                                      const Spared& spared) {
    std::vector<Prey> prey;
    for (const Ledger::Account* tenant : books_.ledger.tenants(id)) {
      const Key& key = tenant->placement;
      const bool leaving = key == handle.placement.meta.key ||
                           (!books_.departures.empty() &&
                            books_.departure(key, handle.cluster(id).name()) != nullptr);
      const int32_t priority = priority_of(*tenant);
      if (!leaving && (priority >= priority_ || (!spared.empty() && spared.contains({id, key}))))
        continue;
      Shares frees;
      for (const auto& [resource, wanted] : capacity_.requests())
        frees.push_back(static_cast<double>(tenant->booked(id, resource)));
      for (size_t r = 0; leaving && r < lacking.size(); ++r) lacking[r] -= frees[r];
      if (!leaving) prey.push_back({&key, priority, std::move(frees)});
    }
    // Of those that would do equally well, the least important goes.
    std::ranges::sort(prey, {},
                      [](const Prey& one) { return std::tie(one.priority, *one.placement); });
    const std::vector<const Prey*> victims = fewest_victims(prey, lacking);
    if (victims.size() > most_victims_ || !covers(victims, lacking)) return std::nullopt;

    Nomination nomination{id};
    int64_t highest = INT32_MIN;
    for (const Prey* victim : victims) {
      nomination.victims.push_back(*victim->placement);
      highest = std::max<int64_t>(highest, victim->priority);
    }
    nomination.harm = (std::ssize(victims) << 32) + (highest - INT32_MIN);
    return nomination;
  }

  // A placement that holds would not give way, so nothing outranks it.
  int32_t priority_of(const Ledger::Account& tenant) {
    const auto [entry, fresh] = priorities_.try_emplace(&tenant, INT32_MAX);
    if (!fresh) return entry->second;
    const std::optional<Peer> peer = books_.peer(tenant.placement);
    if (peer && !peer->holds && peer->terms.profile->configured)
      entry->second = peer->terms.priority.value;
    return entry->second;
  }

  Capacity capacity_;
  const Books& books_;
  int32_t priority_;
  size_t most_victims_;
  absl::flat_hash_map<const Ledger::Account*, int32_t> priorities_;  // For one call.
};

}  // namespace

Descriptor descriptors::preemption() {
  return {.name = "Preemption",
          .description =
              "When too few clusters have room, makes it by removing the fewest decisions of lower "
              "priority.",
          .points = kPostFilterPoint,
          .config_schema =
              "{maxVictimsPerCluster: {type: integer, minimum: 1, maximum: 100, default: 20}}",
          .annotation_schema = "{priority-class: {type: string}}",
          .validate = [](const Review& review) { return review.needs(kResourceFitPlugin); },
          .build = [](const Setup& setup) -> Built {
            Result<Capacity> capacity = Capacity::of(setup);
            if (!capacity) return error_of(capacity);
            if (!setup.terms.priority.preempts || capacity->requests().empty()) return nullptr;
            return std::make_unique<Preemption>(*std::move(capacity), setup);
          }};
}

}  // namespace berth
