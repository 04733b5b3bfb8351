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

}  // namespace berth::testing
