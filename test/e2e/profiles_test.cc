#include "plugins/framework/note.h"
#include "test/e2e/e2e.h"

namespace berth::test {
namespace {

using berth::testing::ClusterBuilder;
using Asks = std::map<std::string, std::string>;

// Profiles and rebalancing on a real hub, with kill -9 along the way.
class Managed : public OnHub {
 protected:
  void configure_text(const std::string& text) {
    hub().apply(berth::testing::config_map(config_name(), {{"config.yaml", text}}));
  }
  void configure(std::string_view plugins, std::string_view limits = "{}",
                 std::string_view window = "1h") {
    configure_text(fmt::format(R"(
namespaces: [{{match: app, profiles: [managed], priorityClasses: [critical]}}]
priorityClasses: {{critical: {{value: 1000, preempts: true}}}}
moves: {{interval: 100ms, minAge: 0s, minClusters: 1, pauseWhenUnavailablePercent: 100, limits: {}, window: {}, cooldown: 0s}}
profiles: {{managed: {{selection: Sticky, plugins: {{ResourceFit: {{}}, {}}}}}}}
)",
                               limits, window, plugins));
  }

  static std::string config_name() { return fmt::format("{}/berth-config", kHubNamespace); }
  static ClusterBuilder sized(std::string name, int cpu) {
    return cluster(std::move(name)).allocatable("cpu", std::to_string(cpu));
  }
  static Object needing(std::string_view name, int cpu,
                        std::string_view spec = "numberOfClusters: 1", const Asks& more = {}) {
    Asks annotations{{"placement.berth/requests", fmt::format("{{cpu: {}}}", cpu)}};
    for (const auto& [key, value] : more) annotations["placement.berth/" + key] = value;
    return placement(name, spec, annotations);
  }

  // Returns once the controller has seen all that was written before, and has acted on it.
  void catch_up() {
    const std::string name = fmt::format("marker-{}", ++markers_);
    hub().apply(placement(name, "numberOfClusters: 0"));
    hub().await_condition(name, "PlacementSatisfied", "False");
  }

  size_t placed_on(const std::string& member, const Names& placements) {
    consumer().removals();
    return std::ranges::count_if(placements, [&](const std::string& name) {
      return std::ranges::count(consumer().clusters(name), member) > 0;
    });
  }

  ::testing::AssertionResult comes_to_pass(const std::function<bool()>& condition) {
    return wait_until(condition) ? ::testing::AssertionSuccess() : ::testing::AssertionFailure();
  }

  // A whole pass has run since this was called.
  void await_pass(ControllerProcess& controller) {
    const auto passes = [&] { return controller.metric("berth_move_passes_total", admin_token()); };
    ASSERT_TRUE(comes_to_pass([&] { return controller.get("/healthz").ok(); }));
    const double before = passes();
    ASSERT_TRUE(comes_to_pass([&] { return passes() >= before + 2; }));
  }

 private:
  int markers_ = 0;
};

TEST_F(Managed, NinePlacementsRacingForFourSlotsFillExactlyFour) {
  configure("");
  hub().apply({sized("a", 8), sized("b", 8)});
  ControllerProcess& controller = hub().start();
  const Names racers = numbered(9);
  for (size_t i = 0; i < racers.size(); ++i) {
    hub().apply(needing(racers[i], 4));
    if (i % 3 == 1) controller.restart();
  }
  hub().await_condition(racers.back(), "PlacementMisconfigured", "False");
  controller.restart();
  catch_up();
  EXPECT_EQ(placed_on("a", racers), 2);
  EXPECT_EQ(placed_on("b", racers), 2);
  EXPECT_THAT(consumer().removals(), IsEmpty());
}

TEST_F(Managed, ACriticalPlacementPreemptsALesserOne) {
  configure("Preemption: {}");
  hub().apply({sized("a", 8), needing("batch", 8)});
  ControllerProcess& controller = hub().start();
  ASSERT_TRUE(comes_to_hold("batch", {"a"}));
  hub().apply(needing("vital", 8, "numberOfClusters: 1", {{"priority-class", "critical"}}));
  controller.restart();
  EXPECT_TRUE(comes_to_hold("vital", {"a"}));
  controller.restart();
  catch_up();
  EXPECT_THAT(consumer().removals(), ElementsAre("app/batch -a"));
  EXPECT_THAT(consumer().clusters("batch"), IsEmpty());
}

TEST_F(Managed, AGangGetsAllOrNothing) {
  configure("Gang: {}");
  const Names members = numbered(3);
  hub().apply(sized("a", 8));
  for (const std::string& name : members)
    hub().apply(needing(name, 4, "numberOfClusters: 1", {{"gang", "{name: shop, size: 3}"}}));
  ControllerProcess& controller = hub().start();
  for (const std::string& name : members)
    hub().await_condition(name, "PlacementSatisfied", "False");
  EXPECT_EQ(placed_on("a", members), 0);
  hub().apply(sized("b", 4));
  controller.restart();
  catch_up();
  for (const std::string& name : members) hub().await_condition(name, "PlacementSatisfied", "True");
  EXPECT_EQ(placed_on("a", members), 2);
  EXPECT_EQ(placed_on("b", members), 1);
}

TEST_F(Managed, AReplacementInheritsItsShardsIdAndABrokenOrDeletedConfigurationEvictsNothing) {
  configure("IdRange: {}");
  hub().apply({sized("a", 8), sized("b", 8), sized("c", 8),
               needing("db", 1, "numberOfClusters: 2", {{"ids", "{range: 0-15}"}})});
  ControllerProcess& controller = hub().start();
  ASSERT_TRUE(comes_to_hold("db", {"a", "b"}));
  catch_up();
  configure_text("profiles: {managed: {plugins: {IdRnage: {}}}}");
  controller.await_log("config.yaml:1: profiles.managed.plugins.IdRnage");
  controller.restart();
  hub().apply(sized("a", 8).taint("down"));
  ASSERT_TRUE(comes_to_hold("db", {"b", "c"}));
  const JsonDocument page = hub().get(Kind::kPage, "db-decision-1");
  EXPECT_EQ(Note::parse(page["status"]["decisions"].item(1)["reason"].text()).id, 0);

  hub().remove(Kind::kConfigMap, config_name());
  controller.restart();
  catch_up();
  hub().await_condition("db", "PlacementHeld", "True");
  EXPECT_THAT(consumer().removals(), ElementsAre("app/db -a"));
}

TEST_F(Managed, ADrainWithABudgetOfTwoMovesExactlyTwo) {
  configure("DrainTainted: {}", "{total: 2}");
  const Names tenants = numbered(5);
  hub().apply(sized("old", 8));
  for (const std::string& name : tenants) hub().apply(needing(name, 1));
  ControllerProcess& controller = hub().start();
  ASSERT_TRUE(comes_to_pass([&] { return placed_on("old", tenants) == 5; }));
  hub().apply({sized("new", 8), sized("old", 8).taint("maintenance", TaintEffect::kNoSelectIfNew)});
  ASSERT_TRUE(
      comes_to_pass([&] { return controller.metric("berth_moves_total{", admin_token()) == 2; }));
  EXPECT_THAT(controller.log(), HasSubstr("moved to new by DrainTainted"));
  EXPECT_TRUE(comes_to_pass(
      [&] { return count_of(::testing::PrintToString(hub().events()), "DecisionMoved") == 2; }));
  controller.restart();
  await_pass(controller);
  EXPECT_EQ(placed_on("new", tenants), 2);
  EXPECT_EQ(placed_on("old", tenants), 3);
}

TEST_F(Managed, AnOverloadedClusterIsRelievedAndNothingComesBack) {
  configure("RelieveOverloaded: {config: {thresholds: {cpu: 40}, targetThresholds: {cpu: 60}}}",
            "{}", "0s");
  const Names tenants = numbered(4);
  hub().apply(sized("hot", 8));
  for (const std::string& name : tenants) hub().apply(needing(name, 2));
  ControllerProcess& controller = hub().start();
  ASSERT_TRUE(comes_to_pass([&] { return placed_on("hot", tenants) == 4; }));
  hub().apply(sized("cool", 8));
  ASSERT_TRUE(comes_to_pass([&] { return placed_on("cool", tenants) == 2; }));
  controller.restart();
  await_pass(controller);
  EXPECT_THAT(consumer().removals(), ElementsAre(HasSubstr("-hot"), HasSubstr("-hot")));
}

TEST_F(Managed, ARegionThatReturnsGetsItsShareAgain) {
  configure("RestoreSpread: {}", "{}", "0s");
  const auto in_region = [](const std::string& name) {
    return sized(name, 8).label("region", name.substr(0, 4));
  };
  for (const char* name : {"east-1", "east-2", "east-3", "east-4", "west-1", "west-2"})
    hub().apply(in_region(name));
  hub().apply(needing("web", 1,
                      "{numberOfClusters: 4, spreadPolicy: {spreadConstraints: [{topologyKey: "
                      "region, topologyKeyType: Label}]}}"));
  ControllerProcess& controller = hub().start();
  ASSERT_TRUE(comes_to_hold("web", {"east-1", "east-2", "west-1", "west-2"}));
  hub().apply({in_region("west-1").taint("down"), in_region("west-2").taint("down")});
  ASSERT_TRUE(comes_to_hold("web", {"east-1", "east-2", "east-3", "east-4"}));
  controller.restart();
  hub().apply({in_region("west-1"), in_region("west-2")});
  EXPECT_TRUE(comes_to_pass(
      [&] { return placed_on("west-1", {"web"}) + placed_on("west-2", {"web"}) == 2; }));
  EXPECT_EQ(consumer().clusters("web").size(), 4);
}

}  // namespace
}  // namespace berth::test
