#include "base/text.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/builtin/pattern.h"
#include "plugins/framework/memos.h"
#include "plugins/framework/terms.h"

namespace berth {
namespace {

// With both a list and a regex, a name must be in the one or match the other.
class ClusterName final : public Filter {
 public:
  ClusterName(Json affinity, std::shared_ptr<ClusterTest> matches)
      : affinity_(affinity), matches_(std::move(matches)) {}

  Status filter(const Handle& handle, ClusterBits& clusters) override {
    ClusterBits named = matches_ ? matches_->passing(handle.fleet, clusters) : ClusterBits();
    for (const Json name : affinity_["names"].items()) {
      const std::optional<ClusterId> id = handle.fleet.ids().find(name.text());
      if (id && clusters.contains(*id)) named.insert(*id);
    }
    clusters = std::move(named);
    return {};
  }

  std::string why_not(const Handle& /*handle*/, ClusterId /*id*/) const override {
    if (!matches_) return "not in affinity.names";
    return fmt::format("{}the name does not match {}",
                       affinity_["names"] ? "not in affinity.names, and " : "",
                       quote(affinity_["regex"].text()));
  }

  std::vector<Tally> tally(const Handle& /*handle*/, const ClusterBits& rejected) const override {
    const size_t count = rejected.count();
    return {{fmt::format("{} another name", count == 1 ? "has" : "have"), count}};
  }

 private:
  Json affinity_;
  std::shared_ptr<ClusterTest> matches_;
};

Built build_cluster_name(const Setup& setup) {
  const Json affinity = setup.annotations["affinity"];
  const Json regex = affinity["regex"];
  if (!regex) return affinity["names"] ? std::make_unique<ClusterName>(affinity, nullptr) : nullptr;
  Result<Pattern> pattern = compile_pattern(regex.text());
  if (!pattern) return invalid("{}affinity.regex: {}", kAnnotationPrefix, pattern.error().message);
  return std::make_unique<ClusterName>(
      affinity,
      setup.shared.get<ClusterTests>().get(regex.string(), ClusterTests::Reads::kName,
                                           [matches = *std::move(pattern)](const Cluster& cluster) {
                                             return matches(cluster.name());
                                           }));
}

}  // namespace

Descriptor descriptors::cluster_name() {
  return {.name = "ClusterName",
          .description =
              "Keeps the clusters that the placement names, in a list or by a regular expression.",
          .points = kFilterPoint,
          .annotation_schema =
              "{affinity: {type: object, properties: {names: {type: array, minItems: 1, items: "
              "{type: string, format: dns-subdomain}}, regex: {type: string, maxLength: 1000}}}}",
          .build = build_cluster_name};
}

}  // namespace berth
