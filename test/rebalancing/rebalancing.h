#pragma once

#include "test/scheduler/specs.h"

namespace berth::testing {

using Strings = std::map<std::string, std::string>;
using Objects = std::vector<Object>;
using ::testing::Contains;
using ::testing::SizeIs;

// A configuration in which every namespace has one Sticky profile with these plugins. Apart from
// what `moves` says, nothing holds a move back.
std::string rebalancing_yaml(std::string_view plugins, std::string_view moves = "");
Object rebalancing(std::string_view plugins, std::string_view moves = "");

// A placement that has just these clusters. The annotations are named without their prefix.
Objects placed(std::string_view name, const Names& clusters, const Strings& annotations = {},
               std::string_view spec = "", const Strings& labels = {});
Objects operator+(Objects a, const Objects& b);

ClusterBuilder draining(std::string name);
ClusterBuilder with_cpus(std::string name, int count = 10);
Strings asking_cpus(int count);

// Lets so many minutes pass, one at a time, and returns the moves as "web a>b". The test fails if
// a placement ends a minute with another number of clusters.
Names moves_in(TestBed& bed, int minutes);

}  // namespace berth::testing
