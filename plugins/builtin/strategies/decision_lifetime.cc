#include "plugins/builtin/descriptors.h"
#include "plugins/framework/configuration.h"
#include "plugins/framework/strategy.h"

namespace berth {
namespace {

class DecisionLifetime final : public Strategy {
 public:
  explicit DecisionLifetime(Duration lifetime) : lifetime_(lifetime) {}

  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    std::vector<const Booking*> old;
    for (const Booking& decision : survey.decisions) {
      if (decision.note.since && survey.handle.now - *decision.note.since > lifetime_)
        old.push_back(&decision);
    }
    std::ranges::stable_sort(old, {},
                             [](const Booking* decision) { return *decision->note.since; });
    for (const Booking* decision : old)
      proposals.push_back(
          {decision->cluster, "the decision is older than " + format_duration(lifetime_)});
  }

 private:
  Duration lifetime_;
};

Duration max_lifetime(Json config) {
  return parse_duration(config["maxLifetime"].text()).value_or(Duration::zero());
}

}  // namespace

Descriptor descriptors::decision_lifetime() {
  return {.name = "DecisionLifetime",
          .description = "Moves decisions that have reached an age, the oldest first.",
          .points = kDeschedulePoint,
          .config_schema = "{maxLifetime: {$ref: duration}}",
          .validate = [](const Review& review) -> Result<> {
            if (max_lifetime(review.config) > Duration::zero()) return {};
            return invalid("it needs a config.maxLifetime of over 0s");
          },
          .build =
              [](const Setup& setup) {
                return std::make_unique<DecisionLifetime>(max_lifetime(setup.config));
              }};
}

}  // namespace berth
