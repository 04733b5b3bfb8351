#include "plugins/builtin/affinity/preference.h"

#include "plugins/framework/terms.h"

namespace berth {

Result<Preference> Preference::of(const Setup& setup) {
  Preference preference;
  for (const Json item : setup.annotations["affinity"]["preferred"].items()) {
    Result<ClusterSelector> selector = parse_cluster_selector(
        item,
        fmt::format("{}affinity.preferred[{}]", kAnnotationPrefix, preference.selectors_.size()));
    if (!selector) return error_of(selector);
    preference.selectors_.push_back(*std::move(selector));
  }
  return preference;
}

void Preference::add_inputs(std::vector<Input>& inputs) const {
  for (const ClusterSelector& selector : selectors_) add_selector_inputs(selector, inputs);
}

std::vector<ClusterBits> Preference::tiers(const Fleet& fleet, ClusterBits among) const {
  std::vector<ClusterBits> tiers;
  for (const ClusterSelector& selector : selectors_) {
    fleet.clusters().keep_matching(selector, tiers.emplace_back(among));
    among -= tiers.back();
  }
  tiers.push_back(std::move(among));
  return tiers;
}

}  // namespace berth
