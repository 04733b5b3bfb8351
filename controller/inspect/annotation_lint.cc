#include "controller/inspect/annotation_lint.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"

namespace berth {
namespace {

// The most of a resource that any of the clusters could hold when empty. NaN if none reports it.
double largest_limit(const Fleet& fleet, const ClusterBits& clusters, std::string_view resource,
                     Json overcommit) {
  const std::span<const double> allocatable =
      fleet.clusters().allocatable(resource, Reported::kAtAll);
  double largest = NAN;
  clusters.for_each([&](ClusterId id) { largest = std::fmax(largest, allocatable[id]); });
  return std::floor(largest * units_per_one(resource) * overcommit[resource].number(1) *
                    (1 + 0x1p-51));
}

void check_id_supply(const Pipeline& pipeline, Findings& findings) {
  const Terms& terms = pipeline.terms;
  const Json ids = terms.annotations["ids"];
  if (!ids || !pipeline.count) return;
  const IdPool* pool = find_value(terms.configuration->id_pools, ids["pool"].text());
  const Json range = ids["range"];
  size_t supply = pool != nullptr
                      ? pool->range.size()
                      : IdRange::parse(range.is_string() ? range.string() : to_json(range))
                            .value_or(IdRange())
                            .size();
  std::string_view source = pool != nullptr ? "the pool has" : "the range has";
  if (pool != nullptr && terms.grant->most_ids < supply) {
    supply = terms.grant->most_ids;
    source = "the namespace's quota is";
  }
  if (supply >= *pipeline.count) return;
  findings.warning("too-few-ids",
                   fmt::format("{}ids: {} {}, and numberOfClusters is {}", kAnnotationPrefix,
                               source, count_of(supply, "ID"), *pipeline.count));
}

}  // namespace

void AnnotationLinter::check(const Placement& placement, const Plan& plan, Findings& findings) {
  const Json annotations = plan.pipeline->terms.annotations.root();
  if (!annotations || !plan.pipeline->problem.ok()) return;
  if (!plan.funnel.candidates.empty()) {
    check_requests(plan, findings);
    check_clusters_sought(plan, annotations["affinity"], findings);
  }
  check_neighbours(placement, annotations["affinity"], findings);
  if (annotations["gang"]) check_gang(placement.meta.key.ns, annotations["gang"], findings);
  check_id_supply(*plan.pipeline, findings);
}

void AnnotationLinter::check_requests(const Plan& plan, Findings& findings) const {
  const Terms& terms = plan.pipeline->terms;
  const Profile::Entry* fit = terms.profile->find("ResourceFit");
  const Result<Amounts> requests = Amounts::parse(terms.annotations["requests"]);
  if (fit == nullptr || !requests) return;
  for (const auto& [resource, wanted] : *requests) {
    const std::string needs = fmt::format("{}requests: it needs {} {}", kAnnotationPrefix,
                                          format_units(resource, wanted), resource);
    const double largest =
        largest_limit(fleet_, plan.funnel.candidates, resource, fit->config["overcommit"]);
    if (std::isnan(largest)) {
      findings.error("never-fits", needs + ", which none of its clusters reports");
    } else if (largest < static_cast<double>(wanted)) {
      findings.error(
          "never-fits",
          fmt::format("{}, and the largest of its clusters holds {}", needs,
                      format_units(resource, static_cast<Units>(std::max(largest, 0.0)))));
    }
    const Units* quota =
        terms.grant == nullptr ? nullptr : find_value(terms.grant->quota, resource);
    if (const size_t count = plan.pipeline->count.value_or(1);
        quota != nullptr && *quota / wanted < count) {
      findings.warning("over-quota",
                       fmt::format("{} on {}, and the namespace's quota is {}", needs,
                                   count_of(count, "cluster"), format_units(resource, *quota)));
    }
  }
}

void AnnotationLinter::check_gang(const std::string& ns, Json gang, Findings& findings) {
  const auto [gangs, fresh] = gangs_.try_emplace(ns);
  if (fresh) {
    for_each_in_namespace(
        fleet_.placements(), ns, [&, &all = gangs->second](const Ptr<Placement>& placement) {
          if (const Json own = books_.peer(placement->meta.key)->terms.annotations["gang"])
            all[own["name"].string()].push_back({placement->meta.key.name, own["size"].integer()});
        });
  }
  const std::string name = gang["name"].string();
  const int64_t size = gang["size"].integer();
  const std::vector<GangMember>& members = gangs->second[name];
  if (std::ssize(members) < size) {
    findings.error("short-gang",
                   fmt::format("{}gang: {} has the size {}, and only {}", kAnnotationPrefix, name,
                               size, count_of(members.size(), "member")));
  }
  const auto other =
      std::ranges::find_if(members, [&](const GangMember& member) { return member.size != size; });
  if (other == members.end()) return;
  findings.warning("uneven-gang",
                   fmt::format("{}gang: {} has the size {} here, and {} in {}", kAnnotationPrefix,
                               name, size, other->size, other->name));
}

void AnnotationLinter::check_clusters_sought(const Plan& plan, Json affinity,
                                             Findings& findings) const {
  std::vector<std::string_view> strangers;
  for (const Json name : affinity["names"].items()) {
    const std::optional<ClusterId> id = fleet_.ids().find(name.text());
    if (!id || !plan.funnel.candidates.contains(*id)) strangers.push_back(name.text());
  }
  if (!strangers.empty()) {
    findings.warning("idle-affinity",
                     fmt::format("{}affinity.names: its cluster sets lack {}", kAnnotationPrefix,
                                 shorten(fmt::to_string(fmt::join(strangers, ", ")), 200)));
  }
  size_t index = 0;
  for (const Json item : affinity["preferred"].items()) {
    ClusterBits matching = plan.funnel.candidates;
    if (const Result<ClusterSelector> selector = parse_cluster_selector(item, ""))
      fleet_.clusters().keep_matching(*selector, matching);
    if (matching.empty())
      findings.warning("idle-affinity",
                       fmt::format("{}affinity.preferred[{}] selects none of its clusters",
                                   kAnnotationPrefix, index));
    ++index;
  }
}

void AnnotationLinter::check_neighbours(const Placement& placement, Json affinity,
                                        Findings& findings) const {
  for (const std::string_view rule : {"with", "apartFrom"}) {
    if (!affinity[rule]) continue;
    const Result<Selector> selector = parse_selector(affinity[rule]["placementSelector"], "");
    if (!selector) continue;
    const Key& own = placement.meta.key;
    bool selects_another = false;
    for_each_in_namespace(fleet_.placements(), own.ns, [&](const Ptr<Placement>& other) {
      selects_another =
          selects_another || (other->meta.key != own && matches(*selector, other->labels()));
    });
    if (selects_another) continue;
    const std::string message = fmt::format(
        "{}affinity.{} selects no other placement of the namespace", kAnnotationPrefix, rule);
    // One that selects itself may go first. Any other waits for company for ever.
    rule == "with" && !matches(*selector, placement.labels())
        ? findings.error("idle-affinity", message)
        : findings.warning("idle-affinity", message);
  }
}

}  // namespace berth
