#pragma once

#include <string>
#include <vector>

#include "controller/scheduler/grouping.h"

namespace berth {

struct PagePlan {
  std::string name;
  int64_t group_index = 0;
  std::string group_name;
  std::vector<Pick> picks;

  bool operator==(const PagePlan&) const = default;
};

// Hands out a placement's page names in order, passing over those that others have taken.
class PageNames {
 public:
  PageNames(const Fleet& fleet, const Key& placement) : fleet_(fleet), placement_(placement) {}

  std::string next();
  const std::vector<std::string>& passed_over() const { return passed_over_; }

 private:
  const Fleet& fleet_;
  const Key& placement_;
  size_t number_ = 0;
  std::vector<std::string> passed_over_;
};

enum class Packing {
  kStable,   // A cluster stays in its page where its group allows, so a change touches few pages.
  kInOrder,  // Pages fill up in the group's order, as OCM's do.
};

// Each group gets as few pages as can hold it, and an empty one gets one.
std::vector<PagePlan> lay_out(std::vector<Group> groups, const Holding& holding, PageNames& names,
                              Packing packing);

struct Succession {
  ClusterId from = 0;
  ClusterId to = 0;
};

// A first step towards `target`: the pages as they stand, with each successor in its predecessor's
// place, so that no write shows both or neither. Other removals are made; other additions wait.
std::vector<PagePlan> swap_in_place(const Holding& holding, std::span<const PagePlan> target,
                                    std::span<const Succession> successions);

std::vector<GroupStatus> group_statuses(const std::vector<PagePlan>& pages);

// Whether the page, as it stands, lists exactly these.
bool lists(const Holding::NumberedPage& page, std::span<const Pick> picks);
std::vector<Decision> decisions_of(const Fleet& fleet, std::span<const Pick> picks);

// What a page's metadata lacks, as a merge patch: OCM's labels and the owner reference. Missing
// if it lacks nothing. `current` is null for a page that does not exist yet.
JsonDocument metadata_patch(const Placement& placement, const PagePlan& plan, const Page* current);

// The page as it will be once it is written.
Ptr<Page> planned_page(const Fleet& fleet, const Placement& placement, const PagePlan& plan);

}  // namespace berth
