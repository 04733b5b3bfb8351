#pragma once

#include <functional>
#include <map>
#include <string>

#include "plugins/framework/registry.h"

// Plugins that do as a test says. Each is on by default, and its name must outlive the registry.
namespace berth::testing {

Descriptor match_filter(std::string_view name, std::function<bool(const Cluster&)> fits);
Descriptor true_filter(std::string_view name = "True");
Descriptor false_filter(std::string_view name = "False");
// Returns whatever `status` holds at the time, and removes no cluster.
Descriptor failing_filter(std::string_view name, std::shared_ptr<const Status> status);

// Clusters that are not named score 0.
Descriptor fixed_prioritizer(std::string_view name, std::map<std::string, int32_t> scores,
                             int weight = 1);
// Picks the worst in rank.
Descriptor contrary_picker(std::string_view name = "Contrary");

// The rest are heard in full only under a configured profile.

// By "namespace/name". Placements that are not named have priority 0.
Descriptor fixed_queue_sort(std::string_view name, std::map<std::string, int32_t> priorities);
// Proposes to move every decision off the cluster.
Descriptor evacuating_strategy(std::string_view name, std::string cluster);

// What scripted fakes say, and what they have been asked. Several may share one.
struct Script {
  // By "Name.method", such as "Gate.permit". A method that is not here succeeds.
  std::map<std::string, Status> answers;
  std::vector<std::string> calls;  // "Gate.permit app/web", in order.
};

// Serves any of PreFilter, Filter, PostFilter, PreScore, Score, Normalize, Reserve, Permit and
// PreBind. It changes nothing, and answers as the script says at the time.
Descriptor scripted(std::string_view name, unsigned points, std::shared_ptr<Script> script);

}  // namespace berth::testing
