#include "model/manifest/manifest.h"
#include "test/rebalancing/rebalancing.h"

namespace berth::testing {
namespace {

// The configuration names no namespace, so that it can be applied to the controller's.
TestBed recipe(std::string_view name) {
  const std::string folder =
      fmt::format("{}/manifests/examples/rebalancing/{}", BERTH_SOURCE_DIR, name);
  Result<Manifests> manifests = load_manifests({&folder, 1}, "hub");
  if (!manifests) throw std::invalid_argument(manifests.error().message);
  return TestBed(manifests->objects);
}

void patch_cluster(TestBed& bed, const std::string& name, std::string_view patch) {
  bed.apply(edited(*bed.fleet().find({Kind::kCluster, {"", name}}), patch));
}

size_t decisions_on(const TestBed& bed, const std::string& name) {
  return bed.fleet().decisions().loads()[*bed.fleet().ids().find(name)];
}

TEST(Recipes, AMaintenanceDrainMovesTwoDecisionsEveryTenMinutes) {
  TestBed bed = recipe("maintenance-drain");
  EXPECT_THAT(moves_in(bed, 15), IsEmpty());
  ASSERT_EQ(decisions_on(bed, "berlin"), 4);
  patch_cluster(bed, "berlin", "spec: {taints: [{key: maintenance, effect: NoSelectIfNew}]}");
  EXPECT_THAT(moves_in(bed, 10), SizeIs(2));
  EXPECT_THAT(moves_in(bed, 10), SizeIs(1));
  EXPECT_EQ(decisions_on(bed, "berlin"), 1);
  EXPECT_THAT(bed.clusters("monitoring"), Contains("berlin"));

  patch_cluster(bed, "berlin", "spec: {taints: null}");
  EXPECT_THAT(moves_in(bed, 60), IsEmpty());
}

TEST(Recipes, AStandbyTakesOverAtOnceAndHandsBackAfterAQuarterOfAnHour) {
  TestBed bed = recipe("failback");
  EXPECT_THAT(bed.clusters("orders"), ElementsAre("berlin"));
  patch_cluster(
      bed, "berlin",
      fmt::format("spec: {{taints: [{{key: {}, effect: NoSelect}}]}}", kUnreachableTaint));
  EXPECT_THAT(bed.clusters("orders"), ElementsAre("dublin"));
  EXPECT_THAT(moves_in(bed, 20), IsEmpty());

  patch_cluster(bed, "berlin", "spec: {taints: null}");
  EXPECT_THAT(moves_in(bed, 15), IsEmpty());
  EXPECT_THAT(moves_in(bed, 60), ElementsAre("orders dublin>berlin"));
}

TEST(Recipes, AHotClusterIsRelievedOnceThereIsACoolOne) {
  TestBed bed = recipe("hot-clusters");
  EXPECT_THAT(moves_in(bed, 15), IsEmpty());
  EXPECT_EQ(decisions_on(bed, "berlin"), 4);
  patch_cluster(bed, "oslo", "spec: {taints: null}");
  EXPECT_THAT(moves_in(bed, 60), SizeIs(2));
  EXPECT_EQ(decisions_on(bed, "berlin"), 3);
  EXPECT_EQ(decisions_on(bed, "dublin"), 3);
}

}  // namespace
}  // namespace berth::testing
