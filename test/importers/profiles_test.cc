#include "test/importers/converted.h"

namespace berth::test {
namespace {

TEST(Producers, TakeANameOnceInEachFormat) {
  importers::Producers producers = importers::builtin_producers();
  const Result<> twice = producers.add({"proxmox", "Range", "vmids", importers::enables({})});
  ASSERT_FALSE(twice);
  EXPECT_EQ(twice.error().message, R"(the proxmox entry "Range" is registered twice)");

  ASSERT_TRUE(
      producers.add({"kube-scheduler", "Range", "priorities", importers::weighs("StableRandom")}));
  const importers::File file{
      "p", "{kind: Policy, predicates: [], priorities: [{name: Range, weight: 7}]}"};
  EXPECT_EQ(plugins_of(must(importers::convert({&file, 1}, {}, builtin_registry(), producers))),
            in_order("{Balance: {enable: false}, StableRandom: {weight: 7}}"));
}

TEST(SchedulerPolicy, BecomesPlugins) {
  const std::pair<const char*, const char*> cases[] = {
      {"",
       "{Balance: {weight: 1}, ClusterAffinity: {weight: 1}, ClusterName: {}, LeastAllocated: "
       "{weight: 1}, PlacementAffinity: {},"
       " Predicate: {}, ResourceFit: {config: {overcommit: {cpu: 1, memory: 1}}}, Spread: {weight: "
       "2}, TaintToleration: {}}"},
      {"predicates: [], priorities: []", "{Balance: {enable: false}}"},
      {"predicates: [{name: HostName, order: 2}], priorities: [{name: SelectorSpreadPriority, "
       "weight: 2}, {name: ServiceSpreadingPriority, weight: 3}]",
       "{Balance: {weight: 5}, ClusterName: {}}"},
      // Without PodFitsResources nothing was ever full.
      {"predicates: [], priorities: [{name: MostRequestedPriority, weight: 5000}, {name: "
       "NodeAffinityPriority, weight: 1000},"
       " {name: SelectorSpreadPriority, weight: 1}]",
       "{Balance: {weight: 1}, ClusterAffinity: {weight: 20}, MostAllocated: {weight: 100},"
       " ResourceFit: {config: {overcommit: {cpu: 1000, memory: 1000}}}}"},
      {"predicates: [{name: PodFitsResources}], priorities: [{name: Pack, weight: 2, argument: "
       "{requestedToCapacityRatioArguments:"
       " {shape: [{utilization: 0, score: 0}, {utilization: 100, score: 10}], resources: [{name: "
       "example.com/gpu, weight: 3}]}}}]",
       "{Balance: {enable: false}, MostAllocated: {weight: 2, config: {resources: "
       "{example.com/gpu: 3}}},"
       " ResourceFit: {config: {overcommit: {cpu: 1, memory: 1}}}}"},
  };
  for (const auto& [fields, plugins] : cases) {
    const importers::Conversion conversion =
        converted(fmt::format("{{kind: Policy, apiVersion: v1, {}}}", fields));
    EXPECT_EQ(plugins_of(conversion), in_order(plugins)) << fields;
    EXPECT_THAT(conversion.refused, IsEmpty());
  }
}

TEST(SchedulerPolicy, RefusesByNameAndLine) {
  const importers::Conversion conversion = converted(R"(kind: Policy
predicates:
  - name: NoDiskConflict
  - {name: Racks, argument: {labelsPresence: {labels: [rack], presence: true}}}
  - name: EqualPriority
priorities:
  - {name: LeastRequestedPriority, weight: 1}
  - {name: MostRequestedPriority, weight: 1}
extenders:
  - {urlPrefix: "https://user:secret@cost.example/s", filterVerb: filter, bindVerb: bind}
)");
  EXPECT_THAT(
      conversion.refused,
      ElementsAre(
          "old.yaml:3: predicates[0]: NoDiskConflict is refused: placements have no volumes",
          StartsWith("old.yaml:4: predicates[1]: labelsPresence is refused"),
          StartsWith("old.yaml:5: predicates[2]: EqualPriority is refused: it does not serve "
                     "`predicates`"),
          AllOf(StartsWith("old.yaml:8: priorities[1]: MostRequestedPriority is refused"),
                HasSubstr("would fight")),
          AllOf(StartsWith("old.yaml:10: extenders[0]: the extender is refused: it speaks HTTP"),
                HasSubstr("with filter, bind"), ::testing::Not(HasSubstr("secret")))));
  EXPECT_THAT(plugins_of(conversion), ::testing::Not(HasSubstr("MostAllocated")));
  EXPECT_THAT(conversion.notes, Contains(HasSubstr("Predicate stays on")));
}

TEST(SchedulerPolicy, RefusesTheEntriesOfCustomAndEarlyBuilds) {
  EXPECT_THAT(
      converted("{kind: Policy, predicates: [{name: HasMoonPhase}], extender: {filterVerb: f}}")
          .refused,
      ElementsAre(R"(old.yaml:1: predicates[0]: "HasMoonPhase" is refused: it is not known)",
                  StartsWith("old.yaml:1: extender: the extender is refused")));
}

TEST(ProxmoxFile, HasAllOnThatIsNotListedAsOff) {
  const std::pair<const char*, const char*> cases[] = {
      {"",
       "{Balance: {enable: false}, ClusterName: {}, IdRange: {}, IdRegex: {}, LeastAllocated: "
       "{weight: 1},"
       " ResourceFit: {config: {overcommit: {cpu: 4, memory: 1}}}}"},
      {"{filters: {CPUOvercommit: {config: {ratio: 2}}, NodeName: null, NodeRegex: {enable: "
       "false}}, vmids: {Regex: {enable: false}},"
       " scores: {NodeResource: {enable: false}, Random: {enable: true}}}",
       "{Balance: {enable: false}, IdRange: {}, ResourceFit: {config: {overcommit: {cpu: 1000, "
       "memory: 1}}}, StableRandom: {weight: 1}}"},
  };
  for (const auto& [text, plugins] : cases)
    EXPECT_EQ(plugins_of(converted(text, {.format = "proxmox"})), in_order(plugins));
  EXPECT_THAT(converted("filters:\n  NodeName: {}").notes,
              Contains(StartsWith("old.yaml:2: filters.NodeName: it is off")));
}

constexpr std::string_view kStrategiesAsPlugins = R"(
ClusterAffinity: {}
PlacementAffinity: {}
ResourceFit: {}
DrainTainted: {config: {excludedTaints: [spot], includePreferNoSelect: true, namespaces: {exclude: [infra]}}}
FailBack: {}
EnforceAntiAffinity: {config: {labelSelector: {matchLabels: {tier: web}}}}
RemoveFailed: {config: {conditions: [{type: ManagedClusterConditionAvailable, status: "False"}], minFailureSeconds: 90}}
RemoveFlapping: {config: {threshold: 6}}
DecisionLifetime: {config: {maxLifetime: 2h}}
RelieveOverloaded: {config: {thresholds: {cpu: 20}, targetThresholds: {cpu: 70}}}
SeparateSiblings: {}
RestoreSpread: {config: {includeSoft: true}}
)";

TEST(DeschedulerPolicy, GivesTheSameStrategiesInBothVersions) {
  const importers::Conversion first = converted(R"(
apiVersion: descheduler/v1alpha1
kind: DeschedulerPolicy
maxNoOfPodsToEvictPerNode: 3
strategies:
  RemovePodsViolatingNodeTaints:
    enabled: true
    params: {excludedTaints: [spot], includePreferNoSchedule: true, namespaces: {exclude: [infra]}}
  RemovePodsViolatingNodeAffinity: {enabled: true, params: {nodeFit: true}}
  RemovePodsViolatingInterPodAntiAffinity: {enabled: true, params: {labelSelector: {matchLabels: {tier: web}}}}
  RemoveFailedPods: {enabled: true, params: {failedPods: {minPodLifetimeSeconds: 90}}}
  RemovePodsHavingTooManyRestarts: {enabled: true, params: {podsHavingTooManyRestarts: {podRestartThreshold: 3}}}
  PodLifeTime: {enabled: true, params: {podLifeTime: {maxPodLifeTimeSeconds: 7200}}}
  LowNodeUtilization:
    enabled: true
    params: {nodeResourceUtilizationThresholds: {thresholds: {cpu: 20}, targetThresholds: {cpu: 70}}}
  HighNodeUtilization: {enabled: false}
  RemoveDuplicates: {enabled: true}
  RemovePodsViolatingTopologySpreadConstraint: {enabled: true, params: {includeSoftConstraints: true}}
)");
  const importers::Conversion second = converted(R"(
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
maxNoOfPodsToEvictTotal: 0
profiles:
  - pluginConfig:
      - {name: DefaultEvictor, args: {minReplicas: 3, minPodAge: 5m, nodeFit: true}}
      - name: RemovePodsViolatingNodeTaints
        args: {excludedTaints: [spot], includePreferNoSchedule: true, namespaces: {exclude: [infra]}}
      - {name: RemovePodsViolatingInterPodAntiAffinity, args: {labelSelector: {matchLabels: {tier: web}}}}
      - {name: RemoveFailedPods, args: {minPodLifetimeSeconds: 90}}
      - {name: RemovePodsHavingTooManyRestarts, args: {podRestartThreshold: 3}}
      - {name: PodLifeTime, args: {maxPodLifeTimeSeconds: 7200}}
    plugins:
      filter: {enabled: [DefaultEvictor]}
      evict: {enabled: [DefaultEvictor]}
      deschedule:
        enabled: [RemovePodsViolatingNodeTaints, RemovePodsViolatingNodeAffinity, RemoveFailedPods, PodLifeTime,
                  RemovePodsViolatingInterPodAntiAffinity, RemovePodsHavingTooManyRestarts]
  - pluginConfig:
      - {name: LowNodeUtilization, args: {thresholds: {cpu: 20}, targetThresholds: {cpu: 70}}}
      - {name: RemovePodsViolatingTopologySpreadConstraint, args: {constraints: [ScheduleAnyway]}}
    plugins:
      balance: {enabled: [LowNodeUtilization, RemoveDuplicates, RemovePodsViolatingTopologySpreadConstraint]}
)");
  for (const importers::Conversion* conversion : {&first, &second}) {
    EXPECT_EQ(plugins_of(*conversion), in_order(kStrategiesAsPlugins));
    EXPECT_THAT(conversion->refused, IsEmpty());
  }
  EXPECT_EQ(in_order(first.configuration["moves"]), in_order("{limits: {perCluster: 3}}"));
  EXPECT_EQ(in_order(second.configuration["moves"]),
            in_order("{limits: {total: 0}, minClusters: 3, minAge: 5m}"));
}

TEST(DeschedulerPolicy, RefusesWhatWouldMoveMoreThanWasMeant) {
  const importers::Conversion conversion = converted(R"(apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
nodeSelector: pool=spot
profiles:
  - pluginConfig:
      - {name: PodLifeTime, args: {maxPodLifeTimeSeconds: 60, states: [Pending]}}
      - {name: LowNodeUtilization, args: {useDeviationThresholds: true, thresholds: {cpu: 5}, targetThresholds: {cpu: 5}}}
      - {name: HighNodeUtilization, args: {thresholds: {cpu: 15}}}
    plugins:
      deschedule: {enabled: [PodLifeTime, RemoveDuplicates]}
      balance: {enabled: [LowNodeUtilization, HighNodeUtilization, HighNodeUtilization]}
)");
  EXPECT_THAT(
      conversion.refused,
      ElementsAre(
          StartsWith("old.yaml:3: nodeSelector: nodeSelector is refused"),
          StartsWith("old.yaml:10: profiles[0].plugins.deschedule: PodLifeTime is refused: its "
                     "states spare running pods"),
          HasSubstr("RemoveDuplicates is refused: it does not serve `deschedule`; it belongs under "
                    "`balance`"),
          HasSubstr("LowNodeUtilization is refused: RelieveOverloaded has nothing like "
                    "useDeviationThresholds"),
          HasSubstr("HighNodeUtilization is refused: a profile has Consolidate only once")));
  EXPECT_EQ(plugins_of(conversion), in_order("{Balance: {enable: false}, Consolidate: {config: "
                                             "{thresholds: {cpu: 15}}}, ResourceFit: {}}"));
  EXPECT_TRUE(conversion.configuration["moves"]["dryRun"].boolean());
}

TEST(Convert, NamesTheFileLineAndFieldOfAFault) {
  const std::pair<const char*, const char*> cases[] = {
      {"kind: Policy\npredicates:\n  - name: PodFitsResource",
       R"(old.yaml:3: predicates[0]: "PodFitsResource" is not known; did you mean "PodFitsResources"?)"},
      {"kind: Policy\npriorities:\n  - name: EqualPriority\n    weight: 0",
       "old.yaml:4: priorities[0].weight: 0 is below the minimum of 1"},
      {"filters:\n  NodeName:\n    enabled: true",
       R"(old.yaml:3: filters.NodeName.enabled: unknown field; did you mean "enable"?)"},
      {"vmids:\n  Ranje: {enable: false}",
       R"(old.yaml:2: vmids.Ranje: "Ranje" is not known; did you mean "Range"?)"},
      {"kind: DeschedulerPolicy\napiVersion: descheduler/v1alpha2\nstrategies: {}",
       "old.yaml:3: strategies: descheduler/v1alpha2 has no such field"},
      {"kind: ConfigMap\ndata:\n  policy.cfg: |\n    kind: Policy\n    predicates: 7",
       R"(old.yaml:3: data["policy.cfg"]:2: predicates: expected a list)"},
      {"kind: PlacementRule\nmetadata: {name: r}\nspec:\n  clusterReplicas: -1",
       "old.yaml:4: spec.clusterReplicas: -1 is below"},
      {"kind: PlacementRule\nmetadata: {name: R_}", "old.yaml:2: metadata.name: "},
      {"kind: Policy\n---\nkind: PlacementRule\nmetadata: {name: r}",
       "PlacementRules become manifests"},
      {"{kind: Policy, apiVersion: policy.open-cluster-management.io/v1}",
       "there is nothing to convert"},
      {"kind: [", "old.yaml:"},
      {"{kind: ConfigMap, data: {p: 'kind: ['}}", R"(old.yaml:1: data["p"]:)"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_THAT(conversion_error(text), StartsWith(message));
  EXPECT_THAT(conversion_error("", {.format = "proxmx"}), HasSubstr(R"(did you mean "proxmox"?)"));
}

}  // namespace
}  // namespace berth::test
