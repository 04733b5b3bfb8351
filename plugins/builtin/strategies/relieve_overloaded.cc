#include "plugins/builtin/descriptors.h"
#include "plugins/builtin/strategies/meter.h"
#include "plugins/framework/strategy.h"

namespace berth {
namespace {

// When each profile last found no cluster under its thresholds. In a fleet that is hot all over,
// that spares every other placement the same search, until the clock or an object changes.
struct HotAllOver final : SharedState {
  absl::flat_hash_map<const Profile*, WallTime> at;

  void observe(const Change& /*change*/) override { at.clear(); }
};

class RelieveOverloaded final : public Strategy {
 public:
  RelieveOverloaded(Capacity capacity, const Setup& setup)
      : capacity_(std::move(capacity)),
        books_(setup.books),
        profile_(setup.terms.profile),
        hot_all_over_(setup.shared.get<HotAllOver>()),
        thresholds_(setup.config["thresholds"]),
        targets_(setup.config["targetThresholds"]),
        score_(setup.config["score"]["resourceName"].text()) {}

  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    const Handle& handle = survey.handle;
    ClusterBits proposed;
    for (const auto [resource, target] : targets_.fields()) {
      const Meter used = meter(handle, resource);
      for (const auto& [id, note] : survey.decisions) {
        if (proposed.contains(id) || (score_.empty() && note.booked[resource] == 0)) continue;
        const double percent = used.now(id);
        if (!(percent > target.number())) continue;
        proposed.insert(id);
        proposals.push_back(
            {id, fmt::format("{} is at {:.4g}%, over {}%", resource, percent, target.number()),
             [this, &handle](ClusterBits& destinations) { destinations &= underused(handle); }});
      }
    }
  }

  void rule_out(const Prospect& prospect, ClusterBits& destinations) override {
    for (const auto [resource, target] : targets_.fields()) {
      if (score_.empty() && capacity_.requests()[resource] == 0) continue;
      meter(prospect.handle, resource)
          .read(destinations, [&, most = target.number()](ClusterId id, Meter::Reading used) {
            if (used.with > most) destinations.erase(id);
          });
    }
  }

 private:
  Meter meter(const Handle& handle, std::string_view resource) const {
    return score_.empty() ? Meter(handle, books_, capacity_, resource)
                          : Meter(handle, books_, handle.fleet.scores().column(score_, resource));
  }

  ClusterBits underused(const Handle& handle) const {
    const WallTime* none_at = find_value(hot_all_over_.at, profile_);
    ClusterBits clusters;
    if (none_at != nullptr && *none_at == handle.now) return clusters;
    clusters = handle.fleet.clusters().live();
    for (const auto [resource, threshold] : thresholds_.fields()) {
      meter(handle, resource)
          .read(clusters, [&, limit = threshold.number()](ClusterId id, Meter::Reading used) {
            if (!(used.without < limit)) clusters.erase(id);
          });
    }
    if (clusters.empty()) hot_all_over_.at[profile_] = handle.now;
    return clusters;
  }

  Capacity capacity_;
  const Books& books_;
  const Profile* profile_;
  HotAllOver& hot_all_over_;
  Json thresholds_;
  Json targets_;
  std::string_view score_;  // Empty to go by the ledger.
};

Result<> validate_relieve_overloaded(const Review& review) {
  const Json thresholds = review.config["thresholds"];
  const Json targets = review.config["targetThresholds"];
  if (!thresholds || !targets)
    return invalid("it needs config.thresholds and config.targetThresholds");
  if (!std::ranges::equal(thresholds.fields(), targets.fields(), {}, &Json::Field::key,
                          &Json::Field::key))
    return invalid("config.thresholds and config.targetThresholds must have the same keys");
  for (const auto [resource, threshold] : thresholds.fields()) {
    if (threshold.number() > targets[resource].number())
      return invalid("config.thresholds.{0} must not be above config.targetThresholds.{0}",
                     resource);
  }
  if (Result<> needed = review.needs(kResourceFitPlugin); !needed && !review.config["score"])
    return needed;
  return review.would_fight("MostAllocated",
                            "one fills clusters up, and the other relieves full ones");
}

}  // namespace

Descriptor descriptors::relieve_overloaded() {
  return {.name = "RelieveOverloaded",
          .description =
              "Moves decisions from clusters that are over a target to clusters that are under "
              "every threshold.",
          .points = kBalancePoint,
          .config_schema = R"(
thresholds: {$ref: percentages}
targetThresholds: {$ref: percentages}
score: {type: object, required: [resourceName], properties: {resourceName: {type: string, format: dns-subdomain}}}
)",
          .validate = validate_relieve_overloaded,
          .build = [](const Setup& setup) -> Built {
            Result<Capacity> capacity = Capacity::of(setup);
            if (!capacity) return error_of(capacity);
            if (capacity->requests().empty() && !setup.config["score"]) return nullptr;
            return std::make_unique<RelieveOverloaded>(*std::move(capacity), setup);
          }};
}

}  // namespace berth
