#include "plugins/builtin/affinity/preference.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/framework/configuration.h"
#include "plugins/framework/strategy.h"

namespace berth {
namespace {

class FailBack final : public Strategy {
 public:
  FailBack(Preference preference, Duration stable_for)
      : preference_(std::move(preference)), stable_for_(stable_for) {}

  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    const Handle& handle = survey.handle;
    std::vector<ClusterBits> held = preference_.tiers(handle.fleet, handle.held);
    while (!held.empty() && held.back().empty()) held.pop_back();
    if (held.size() < 2) return;

    const std::vector<ClusterBits> free =
        preference_.tiers(handle.fleet, survey.feasible() - handle.held);
    std::vector<ClusterBits> better(held.size());  // For each tier, the stable clusters above it.
    for (size_t tier = 1; tier < held.size(); ++tier)
      better[tier] = better[tier - 1] | stable_among(survey, free[tier - 1]);

    for (size_t tier = held.size() - 1; tier > 0 && !better[tier].empty(); --tier) {
      for (const Booking& decision : survey.decisions) {
        if (!held[tier].contains(decision.cluster)) continue;
        proposals.push_back(
            {decision.cluster,
             fmt::format("a more preferred cluster has been fit for {}",
                         format_duration(stable_for_)),
             [stable = better[tier]](ClusterBits& destinations) { destinations &= stable; }});
      }
    }
  }

  // The best tier that the other strategies have left, which is why this one comes last.
  void rule_out(const Prospect& prospect, ClusterBits& destinations) override {
    for (ClusterBits& tier : preference_.tiers(prospect.handle.fleet, destinations)) {
      if (tier.empty()) continue;
      destinations = std::move(tier);
      return;
    }
  }

 private:
  // Each watched cluster takes a mark in the journal. Going by name lets placements share them.
  static constexpr size_t kMostWatchedPerTier = 16;

  ClusterBits stable_among(const Survey& survey, const ClusterBits& tier) const {
    std::vector<ClusterId> watched = tier.ids();
    const auto last =
        watched.begin() + static_cast<ptrdiff_t>(std::min(watched.size(), kMostWatchedPerTier));
    std::ranges::partial_sort(
        watched, last, {},
        [ranks = survey.handle.fleet.ids().name_ranks()](ClusterId id) { return ranks[id]; });
    ClusterBits stable;
    for (const ClusterId id : std::span(watched.begin(), last)) {
      if (survey.handle.now - fit_since(survey, survey.handle.cluster(id)) >= stable_for_)
        stable.insert(id);
    }
    return stable;
  }

  // The generation and the condition tell of trouble that came and went between two passes.
  static WallTime fit_since(const Survey& survey, const Cluster& cluster) {
    const Json available_since = cluster.condition(kAvailableCondition)["lastTransitionTime"];
    return std::max(
        survey.first_seen(fmt::format("fit/{}/{}", cluster.name(), cluster.meta.generation)),
        parse_time(available_since.text()).value_or(kZeroTime));
  }

  Preference preference_;
  Duration stable_for_;
};

}  // namespace

Descriptor descriptors::fail_back() {
  return {.name = "FailBack",
          .description =
              "Moves decisions to a more preferred cluster, once that has been fit for a while.",
          .points = kDeschedulePoint,
          .config_schema = "{stableFor: {$ref: duration, default: 10m}}",
          .validate = [](const Review& review) { return review.needs("ClusterAffinity"); },
          .build = [](const Setup& setup) -> Built {
            Result<Preference> preference = Preference::of(setup);
            if (!preference) return error_of(preference);
            if (preference->empty()) return nullptr;
            return std::make_unique<FailBack>(*std::move(preference),
                                              *parse_duration(setup.config["stableFor"].text()));
          }};
}

}  // namespace berth
