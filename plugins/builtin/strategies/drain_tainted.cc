#include "base/text.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/framework/configuration.h"
#include "plugins/framework/strategy.h"

namespace berth {
namespace {

class DrainTainted final : public Strategy {
 public:
  DrainTainted(Json config, std::vector<Toleration> tolerations)
      : includes_(static_cast<bool>(config["includedTaints"])),
        listed_(config[includes_ ? "includedTaints" : "excludedTaints"]),
        drains_prefer_no_select_(config["includePreferNoSelect"].boolean()),
        tolerations_(std::move(tolerations)) {}

  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    for (const Booking& decision : survey.decisions) {
      if (const TaintType* taint = draining_taint(survey.handle, decision.cluster)) {
        proposals.push_back(
            {decision.cluster, fmt::format("taint {}:{}, not tolerated", printable(taint->text()),
                                           name_of(taint->effect))});
      }
    }
  }

  // NoSelectIfNew has already kept its clusters out.
  void rule_out(const Prospect& prospect, ClusterBits& destinations) override {
    if (!drains_prefer_no_select_) return;
    ClusterBits tainted;
    for (const auto& [type, clusters] : prospect.handle.fleet.clusters().taints()) {
      if (type.effect == TaintEffect::kPreferNoSelect) clusters.collect(destinations, tainted);
    }
    tainted.keep_if([&](ClusterId id) { return draining_taint(prospect.handle, id) != nullptr; });
    destinations -= tainted;
  }

 private:
  bool drains(const TaintType& type) const {
    if (type.effect == TaintEffect::kNoSelect) return false;
    if (type.effect == TaintEffect::kPreferNoSelect && !drains_prefer_no_select_) return false;
    const auto names_it = [&](Json entry) {
      return entry.text() == type.key || entry.text() == type.text();
    };
    return std::ranges::any_of(listed_.items(), names_it) == includes_;
  }

  const TaintType* draining_taint(const Handle& handle, ClusterId id) const {
    for (const Taint& taint : handle.cluster(id).taints) {
      if (!drains(taint.type)) continue;
      const std::optional<int64_t> seconds = tolerated_seconds(tolerations_, taint.type);
      if (!seconds || (*seconds != INT64_MAX && handle.now >= add_seconds(taint.added, *seconds)))
        return &taint.type;
    }
    return nullptr;
  }

  bool includes_;
  Json listed_;
  bool drains_prefer_no_select_;
  std::vector<Toleration> tolerations_;
};

}  // namespace

Descriptor descriptors::drain_tainted() {
  return {.name = "DrainTainted",
          .description =
              "Moves decisions off clusters with a NoSelectIfNew taint that the placement does not "
              "tolerate.",
          .points = kDeschedulePoint,
          .config_schema = R"(
includedTaints: &taints {type: array, maxItems: 64, items: {type: string, pattern: '^[^=:]+(=.+)?$'}}
excludedTaints: *taints
includePreferNoSelect: {type: boolean, default: false}
)",
          .validate = [](const Review& review) -> Result<> {
            if (review.config["includedTaints"] && review.config["excludedTaints"])
              return invalid("give includedTaints or excludedTaints, and not both");
            return review.needs("TaintToleration");
          },
          .build = [](const Setup& setup) -> Built {
            Result<std::vector<Toleration>> tolerations =
                parse_tolerations(setup.placement.spec()["tolerations"]);
            if (!tolerations) return error_of(tolerations);
            return std::make_unique<DrainTainted>(setup.config, *std::move(tolerations));
          }};
}

}  // namespace berth
