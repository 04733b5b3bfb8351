#include "plugins/builtin/capacity/capacity.h"
#include "plugins/builtin/descriptors.h"

namespace berth {
namespace {

class Allocated final : public Prioritizer {
 public:
  Allocated(Capacity capacity, const Setup& setup, int32_t sign)
      : capacity_(std::move(capacity)),
        ledger_(setup.books.ledger),
        weights_(setup.config["resources"]),
        sign_(sign) {}

  Role role() const override { return Role::kSteers; }

  Status pre_score(const Handle& /*handle*/) override {
    return capacity_.requests().empty() && ledger_.accounts().empty() ? Status::skip() : Status();
  }

  // How full each cluster would be with this placement on it. One that does not report a resource
  // counts as empty of it for MostAllocated, and as full for LeastAllocated.
  Status score(const Handle& handle, std::span<const ClusterId> clusters,
               std::span<int32_t> scores) override {
    constexpr double kFull = 1e6;
    const Ledger::Account& own = ledger_.account(handle.placement.meta.key);
    ClusterBits booked_on;
    for (const auto& [id, amounts] : own.clusters) booked_on.insert(id);
    for (const auto [resource, weight] : weights_.fields()) {
      const Gauge gauge = capacity_.gauge(handle.fleet, resource);
      const Units wanted = capacity_.requests()[resource];
      const double scale = sign_ * kFull * weight.number() / kMaxScore;
      const double unknown = sign_ < 0 ? 1 : 0;
      for (size_t i = 0; i < clusters.size(); ++i) {
        const ClusterId id = clusters[i];
        const Units others =
            gauge.booked[id] - (booked_on.contains(id) ? own.booked(id, resource) : 0);
        const double share =
            static_cast<double>(static_cast<int64_t>(others + wanted)) / gauge.limit(id);
        scores[i] += static_cast<int32_t>(scale * (share >= 0 ? std::min(share, 1.0) : unknown));
      }
    }
    return {};
  }

  // A fleet that is 2% to 3% full still has an emptiest cluster.
  void normalize(std::span<int32_t> scores) const override {
    if (scores.empty()) return;
    const auto [least, most] = std::ranges::minmax(scores);
    if (least == most) return (void)std::ranges::fill(scores, 0);
    const double step = 2.0 * kMaxScore / (most - least);
    for (int32_t& score : scores)
      score = static_cast<int32_t>((score - least) * step + 1e-9) - kMaxScore;
  }

 private:
  Capacity capacity_;
  const Ledger& ledger_;
  Json weights_;
  int32_t sign_;
};

Descriptor allocated_descriptor(std::string_view name, std::string_view description, int32_t sign) {
  return {.name = name,
          .description = description,
          .points = kScoringPoints,
          .weight = 1,
          .config_schema =
              "{resources: {type: object, default: {cpu: 1, memory: 1}, keyFormat: qualified-name, "
              "additionalProperties: {type: integer, minimum: 1, maximum: 100}}}",
          .validate = [sign](const Review& review) -> Result<> {
            if (review.config["resources"].size() > Amounts::kMostResources)
              return invalid("resources: it names over {}", Amounts::kMostResources);
            if (Result<> needed = review.needs(kResourceFitPlugin); !needed || sign < 0)
              return needed;
            return review.would_fight("LeastAllocated",
                                      "one fills clusters up, and the other evens them out");
          },
          .build = [sign](const Setup& setup) -> Built {
            Result<Capacity> capacity = Capacity::of(setup);
            if (!capacity) return error_of(capacity);
            return std::make_unique<Allocated>(*std::move(capacity), setup, sign);
          }};
}

}  // namespace

Descriptor descriptors::least_allocated() {
  return allocated_descriptor(
      "LeastAllocated", "Steers new picks to the clusters with the smallest share booked.", -1);
}

Descriptor descriptors::most_allocated() {
  return allocated_descriptor("MostAllocated",
                              "Steers new picks to the fullest clusters that have room.", 1);
}

}  // namespace berth
