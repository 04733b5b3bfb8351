#include "plugins/framework/configuration.h"
#include "test/rebalancing/rebalancing.h"

namespace berth::testing {
namespace {

std::string refusal_of(std::string_view yaml) {
  const Result<Configuration> parsed =
      Configuration::parse(yaml, "config.yaml", builtin_registry());
  return parsed ? "" : parsed.error().message;
}

TEST(StrategyConfiguration, RefusesWhatCannotWorkAndSaysWhy) {
  const std::string consolidate =
      "ResourceFit: {}, Consolidate: {config: {thresholds: {cpu: 20}}}, ";
  const std::string packing = consolidate + "Balance: {enable: false}, ";
  const std::string relieve =
      "RelieveOverloaded: {config: {thresholds: {cpu: 20}, targetThresholds: {cpu: 70}}}, ";
  const std::pair<std::string, const char*> cases[] = {
      {"DrainTainted: {config: {includedTaints: [a], excludedTaints: [b]}}",
       "includedTaints or excludedTaints, and not both"},
      {"DrainTainted: {config: {includedTaints: ['a:NoSelectIfNew']}}", "config.includedTaints[0]"},
      {"DrainTainted: {points: [Balance]}", "DrainTainted does not serve \"Balance\""},
      {"DrainTainted: {config: {namespaces: {include: [a], exclude: [b]}}}",
       "include or exclude, and not both"},
      {"FailBack: {}", "needs the plugin ClusterAffinity"},
      {"ClusterAffinity: {}, FailBack: {config: {stableFor: soon}}", "must be a duration"},
      {"EnforceAntiAffinity: {}", "needs the plugin PlacementAffinity"},
      {"RemoveFailed: {}", "needs config.conditions, config.addOns or config.score"},
      {"RemoveFailed: {config: {conditions: [{type: Ready}]}}", "status: is required"},
      {"RemoveFlapping: {config: {threshold: 21}}", "above the maximum of 20"},
      {"RemoveFlapping: {config: {window: 25h}}", "at most 24h"},
      {"DecisionLifetime: {}", "needs a config.maxLifetime"},
      {relieve, "needs the plugin ResourceFit"},
      {relieve + "ResourceFit: {}, MostAllocated: {}", "would fight MostAllocated"},
      {"RelieveOverloaded: {config: {thresholds: {cpu: 20}}}",
       "needs config.thresholds and config.targetThresholds"},
      {"RelieveOverloaded: {config: {thresholds: {cpu: 20}, targetThresholds: {memory: 70}}}",
       "the same keys"},
      {"RelieveOverloaded: {config: {thresholds: {cpu: 71}, targetThresholds: {cpu: 70}}}",
       "thresholds.cpu must not be above"},
      {"Consolidate: {}", "needs config.thresholds"},
      {"Consolidate: {config: {thresholds: {cpu: 101}}}", "above the maximum of 100"},
      {"Consolidate: {config: {thresholds: {cpu: 20}}}", "needs the plugin ResourceFit"},
      {consolidate, "would fight Balance, whose weight is positive"},
      {packing + "LeastAllocated: {}", "would fight LeastAllocated"},
      {packing + relieve, "would fight RelieveOverloaded"},
      {packing + "SeparateSiblings: {}", "would fight SeparateSiblings"},
      {"RestoreSpread: {}, Spread: {enable: false}", "needs the plugin Spread"},
  };
  for (const auto& [plugins, problem] : cases) {
    SCOPED_TRACE(plugins);
    EXPECT_THAT(refusal_of(rebalancing_yaml(plugins)),
                AllOf(::testing::StartsWith("config.yaml:4: "), HasSubstr(problem)));
  }
  EXPECT_EQ(refusal_of(rebalancing_yaml(packing + "MostAllocated: {}, RestoreSpread: {}")), "");
}

TEST(StrategyConfiguration, AStrategyNeedsAStickyProfile) {
  EXPECT_THAT(refusal_of("profiles: {loose: {plugins: {DrainTainted: {}}}}"),
              HasSubstr("needs `selection: Sticky`"));
}

TEST(StrategyConfiguration, StrategiesFightAcrossProfiles) {
  EXPECT_THAT(refusal_of(R"(
profiles:
  pack: {selection: Sticky, plugins: {Balance: {enable: false}, ResourceFit: {}, Consolidate: {config: {thresholds: {cpu: 20}}}}}
  part: {selection: Sticky, plugins: {SeparateSiblings: {}}}
)"),
              HasSubstr("would fight SeparateSiblings in the profile part"));
}

}  // namespace
}  // namespace berth::testing
