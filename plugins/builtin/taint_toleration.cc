#include "base/text.h"
#include "plugins/builtin/descriptors.h"

namespace berth {
namespace {

class TaintToleration final : public Filter {
 public:
  explicit TaintToleration(std::vector<Toleration> tolerations)
      : tolerations_(std::move(tolerations)) {}

  bool applies_on_hold() const override { return true; }
  void add_inputs(std::vector<Input>& inputs) const override { inputs.push_back(taints_input()); }

  Status filter(const Handle& handle, ClusterBits& clusters) override {
    for (const auto& [type, tainted] : handle.fleet.clusters().taints()) {
      if (type.effect != TaintEffect::kPreferNoSelect)
        clusters -= repelled(handle, type, tainted, clusters);
    }
    return {};
  }

  void demote(const Handle& handle, const ClusterBits& feasible,
              ClusterBits& last_resort) const override {
    for (const auto& [type, tainted] : handle.fleet.clusters().taints()) {
      if (type.effect == TaintEffect::kPreferNoSelect)
        last_resort |= repelled(handle, type, tainted, feasible);
    }
  }

  WallTime requeue_at(const Handle& handle, const ClusterBits& feasible) const override {
    WallTime earliest = kNever;
    if (std::ranges::none_of(tolerations_,
                             [](const Toleration& t) { return t.seconds.has_value(); }))
      return earliest;
    for (const auto& [type, tainted] : handle.fleet.clusters().taints()) {
      const int64_t seconds = tolerated_seconds(tolerations_, type).value_or(INT64_MAX);
      if (seconds == INT64_MAX) continue;
      ClusterBits counting_down;
      tainted.collect(feasible, counting_down);
      counting_down.for_each([&, &taint = type](ClusterId id) {
        const WallTime end = add_seconds(added_at(handle.cluster(id), taint), seconds);
        if (end > handle.now) earliest = std::min(earliest, end);
      });
    }
    return earliest;
  }

  std::string why_not(const Handle& handle, ClusterId id) const override {
    for (const Taint& taint : handle.cluster(id).taints) {
      const TaintType& type = taint.type;
      if (type.effect == TaintEffect::kPreferNoSelect ||
          repelled(handle, type, handle.fleet.clusters().taints().at(type), {id}).empty()) {
        continue;
      }
      const std::optional<int64_t> seconds = tolerated_seconds(tolerations_, type);
      return fmt::format(
          "taint {}:{}, {}", printable(type.text()), name_of(type.effect),
          seconds ? "toleration ran out at " + format_time(add_seconds(taint.added, *seconds))
                  : "not tolerated");
    }
    return "a taint is not tolerated";
  }

  std::vector<Tally> tally(const Handle& handle, const ClusterBits& rejected) const override {
    // By key alone: a value may be particular to one cluster.
    std::map<std::string_view, size_t> counts;
    ClusterBits left = rejected;
    for (const auto& [type, tainted] : handle.fleet.clusters().taints()) {
      if (type.effect == TaintEffect::kPreferNoSelect) continue;
      const ClusterBits kept_out = repelled(handle, type, tainted, left);
      if (!kept_out.empty()) counts[type.key] += kept_out.count();
      left -= kept_out;
    }
    std::vector<Tally> tallies;
    tallies.reserve(counts.size());
    for (const auto& [key, count] : counts) {
      tallies.push_back(
          {fmt::format("{} the taint {}", count == 1 ? "has" : "have", printable(key)), count});
    }
    return tallies;
  }

 private:
  // Those of `among` on which this taint takes effect.
  ClusterBits repelled(const Handle& handle, const TaintType& type, const Posting& tainted,
                       const ClusterBits& among) const {
    ClusterBits found;
    const std::optional<int64_t> seconds = tolerated_seconds(tolerations_, type);
    if (seconds == INT64_MAX || type.key == handle.overlooked_taint) return found;
    tainted.collect(among, found);
    if (type.effect != TaintEffect::kNoSelect) found -= handle.held;
    if (seconds) {
      found.keep_if([&](ClusterId id) {
        return handle.now >= add_seconds(added_at(handle.cluster(id), type), *seconds);
      });
    }
    return found;
  }

  static WallTime added_at(const Cluster& cluster, const TaintType& type) {
    WallTime earliest = kNever;
    for (const Taint& taint : cluster.taints) {
      if (taint.type == type) earliest = std::min(earliest, taint.added);
    }
    return earliest;
  }

  std::vector<Toleration> tolerations_;
};

}  // namespace

Descriptor descriptors::taint_toleration() {
  return {.name = "TaintToleration",
          .description =
              "Removes clusters whose taints the placement does not tolerate, and makes those with "
              "PreferNoSelect a last resort.",
          .points = kFilterPoint,
          .enabled = true,
          .build = [](const Setup& setup) -> Built {
            Result<std::vector<Toleration>> tolerations =
                parse_tolerations(setup.placement.spec()["tolerations"]);
            if (!tolerations) return error_of(tolerations);
            return std::make_unique<TaintToleration>(*std::move(tolerations));
          }};
}

}  // namespace berth
