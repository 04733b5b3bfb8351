#include "low_carbon.h"

#include <gtest/gtest.h>

#include "controller/testing/test_bed.h"

using namespace berth::testing;

TEST(LowCarbon, FollowsTheCleanestCluster) {
  const std::string config = "profiles: {default: {plugins: {LowCarbon: {weight: 3}}}}";
  TestBed bed({config_map("hub/berth-config", {{"config.yaml", config}}),
               cluster("coal").label("carbon", "760"), cluster("hydro").label("carbon", "24"),
               cluster("unknown"), placement("web", "{numberOfClusters: 1}")},
              green_registry());
  EXPECT_EQ(bed.clusters("web"), Names{"hydro"});

  bed.apply({cluster("coal").label("carbon", "80"), cluster("hydro").label("carbon", "700")});
  EXPECT_EQ(bed.clusters("web"), Names{"coal"});
}
