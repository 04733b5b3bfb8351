#include "controller/testing/test_bed.h"
#include "model/manifest/manifest.h"
#include "test/client/berthctl.h"
#include "test/e2e/e2e.h"
#include "test/importers/converted.h"

namespace berth::test {
namespace {

using berth::testing::TestBed;

std::string rule_with(std::string_view spec, const Names& decided = {}) {
  std::string decisions;
  for (const std::string& name : decided)
    decisions += fmt::format("{{clusterName: {0}, clusterNamespace: {0}}},", name);
  return fmt::format(
      "{{apiVersion: apps.open-cluster-management.io/v1, kind: PlacementRule, metadata: {{name: "
      "web, namespace: app}},"
      " spec: {}, status: {{decisions: [{}]}}}}",
      spec, decisions);
}

Names clusters_after(const std::string& rule, std::vector<Object> objects) {
  for (const JsonDocument& manifest : converted(rule).manifests)
    objects.push_back(
        must(parse_manifests(to_yaml(manifest.root()), "output", "default")).objects.at(0));
  return TestBed(objects).clusters("web-placement");
}

TEST(PlacementRule, SelectsWhatTheRuleDid) {
  const std::vector<Object> fleet{
      cluster("a")
          .label("name", "alias")
          .label("env", "prod")
          .condition("Ready", true)
          .allocatable("cpu", "8"),
      cluster("b").label("env", "prod").condition("Ready", false).allocatable("cpu", "2"),
      cluster("c")
          .label("name", "c")
          .condition("Other", false)
          .taint("down")
          .allocatable("cpu", "16"),
      cluster("d").allocatable("cpu", "4")};
  const struct {
    const char* spec;
    Names decided;
    Names want;
  } cases[] = {
      {"{}", {}, {"a", "b", "c", "d"}},
      {"{clusterSelector: {matchExpressions: []}}", {}, {"a", "b", "c", "d"}},
      {"{clusterSelector: {matchLabels: {env: prod}}}", {}, {"a", "b"}},
      {"{clusters: [{name: alias}, {name: b}, {name: c}], clusterSelector: {matchLabels: {env: "
       "none}}}",
       {},
       {"a", "c"}},
      {"{clusterConditions: [{type: Ready, status: 'True'}]}", {}, {"a", "c", "d"}},
      {"{clusterConditions: [{type: Ready, status: 'True'}, {type: Ready, status: 'False'}]}",
       {},
       {"b", "c", "d"}},
      {"{clusterReplicas: 0}", {}, {}},
      {"{clusterReplicas: 2}", {"d", "c"}, {"c", "d"}},
      {"{clusterReplicas: 1, resourceHint: {type: cpu}}", {}, {"c"}},
      {"{clusterReplicas: 1, resourceHint: {type: cpu, order: asc}}", {}, {"b"}},
      {"{clusterReplicas: 1, resourceHint: {type: cpu, order: desc}}", {"b"}, {"b"}},
  };
  for (const auto& row : cases)
    EXPECT_EQ(clusters_after(rule_with(row.spec, row.decided), fleet), row.want) << row.spec;
}

TEST(PlacementRule, SeedsAsManyPagesAsItTakes) {
  const Names all = numbered(260);
  const Names decided(all.begin() + 10, all.end());
  const std::string rule = rule_with("{clusterReplicas: 250}", decided);
  EXPECT_EQ(converted(rule).manifests.size(), 4);
  EXPECT_EQ(clusters_after(rule, clusters_named(all)), decided);
}

TEST(PlacementRule, SpellsOutADefaultThatKubectlRequires) {
  const JsonDocument written =
      converted(rule_with("{clusterReplicas: 1, resourceHint: {type: memory}}")).manifests.at(0);
  for (const size_t index : {0, 1})
    EXPECT_EQ(written["spec"]["prioritizerPolicy"]["configurations"]
                  .item(index)["scoreCoordinate"]["type"]
                  .text(),
              "BuiltIn");
}

TEST(PlacementRule, OfAnotherSchedulerIsRefused) {
  const importers::Conversion conversion = converted(rule_with("{schedulerName: ramen}"));
  EXPECT_THAT(conversion.manifests, IsEmpty());
  EXPECT_THAT(conversion.refused,
              ElementsAre(HasSubstr(R"(spec.schedulerName: the PlacementRule "web" is refused)")));
}

TEST(ConvertCommand, PrintsNothingWhileSomethingIsRefused) {
  const std::string policy =
      "{kind: Policy, predicates: [{name: NoDiskConflict}, {name: HostName}], priorities: []}";
  const net::Finished refused = berthctl("convert -f -", policy);
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_EQ(refused.output, "");
  EXPECT_THAT(refused.errors, HasSubstr("<stdin>:1: predicates[0]: NoDiskConflict is refused"));

  const net::Finished rest = berthctl("convert -f - --drop-refused --profile old", policy);
  EXPECT_EQ(rest.exit_code, 0);
  EXPECT_THAT(rest.errors, HasSubstr("NoDiskConflict is refused"));
  EXPECT_NE(must(Configuration::parse(rest.output, "output", builtin_registry()))
                .profiles.at("old")
                .find("ClusterName"),
            nullptr);
}

using ConvertedOnHub = OnHub;

TEST_F(ConvertedOnHub, ARuleKeepsItsClusters) {
  hub().apply({cluster("a"), cluster("b"), cluster("c")});
  hub().start();
  const net::Finished done = berthctl(
      "convert -f - -o json",
      rule_with("{clusterReplicas: 1, clusterConditions: [{type: Ready, status: 'True'}]}", {"c"}));
  EXPECT_THAT(done.errors, HasSubstr("needs a ManagedClusterSetBinding"));
  const JsonDocument list = must(parse_json(done.output));
  for (const Json item : list["items"].items()) hub().server().apply(item);
  hub().await_condition("web-placement", "PlacementSatisfied", "True");
  EXPECT_TRUE(comes_to_hold("web-placement", {"c"}));
}

}  // namespace
}  // namespace berth::test
