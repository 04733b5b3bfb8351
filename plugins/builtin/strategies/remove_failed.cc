#include "base/text.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/framework/configuration.h"
#include "plugins/framework/memos.h"
#include "plugins/framework/strategy.h"

namespace berth {
namespace {

struct Symptom {
  std::string text;
  std::optional<WallTime> since;  // If the cluster says.
  std::string subject = {};       // Otherwise, a name for it that stays the same while it lasts.
};

std::string add_on_label(Json name) {
  return fmt::format("feature.open-cluster-management.io/addon-{}", name.text());
}

// Those that the ManagedCluster itself shows.
std::vector<Symptom> reported_symptoms(Json config, const Cluster& cluster) {
  std::vector<Symptom> symptoms;
  for (const Json bad : config["conditions"].items()) {
    const Json condition = cluster.condition(bad["type"].text());
    if (condition["status"] != bad["status"]) continue;
    symptoms.push_back(
        {fmt::format("the condition {} is {}", printable(bad["type"].text()), bad["status"].text()),
         parse_time(condition["lastTransitionTime"].text()), bad["type"].string()});
  }
  for (const Json name : config["addOns"].items()) {
    const std::optional<std::string_view> state = cluster.label(add_on_label(name));
    if (state != "unhealthy" && state != "unreachable") continue;
    symptoms.push_back({fmt::format("the add-on {} is {}", name.text(), *state), std::nullopt,
                        "addon-" + name.string()});
  }
  return symptoms;
}

class RemoveFailed final : public Strategy, public Filter {
 public:
  explicit RemoveFailed(const Setup& setup)
      : config_(setup.config),
        score_resource_(config_["score"]["resourceName"].text()),
        score_name_(config_["score"]["scoreName"].text()),
        least_score_(config_["score"]["below"].integer()),
        reports_failure_(setup.shared.get<ClusterTests>().get(
            fmt::format("RemoveFailed {}", config_.bytes()), ClusterTests::Reads::kObject,
            [config = JsonDocument(config_)](const Cluster& cluster) {
              return !reported_symptoms(config.root(), cluster).empty();
            })) {}

  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    const Handle& handle = survey.handle;
    const ClusterBits bad = failing(handle, handle.held);
    for (const Booking& decision : survey.decisions) {
      if (!bad.contains(decision.cluster)) continue;
      for (Symptom& symptom : symptoms(handle, decision.cluster)) {
        if (!symptom.since)
          symptom.since = survey.first_seen(fmt::format(
              "failed/{}/{}", handle.cluster(decision.cluster).name(), symptom.subject));
        if (handle.now < add_seconds(*symptom.since, config_["minFailureSeconds"].integer()))
          continue;
        proposals.push_back({decision.cluster, std::move(symptom.text)});
        break;
      }
    }
  }

  Scope scope() const override { return Scope::kNewPicks; }

  void add_inputs(std::vector<Input>& inputs) const override {
    if (config_["conditions"]) inputs.push_back("object/status/conditions/");
    for (const Json name : config_["addOns"].items())
      inputs.push_back(label_input(add_on_label(name)));
    if (config_["score"]) inputs.push_back(score_input(score_resource_, score_name_));
  }

  void await(const Handle& handle, Awaited& awaited) const override {
    for (const ScoreIndex::Cell& cell : scores(handle)) {
      if (is_low(handle, cell) && cell.valid_until != kNever)
        awaited.time = std::min(awaited.time, cell.valid_until + Duration{1});
    }
  }

  Status filter(const Handle& handle, ClusterBits& clusters) override {
    clusters -= failing(handle, clusters);
    return {};
  }

  std::string why_not(const Handle& handle, ClusterId id) const override {
    const std::vector<Symptom> found = symptoms(handle, id);
    return found.empty() ? "it has failed" : found.front().text;
  }

  std::vector<Tally> tally(const Handle& /*handle*/, const ClusterBits& rejected) const override {
    const size_t count = rejected.count();
    return {{fmt::format("{} failed a health check", count == 1 ? "has" : "have"), count}};
  }

 private:
  std::span<const ScoreIndex::Cell> scores(const Handle& handle) const {
    return handle.fleet.scores().column(score_resource_, score_name_);
  }

  bool is_low(const Handle& handle, const ScoreIndex::Cell& cell) const {
    return cell.value < least_score_ && cell.present && handle.now <= cell.valid_until;
  }

  ClusterBits failing(const Handle& handle, const ClusterBits& among) const {
    ClusterBits found = reports_failure_->passing(handle.fleet, among);
    if (const auto cells = scores(handle); !cells.empty()) {
      among.for_each([&](ClusterId id) {
        if (id < cells.size() && is_low(handle, cells[id])) found.insert(id);
      });
    }
    return found;
  }

  std::vector<Symptom> symptoms(const Handle& handle, ClusterId id) const {
    std::vector<Symptom> found = reported_symptoms(config_, handle.cluster(id));
    if (const auto cells = scores(handle); id < cells.size() && is_low(handle, cells[id])) {
      const std::string score = printable(fmt::format("{}/{}", score_resource_, score_name_));
      found.push_back(
          {fmt::format("the score {} is {}, below {}", score, cells[id].value, least_score_),
           std::nullopt, fmt::format("{}/{}", score, least_score_)});
    }
    return found;
  }

  Json config_;
  std::string_view score_resource_;
  std::string_view score_name_;
  int64_t least_score_;
  std::shared_ptr<ClusterTest> reports_failure_;
};

}  // namespace

Descriptor descriptors::remove_failed() {
  return {.name = "RemoveFailed",
          .description =
              "Bars clusters with a bad condition, add-on or health score, and moves decisions off "
              "those that stay so.",
          .points = kFilterPoint | kDeschedulePoint,
          .config_schema = R"(
conditions:
  type: array
  maxItems: 16
  items:
    type: object
    required: [type, status]
    properties:
      type: &name {type: string, minLength: 1, maxLength: 100}
      status: {type: string, enum: ["True", "False", Unknown]}
addOns: {type: array, maxItems: 16, items: {type: string, format: dns-subdomain, maxLength: 57}}
score:
  type: object
  required: [resourceName, scoreName, below]
  properties:
    resourceName: *name
    scoreName: *name
    below: {type: integer, minimum: -100, maximum: 100}
minFailureSeconds: {type: integer, minimum: 0, default: 300}
)",
          .validate = [](const Review& review) -> Result<> {
            if (review.config["conditions"] || review.config["addOns"] || review.config["score"])
              return {};
            return invalid("it needs config.conditions, config.addOns or config.score");
          },
          .build = [](const Setup& setup) { return std::make_unique<RemoveFailed>(setup); }};
}

}  // namespace berth
