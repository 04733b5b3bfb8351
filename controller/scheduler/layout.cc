#include "controller/scheduler/layout.h"

#include <absl/strings/numbers.h>

#include <span>

namespace berth {
namespace {

void pack_stably(std::vector<Pick>& picks, const Holding& holding, std::span<PagePlan> pages) {
  constexpr uint32_t kNowhere = UINT32_MAX;
  ClusterId highest = 0;
  for (const Pick& pick : picks) highest = std::max(highest, pick.cluster);
  std::vector<uint32_t> page_of(highest + 1, kNowhere);
  for (auto page = static_cast<uint32_t>(pages.size()); page-- > 0;) {
    const Holding::NumberedPage* current = find_value(holding.pages(), pages[page].name);
    if (current == nullptr) continue;
    for (const ClusterId id : current->clusters) {
      if (id <= highest) page_of[id] = page;
    }
  }

  std::vector<size_t> room(pages.size(), kPageCapacity);
  for (const Pick& pick : picks) {
    uint32_t& page = page_of[pick.cluster];
    if (page != kNowhere && room[page] > 0) {
      --room[page];
    } else {
      page = kNowhere;
    }
  }
  uint32_t first_with_room = 0;
  for (Pick& pick : picks) {
    uint32_t page = page_of[pick.cluster];
    if (page == kNowhere) {
      while (room[first_with_room] == 0) ++first_with_room;
      page = first_with_room;
      --room[page];
    }
    pages[page].picks.push_back(std::move(pick));
  }
}

bool is_owned_by(const Page& page, const Placement& placement) {
  const Json owner = page.controller();
  return owner && owner["name"].text() == placement.meta.key.name &&
         (placement.meta.uid.empty() || owner["uid"].text() == placement.meta.uid);
}

void write_owners(const Placement& placement, const Page* current, JsonBuilder& out) {
  out.list([&] {
    out.object([&] {
      out.field("apiVersion", info(Kind::kPlacement).api_version);
      out.field("blockOwnerDeletion", true);
      out.field("controller", true);
      out.field("kind", info(Kind::kPlacement).name);
      out.field("name", placement.meta.key.name);
      if (!placement.meta.uid.empty()) out.field("uid", placement.meta.uid);
    });
    for (const Json other :
         (current != nullptr ? current->metadata["ownerReferences"] : Json()).items()) {
      if (!other["controller"].boolean() && other["uid"].text() != placement.meta.uid)
        out.value(other);
    }
  });
}

}  // namespace

std::string PageNames::next() {
  const Holding& own = fleet_.decisions().holding(placement_);
  while (true) {
    std::string name = page_name(placement_.name, ++number_);
    if (own.pages().contains(name) || !fleet_.decisions().page({placement_.ns, name})) return name;
    passed_over_.push_back(std::move(name));
  }
}

std::vector<PagePlan> lay_out(std::vector<Group> groups, const Holding& holding, PageNames& names,
                              Packing packing) {
  std::vector<PagePlan> pages;
  for (size_t index = 0; index < groups.size(); ++index) {
    std::vector<Pick>& picks = groups[index].picks;
    const size_t count = std::max<size_t>(1, (picks.size() + kPageCapacity - 1) / kPageCapacity);
    for (size_t i = 0; i < count; ++i)
      pages.push_back({names.next(), static_cast<int64_t>(index), groups[index].name});
    const std::span<PagePlan> own = std::span(pages).last(count);
    if (count == 1) {
      own[0].picks = std::move(picks);
      continue;
    }
    for (PagePlan& page : own) page.picks.reserve(kPageCapacity);
    if (packing == Packing::kStable && !holding.pages().empty()) {
      pack_stably(picks, holding, own);
    } else {
      for (size_t i = 0; i < picks.size(); ++i)
        own[i / kPageCapacity].picks.push_back(std::move(picks[i]));
    }
  }
  return pages;
}

std::vector<PagePlan> swap_in_place(const Holding& holding, std::span<const PagePlan> target,
                                    std::span<const Succession> successions) {
  absl::flat_hash_map<ClusterId, const Pick*> selected;
  for (const PagePlan& page : target) {
    for (const Pick& pick : page.picks) selected.emplace(pick.cluster, &pick);
  }
  absl::flat_hash_map<ClusterId, ClusterId> successors;
  for (const auto [from, to] : successions) successors.emplace(from, to);

  std::vector<PagePlan> pages;
  for (const auto& [name, current] : holding.pages()) {
    PagePlan& page =
        pages.emplace_back(PagePlan{name, 0, current.page->label(kGroupNameLabel).string()});
    if (!absl::SimpleAtoi(to_absl(current.page->label(kGroupIndexLabel).text()), &page.group_index))
      page.group_index = 0;
    for (Pick& pick : picks_in(current)) {
      // One that is in two pages first leaves one of them, and is replaced in the next step.
      const auto successor = successors.extract(pick.cluster);
      if (successor && holding.listings(pick.cluster) == 1) {
        page.picks.push_back(*selected.at(successor.mapped()));
      } else if (successor || selected.contains(pick.cluster)) {
        page.picks.push_back(std::move(pick));
      }
    }
  }
  return pages;
}

std::vector<GroupStatus> group_statuses(const std::vector<PagePlan>& pages) {
  std::vector<GroupStatus> groups;
  for (const PagePlan& page : pages) {
    if (groups.empty() || groups.back().index != page.group_index)
      groups.push_back({page.group_index, page.group_name});
    groups.back().pages.push_back(page.name);
    groups.back().cluster_count += std::ssize(page.picks);
  }
  return groups;
}

bool lists(const Holding::NumberedPage& page, std::span<const Pick> picks) {
  return page.page->decisions && std::ranges::equal(page.clusters, picks, {}, {}, &Pick::cluster) &&
         std::ranges::equal(*page.page->decisions, picks,
                            [](const Decision& decision, const Pick& pick) {
                              return decision.score == pick.score && decision.reason == pick.reason;
                            });
}

std::vector<Decision> decisions_of(const Fleet& fleet, std::span<const Pick> picks) {
  std::vector<Decision> decisions;
  decisions.reserve(picks.size());
  for (const Pick& pick : picks)
    decisions.push_back({fleet.ids().name(pick.cluster), pick.reason, pick.score});
  return decisions;
}

JsonDocument metadata_patch(const Placement& placement, const PagePlan& plan, const Page* current) {
  const std::string index = std::to_string(plan.group_index);
  const std::pair<std::string_view, std::string_view> labels[] = {
      {kGroupIndexLabel, index},
      {kGroupNameLabel, plan.group_name},
      {kPlacementLabel, placement.meta.key.name}};
  const bool owned = current != nullptr && is_owned_by(*current, placement);
  if (owned && std::ranges::all_of(labels, [&](const auto& label) {
        const Json value = current->label(label.first);
        return value && value.text() == label.second;
      })) {
    return {};
  }
  JsonBuilder out;
  out.object([&] {
    out.key("labels").object([&] {
      for (const auto& [key, value] : labels) out.field(key, value);
    });
    out.field("name", plan.name);
    out.field("namespace", placement.meta.key.ns);
    if (!owned) write_owners(placement, current, out.key("ownerReferences"));
  });
  return out.document();
}

Ptr<Page> planned_page(const Fleet& fleet, const Placement& placement, const PagePlan& plan) {
  const Key key{placement.meta.key.ns, plan.name};
  const Ptr<Page> current = fleet.decisions().page(key);
  JsonDocument metadata = metadata_patch(placement, plan, current.get());
  if (current)
    metadata = metadata.root() ? merge_patch(current->metadata.root(), metadata.root())
                               : current->metadata;
  return std::make_shared<const Page>(Page{current ? current->meta : Meta{key}, std::move(metadata),
                                           decisions_of(fleet, plan.picks)});
}

}  // namespace berth
