#include "controller/inspect/lint.h"

#include <set>

#include "base/text.h"
#include "controller/inspect/annotation_lint.h"
#include "controller/inspect/sight.h"
#include "controller/scheduler/conditions.h"

namespace berth {
namespace {

// The scores that some cluster bound to a namespace has, as "resource/score".
using ScoreNames = std::set<std::string, std::less<>>;

ScoreNames scores_bound_to(const Fleet& fleet, const std::string& ns) {
  const ClusterBits bound = bound_clusters(fleet, ns);
  ScoreNames names;
  for (const std::string_view resource : fleet.scores().resources()) {
    absl::flat_hash_set<std::string_view> values;
    bound.for_each([&](ClusterId id) {
      const Ptr<Score> score = fleet.scores().get(id, resource);
      for (const Json value : (score ? score->values() : Json()).items())
        values.insert(value["name"].text());
    });
    for (const std::string_view value : values) names.insert(fmt::format("{}/{}", resource, value));
  }
  return names;
}

// Empty if the toleration can apply to some taint.
std::string why_useless(const Toleration& toleration, Json written) {
  constexpr std::string_view kOwnTaints[] = {kUnreachableTaint, kUnavailableTaint};
  if (toleration.op == Toleration::Operator::kUnknown)
    return fmt::format("the operator {} is not Equal or Exists", quote(written["operator"].text()));
  if (toleration.seconds && *toleration.seconds <= 0)
    return fmt::format("tolerationSeconds is {}", *toleration.seconds);
  for (const std::string_view own : kOwnTaints) {
    if (toleration.key != own) continue;
    if (toleration.matches({toleration.key})) return "";
    return fmt::format("OCM sets {} with no value, and with the effect NoSelect", own);
  }
  if (toleration.key.empty()) return "";
  if (toleration.key == "node.kubernetes.io/unreachable")
    return fmt::format("that taint is for nodes; clusters get {}", kUnreachableTaint);
  if (const std::string hint = did_you_mean(toleration.key, kOwnTaints); !hint.empty())
    return fmt::format("OCM sets no taint {}{}", quote(toleration.key), hint);
  return "";
}

const char* check_that_finds(const Status& problem) {
  if (problem.code != Status::Code::kMisconfigured) return "held";
  return problem.message.starts_with(kAnnotationPrefix) ? "bad-annotation" : "misconfigured";
}

// Room and neighbours come and go, so they are not counted.
bool matches_nothing(const Plan& plan) {
  const size_t hard = std::min(plan.pipeline->hard_filters().size(), plan.funnel.steps.size());
  return (hard == 0 ? plan.funnel.candidates : plan.funnel.steps[hard - 1].survivors).empty();
}

class PlacementLinter {
 public:
  PlacementLinter(const Placement& placement, Findings& findings)
      : placement_(placement), findings_(findings) {}

  void check_outcome(const Plan& plan) {
    const Reach& reach = plan.funnel.reach;
    const std::string& cause = plan.status.condition(kSatisfiedCondition)->message;
    if (plan.holds()) findings_.error(check_that_finds(plan.problem), plan.problem.text());
    if (reach.eligible.empty()) return findings_.error("no-binding", cause);

    std::vector<std::string_view> bound;
    bound.reserve(reach.bound.size());
    for (const Ptr<ClusterSet>& set : reach.bound) bound.push_back(set->meta.key.name);
    for (const std::string& name : plan.pipeline->cluster_sets) {
      if (std::ranges::count(bound, name) > 0) continue;
      findings_.warning("unbound-set",
                        fmt::format("spec.clusterSets: {} is not bound to the namespace{}",
                                    quote(name), did_you_mean(name, bound)));
    }
    if (!plan.holds() && matches_nothing(plan) && plan.pipeline->count != size_t{0})
      findings_.error("matches-nothing", cause);
  }

  void check_scores(const std::function<const ScoreNames&()>& published) {
    size_t index = 0;
    for (const Json entry : placement_.spec()["prioritizerPolicy"]["configurations"].items()) {
      const size_t at = index++;
      const Json add_on = entry["scoreCoordinate"]["addOn"];
      if (entry["scoreCoordinate"]["type"].text() != "AddOn" || !add_on ||
          entry["weight"].integer() == 0) {
        continue;
      }
      const std::string name =
          fmt::format("{}/{}", add_on["resourceName"].text(), add_on["scoreName"].text());
      if (published().contains(name)) continue;
      const std::vector<std::string_view> known(published().begin(), published().end());
      findings_.warning(
          "unknown-score",
          fmt::format("spec.prioritizerPolicy.configurations[{}]: no bound cluster has the "
                      "score {}{}",
                      at, quote(name), did_you_mean(name, known)));
    }
  }

  void check_tolerations() {
    const Json written = placement_.spec()["tolerations"];
    const Result<std::vector<Toleration>> tolerations = parse_tolerations(written);
    if (!tolerations) return;  // It is misconfigured, which has been reported.
    size_t index = 0;
    for (const Json item : written.items()) {
      if (const std::string why = why_useless((*tolerations)[index], item); !why.empty()) {
        findings_.warning("useless-toleration",
                          fmt::format("spec.tolerations[{}] never applies: {}", index, why));
      }
      ++index;
    }
  }

 private:
  const Placement& placement_;
  Findings& findings_;
};

}  // namespace

Result<api::LintResponse> lint(HubView& hub, const api::LintRequest& request,
                               const Inquiry& inquiry) {
  const Result<Inquiry> timed = inquiry.at(request.now());
  if (!timed) return error_of(timed);
  api::LintResponse response;
  // Many namespaces are bound to the same sets.
  std::map<std::vector<Ptr<ClusterSet>>, ScoreNames> scores_by_sets;
  AnnotationLinter annotations(hub.scheduler());
  for (const Ptr<Placement>& placement : hub.placements(request.namespace_())) {
    if (placement->left_alone()) continue;
    const Result<Plan> plan = hub.schedule(placement, *timed, false);
    if (!plan) return error_of(plan);
    response.set_placements(response.placements() + 1);
    Findings findings(placement->meta.key, response);
    PlacementLinter linter(*placement, findings);
    linter.check_outcome(*plan);
    annotations.check(*placement, *plan, findings);
    if (!plan->funnel.reach.bound.empty()) {
      linter.check_scores([&]() -> const ScoreNames& {
        const auto [entry, fresh] = scores_by_sets.try_emplace(plan->funnel.reach.bound);
        if (fresh) entry->second = scores_bound_to(hub.fleet(), placement->meta.key.ns);
        return entry->second;
      });
    }
    linter.check_tolerations();
  }
  return response;
}

}  // namespace berth
