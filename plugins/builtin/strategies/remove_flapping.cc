#include "plugins/builtin/descriptors.h"
#include "plugins/framework/books.h"
#include "plugins/framework/configuration.h"
#include "plugins/framework/strategy.h"

namespace berth {
namespace {

class RemoveFlapping final : public Strategy, public Filter {
 public:
  explicit RemoveFlapping(const Setup& setup)
      : journal_(setup.books.journal),
        threshold_(setup.config["threshold"].integer()),
        window_(*parse_duration(setup.config["window"].text())) {}

  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    for (const Booking& decision : survey.decisions) {
      const auto* flips =
          find_value(journal_.flips, survey.handle.fleet.ids().name(decision.cluster));
      if (flips != nullptr && survey.handle.now < calm_at(*flips))
        proposals.push_back({decision.cluster, why_not(survey.handle, decision.cluster)});
    }
  }

  Scope scope() const override { return Scope::kNewPicks; }

  // A flip can only bar a cluster, so time is all that there is to wait for.
  void await(const Handle& handle, Awaited& awaited) const override {
    for (const auto& [name, flips] : journal_.flips) {
      if (const WallTime end = calm_at(flips); end > handle.now)
        awaited.time = std::min(awaited.time, end);
    }
  }

  Status filter(const Handle& handle, ClusterBits& clusters) override {
    for (const auto& [name, flips] : journal_.flips) {
      if (handle.now >= calm_at(flips)) continue;
      if (const std::optional<ClusterId> id = handle.fleet.ids().find(name)) clusters.erase(*id);
    }
    return {};
  }

  std::string why_not(const Handle& /*handle*/, ClusterId /*id*/) const override {
    return fmt::format("its availability changed at least {} times in {}", threshold_,
                       format_duration(window_));
  }

  std::vector<Tally> tally(const Handle& /*handle*/, const ClusterBits& rejected) const override {
    const size_t count = rejected.count();
    return {{fmt::format("{} flapping", count == 1 ? "is" : "are"), count}};
  }

 private:
  // When fewer than the threshold of these are left in the window.
  WallTime calm_at(std::span<const WallTime> flips) const {
    return flips.size() < threshold_ ? kZeroTime : flips[flips.size() - threshold_] + window_;
  }

  const Journal& journal_;
  size_t threshold_;
  Duration window_;
};

}  // namespace

Descriptor descriptors::remove_flapping() {
  return {.name = "RemoveFlapping",
          .description =
              "Bars clusters whose availability keeps changing, and moves decisions off them.",
          .points = kFilterPoint | kDeschedulePoint,
          // The journal remembers no more flips than this, and for no longer.
          .config_schema =
              "{threshold: {type: integer, minimum: 2, maximum: 20, default: 4}, "
              "window: {$ref: duration, default: 1h}}",
          .validate = [](const Review& review) -> Result<> {
            const Duration window = *parse_duration(review.config["window"].text());
            if (window > Duration::zero() && window <= std::chrono::hours{24}) return {};
            return invalid("config.window must be over 0s and at most 24h");
          },
          .build = [](const Setup& setup) { return std::make_unique<RemoveFlapping>(setup); }};
}

}  // namespace berth
