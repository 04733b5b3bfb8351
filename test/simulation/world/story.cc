#include "test/simulation/world/story.h"

namespace berth::simulation {

std::unique_ptr<Story> choose_story(Dice& dice) {
  const size_t roll = dice.below(100);
  if (roll < 40) return default_profile_story(dice);
  if (roll < 70) return capacity_story(dice);
  return roll < 78 ? gang_story(dice) : rebalancing_story(dice);
}

std::vector<Ptr<Page>> pages_of(const ObjectStore& hub, const Key& placement) {
  std::vector<Ptr<Page>> pages;
  for (const Object& object : hub.all(Kind::kPage)) {
    const auto& page = std::get<Ptr<Page>>(object);
    if (page->meta.key.ns == placement.ns && page->label(kPlacementLabel).text() == placement.name)
      pages.push_back(page);
  }
  return pages;
}

std::multiset<std::string> listed_for(const ObjectStore& hub, const Key& placement) {
  std::multiset<std::string> names;
  for (const Ptr<Page>& page : pages_of(hub, placement)) {
    if (!page->decisions) continue;
    for (const Decision& decision : *page->decisions) names.insert(decision.cluster);
  }
  return names;
}

std::string check_layout(const ObjectStore& hub, const Key& placement) {
  const PlacementStatus& status =
      std::get<Ptr<Placement>>(*hub.find({Kind::kPlacement, placement}))->status;
  const std::multiset<std::string> listed = listed_for(hub, placement);
  if (std::ranges::adjacent_find(listed) != listed.end()) return "a cluster is listed twice";
  if (status.selected != std::ssize(listed))
    return "the status counts other clusters than the pages list";

  size_t number = 0;
  int64_t index = 0;
  for (const GroupStatus& group : status.groups) {
    if (group.index != index++) return "the group indexes have a gap";
    size_t clusters = 0;
    for (const std::string& name : group.pages) {
      const Object* object = hub.find({Kind::kPage, {placement.ns, name}});
      if (object == nullptr || name != page_name(placement.name, ++number))
        return name + " is missing or misnamed";
      const Page& page = *std::get<Ptr<Page>>(*object);
      if (!page.decisions || page.label(kGroupIndexLabel).text() != std::to_string(group.index) ||
          page.label(kGroupNameLabel).text() != group.name ||
          page.controller()["name"].text() != placement.name) {
        return name + " has no status, or the wrong metadata";
      }
      clusters += page.decisions->size();
    }
    if (std::cmp_not_equal(clusters, group.cluster_count)) return "a group's count is wrong";
    if (group.pages.size() != std::max<size_t>(1, (clusters + kPageCapacity - 1) / kPageCapacity))
      return "a group has a page to spare";
  }
  return number == pages_of(hub, placement).size() && number > 0
             ? ""
             : "there is a page that the status does not name";
}

}  // namespace berth::simulation
