#include "plugins/builtin/affinity/preference.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/builtin/strategies/meter.h"
#include "plugins/framework/strategy.h"

namespace berth {
namespace {

class Consolidate final : public Strategy {
 public:
  Consolidate(Capacity capacity, Preference preference, const Setup& setup)
      : capacity_(std::move(capacity)),
        preference_(std::move(preference)),
        books_(setup.books),
        thresholds_(setup.config["thresholds"]) {}

  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    const Handle& handle = survey.handle;
    for (const Booking& decision : survey.decisions) {
      const std::optional<double> percent = underuse(handle, decision.cluster);
      if (!percent) continue;
      const Fullness from = fullness(handle, decision.cluster, *percent);
      const auto keep_fuller = [this, &handle, from](ClusterBits& destinations) {
        for (const Load& load : loads(handle, destinations)) {
          if (!(fullness(handle, load.id, load.without) > from)) destinations.erase(load.id);
        }
      };
      proposals.push_back(
          {.from = decision.cluster,
           .reason = fmt::format("the cluster is only {:.3g}% full",
                                 *percent / static_cast<double>(thresholds_.size())),
           .narrow = keep_fuller,
           .empties_cluster = true});
    }
  }

  // Tier by tier, or a preferred cluster that has come back empty could never be returned to.
  void rule_out(const Prospect& prospect, ClusterBits& destinations) override {
    const Handle& handle = prospect.handle;
    for (const ClusterBits& tier : preference_.tiers(handle.fleet, destinations)) {
      const std::vector<Load> all = loads(handle, tier);
      Fullness fullest{-1, 0};
      for (const Load& load : all)
        fullest = std::max(fullest, fullness(handle, load.id, load.without));
      for (const Load& load : all) {
        if (load.underused_with && fullness(handle, load.id, load.with) < fullest)
          destinations.erase(load.id);
      }
    }
  }

 private:
  // Sums of the percentages, without this placement and with it.
  struct Load {
    ClusterId id;
    double without = 0;
    double with = 0;
    bool underused_with = true;
  };
  // Of two equals the first by name is the fuller, so that they merge and never swap.
  using Fullness = std::pair<double, int64_t>;

  static Fullness fullness(const Handle& handle, ClusterId id, double percent) {
    return {percent, -int64_t{handle.fleet.ids().name_ranks()[id]}};
  }

  // The sum of its percentages, if each is under its threshold.
  std::optional<double> underuse(const Handle& handle, ClusterId id) const {
    double sum = 0;
    for (const auto [resource, threshold] : thresholds_.fields()) {
      const double percent = Meter(handle, books_, capacity_, resource).now(id);
      if (!(percent < threshold.number())) return std::nullopt;
      sum += percent;
    }
    return sum;
  }

  std::vector<Load> loads(const Handle& handle, const ClusterBits& clusters) const {
    std::vector<Load> all(clusters.count());
    for (const auto [resource, threshold] : thresholds_.fields()) {
      Load* load = all.data();
      Meter(handle, books_, capacity_, resource)
          .read(clusters, [&, limit = threshold.number()](ClusterId id, Meter::Reading used) {
            *load = {id, load->without + used.without, load->with + used.with,
                     load->underused_with && used.with < limit};
            ++load;
          });
    }
    return all;
  }

  Capacity capacity_;
  Preference preference_;
  const Books& books_;
  Json thresholds_;
};

Result<> validate_consolidate(const Review& review) {
  if (!review.config["thresholds"]) return invalid("it needs config.thresholds");
  Result<> sound = review.needs(kResourceFitPlugin);
  for (const std::string_view other :
       {"Balance", "LeastAllocated", "RelieveOverloaded", "SeparateSiblings"}) {
    if (sound)
      sound = review.would_fight(other,
                                 "one empties clusters, and the other spreads decisions over them");
  }
  return sound;
}

Built build_consolidate(const Setup& setup) {
  Result<Capacity> capacity = Capacity::of(setup);
  if (!capacity) return error_of(capacity);
  const Profile::Entry* fail_back = setup.terms.profile->find("FailBack");
  Result<Preference> preference = fail_back != nullptr && fail_back->serves(setup.placement)
                                      ? Preference::of(setup)
                                      : Preference();
  if (!preference) return error_of(preference);
  return std::make_unique<Consolidate>(*std::move(capacity), *std::move(preference), setup);
}

}  // namespace

Descriptor descriptors::consolidate() {
  return {.name = "Consolidate",
          .description =
              "Empties clusters that are under every threshold, if all that they hold fits on "
              "fuller ones.",
          .points = kBalancePoint,
          .config_schema = "{thresholds: {$ref: percentages}}",
          .validate = validate_consolidate,
          .build = build_consolidate};
}

}  // namespace berth
