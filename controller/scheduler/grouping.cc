#include "controller/scheduler/grouping.h"

#include <absl/strings/numbers.h>

#include <cmath>
#include <map>

#include "base/text.h"

namespace berth {

Result<GroupStrategy> GroupStrategy::parse(Json spec) {
  constexpr std::string_view kField = "spec.decisionStrategy.groupStrategy";
  const Json json = spec["decisionStrategy"]["groupStrategy"];
  GroupStrategy strategy;
  const Json size = json["clustersPerDecisionGroup"];
  strategy.size_ = size.integer();
  if (const std::string_view text = size.text(); !text.empty()) {
    strategy.size_is_percent_ = true;
    if (!text.ends_with('%') ||
        !absl::SimpleAtoi(to_absl(text.substr(0, text.size() - 1)), &strategy.size_)) {
      return invalid(
          "{}.clustersPerDecisionGroup: {} must be a percentage, or a number without quotes",
          kField, quote(text));
    }
  }
  for (const Json group : json["decisionGroups"].items()) {
    Result<ClusterSelector> selector =
        parse_cluster_selector(group["groupClusterSelector"], "groupClusterSelector");
    if (!selector)
      return invalid("{}.decisionGroups[{}].{}", kField, strategy.named_.size(),
                     selector.error().message);
    strategy.named_.push_back({group["groupName"].string(), *std::move(selector)});
  }
  return strategy;
}

void GroupStrategy::add_inputs(std::vector<Input>& inputs) const {
  for (const Named& group : named_) add_selector_inputs(group.selector, inputs);
}

size_t GroupStrategy::group_size(size_t total) const {
  const auto size = static_cast<double>(size_);
  const double wanted =
      size_is_percent_ ? std::ceil(size / 100 * static_cast<double>(total)) : size;
  return wanted <= 0 || wanted > static_cast<double>(total) ? total : static_cast<size_t>(wanted);
}

std::vector<Group> GroupStrategy::split(const Fleet& fleet, std::vector<Pick> picks) const {
  const size_t size = group_size(picks.size());
  if (picks.empty() || (named_.empty() && size == picks.size())) {
    std::vector<Group> one(1);
    one[0].picks = std::move(picks);
    return one;
  }
  std::vector<Group> groups;
  ClusterBits rest = ClusterBits::with_room_for(fleet.ids().limit());
  for (const Pick& pick : picks) rest.insert(pick.cluster);
  const auto add_groups = [&](const std::string& name, const ClusterBits& members) {
    if (members.empty()) return;
    size_t placed = 0;
    for (const Pick& pick : picks) {
      if (!members.contains(pick.cluster)) continue;
      if (placed++ % size == 0) groups.push_back({name});
      groups.back().picks.push_back(pick);
    }
  };
  for (const Named& group : named_) {
    ClusterBits members = rest;
    fleet.clusters().keep_matching(group.selector, members);
    add_groups(group.name, members);
    rest -= members;
  }
  add_groups("", rest);
  return groups;
}

std::vector<Pick> picks_in(const Holding::NumberedPage& page) {
  std::vector<Pick> picks;
  picks.reserve(page.clusters.size());
  for (size_t i = 0; i < page.clusters.size(); ++i) {
    const Decision& decision = (*page.page->decisions)[i];
    picks.push_back({page.clusters[i], decision.score, decision.reason});
  }
  return picks;
}

std::vector<Group> groups_as_they_stand(const Holding& holding, ClusterBits kept) {
  // Shorter names first is the order of the pages' numbers.
  std::vector<const Holding::NumberedPage*> pages;
  for (const auto& [name, page] : holding.pages()) pages.push_back(&page);
  std::ranges::stable_sort(pages, {},
                           [](const auto* page) { return page->page->meta.key.name.size(); });

  std::map<std::pair<int64_t, std::string>, std::vector<Pick>> by_index;
  for (const Holding::NumberedPage* page : pages) {
    int64_t index = 0;
    if (!absl::SimpleAtoi(to_absl(page->page->label(kGroupIndexLabel).text()), &index))
      index = INT64_MAX;
    std::vector<Pick>& picks = by_index[{index, page->page->label(kGroupNameLabel).string()}];
    for (Pick& pick : picks_in(*page)) {
      if (!kept.contains(pick.cluster)) continue;
      kept.erase(pick.cluster);
      picks.push_back(std::move(pick));
    }
  }
  std::vector<Group> groups;
  for (auto& [index_and_name, picks] : by_index) {
    if (!picks.empty()) groups.push_back({index_and_name.second, std::move(picks)});
  }
  if (groups.empty()) groups.emplace_back();
  return groups;
}

}  // namespace berth
