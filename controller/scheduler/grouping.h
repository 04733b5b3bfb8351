#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/fleet/fleet.h"

namespace berth {

// One decision: a cluster, and what its entry in a page says besides the name.
struct Pick {
  ClusterId cluster = 0;
  std::optional<int64_t> score;
  std::string reason;

  bool operator==(const Pick&) const = default;
};

// A decision group. Its index is its place in the list of groups.
struct Group {
  std::string name;
  std::vector<Pick> picks;

  bool operator==(const Group&) const = default;
};

// A placement's spec.decisionStrategy.
class GroupStrategy {
 public:
  static Result<GroupStrategy> parse(Json spec);

  void add_inputs(std::vector<Input>& inputs) const;
  // `picks` are in the order in which they are to be listed. There is always at least one group.
  std::vector<Group> split(const Fleet& fleet, std::vector<Pick> picks) const;

 private:
  struct Named {
    std::string name;
    ClusterSelector selector;
  };

  size_t group_size(size_t total) const;

  std::vector<Named> named_;
  int64_t size_ = 0;  // 0 or less means no limit.
  bool size_is_percent_ = false;
};

std::vector<Pick> picks_in(const Holding::NumberedPage& page);

// The groups that the pages have now, with only the clusters in `kept`, and without empty groups.
std::vector<Group> groups_as_they_stand(const Holding& holding, ClusterBits kept);

}  // namespace berth
