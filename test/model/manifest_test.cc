#include "model/manifest/manifest.h"

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "base/files.h"
#include "model/codec.h"
#include "test/support/temp_dir.h"

namespace berth {
namespace {

using ::testing::HasSubstr;

const std::string kPlacementHead =
    "apiVersion: cluster.open-cluster-management.io/v1beta1\nkind: Placement\nmetadata: {name: "
    "web}\n";
const std::string kClusterHead =
    "apiVersion: cluster.open-cluster-management.io/v1\nkind: ManagedCluster\n";

std::string read_as_json(const std::string& text) {
  const Result<Manifests> manifests = parse_manifests(text, "f.yaml", "app");
  if (!manifests) return manifests.error().message;
  std::string out;
  for (const Object& object : manifests->objects) out += to_json(encode(object).root());
  return out;
}

TEST(Manifests, GetTheDefaultsOfTheCrds) {
  EXPECT_EQ(
      read_as_json(kPlacementHead + "spec: {tolerations: [{key: a}], prioritizerPolicy: "
                                    "{configurations: [{scoreCoordinate: {builtIn: Steady}}]}}"),
      R"({"apiVersion":"cluster.open-cluster-management.io/v1beta1","kind":"Placement","metadata":{"name":"web","namespace":"app"},)"
      R"("spec":{"prioritizerPolicy":{"configurations":[{"scoreCoordinate":{"builtIn":"Steady","type":"BuiltIn"},"weight":1}],"mode":"Additive"},)"
      R"("scoreRateLimit":"1m","sortBy":"ClusterName","tolerations":[{"key":"a","operator":"Equal"}]}})");
}

TEST(Manifests, GiveAClusterTheFormThatCelSees) {
  EXPECT_EQ(
      read_as_json(kClusterHead +
                   "metadata: {name: a, namespace: x, labels: {}, managedFields: [{a: b}]}\n"
                   "spec: {taints: [{key: k, value: '', effect: NoSelect}]}\nstatus: {capacity: "
                   "{memory: 1.5Gi, cpu: 8}}"),
      R"({"apiVersion":"cluster.open-cluster-management.io/v1","kind":"ManagedCluster","metadata":{"name":"a"},)"
      R"("spec":{"hubAcceptsClient":false,"leaseDurationSeconds":60,"taints":[{"effect":"NoSelect","key":"k","timeAdded":null}]},)"
      R"("status":{"capacity":{"cpu":"8","memory":"1536Mi"},"conditions":null,"version":{}}})");
}

TEST(Manifests, ReadTheSameWithTheirNamespaceLeftOut) {
  const auto with = [](const std::string& metadata) {
    return read_as_json(
        "{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, spec: {}, "
        "metadata: {name: web, uid: u" +
        metadata + "}}");
  };
  EXPECT_THAT(with(""), HasSubstr(R"("name":"web","namespace":"app","uid":"u")"));
  EXPECT_EQ(with(""), with(", namespace: app"));
}

TEST(Manifests, ReadTheSameHoweverTheyAreSaved) {
  const std::string clean =
      kPlacementHead + "spec:\n  numberOfClusters: 2\n  clusterSets: [a, a]\n";
  const std::string json = read_as_json(clean);
  ASSERT_THAT(json, HasSubstr("\"numberOfClusters\":2"));
  std::string utf16 = "\xff\xfe";
  for (const char c : clean) utf16 += {c, '\0'};
  const std::string variants[] = {
      absl::StrReplaceAll(clean, {{"\n", "\r\n"}}),
      "\xef\xbb\xbf" + clean,
      utf16,
      "# comment\n---\n---\n" + clean + "---\n",
      "spec: {clusterSets: [&s a, *s], numberOfClusters: 2.0, predicates: null}\n" + kPlacementHead,
      json,
      "\xef\xbb\xbf" + json,
      R"({"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"List","items":[)" +
          json + "]}]}",
      "apiVersion: v1\nkind: Service\nmetadata: {name: x}\n---\n" + clean,
  };
  for (const std::string& text : variants) EXPECT_EQ(read_as_json(text), json) << text;
}

TEST(Manifests, ErrorsNameFileLineAndField) {
  const std::pair<std::string, const char*> cases[] = {
      {kPlacementHead + "spec:\n  numberOfCluster: 2",
       "f.yaml:5: Placement web: spec.numberOfCluster: unknown field; did you mean "
       "\"numberOfClusters\"?"},
      {kPlacementHead + "spec:\n  numberOfClusters: two",
       "f.yaml:5: Placement web: spec.numberOfClusters: expected an integer, found a string"},
      {kPlacementHead + "spec: {numberOfClusters: 3000000000}",
       "f.yaml:4: Placement web: spec.numberOfClusters: 3000000000 does not fit"},
      {kPlacementHead + "spec:\n  tolerations:\n  - key: a\n  - effect: NoSchedule",
       "f.yaml:7: Placement web: spec.tolerations[1].effect: \"NoSchedule\" must be one of"},
      {kPlacementHead + "spec:\n  prioritizerPolicy:\n    configurations:\n    - scoreCoordinate: "
                        "{}\n      weight: 11",
       "f.yaml:8: Placement web: spec.prioritizerPolicy.configurations[0].weight: 11 is above the "
       "maximum of 10"},
      {kPlacementHead + "spec: {scoreRateLimit: soon}", "spec.scoreRateLimit: \"soon\" must match"},
      {kPlacementHead, "f.yaml:1: Placement web: spec: is required"},
      {kPlacementHead + "spec: {}\n---\n" + kPlacementHead + "spec: {}",
       "f.yaml:6: Placement web: it is defined twice"},
      {kClusterHead, "f.yaml:1: ManagedCluster: metadata.name: is required"},
      {kClusterHead + "metadata:\n  name: a\n  labels:\n    gpu: yes",
       "f.yaml:6: ManagedCluster a: metadata.labels[\"gpu\"]: expected a string, found a boolean; "
       "put it in quotes"},
      {kClusterHead + "metadata: {name: ../a}", "metadata.name: \"../a\" must be"},
      {kClusterHead + "metadata: {name: a}\nstatus: {capacity: {cpu: 8 cores}}",
       "f.yaml:4: ManagedCluster a: status.capacity[\"cpu\"]: \"8 cores\" must be a quantity"},
      {kClusterHead +
           "metadata: {name: a}\nspec: {taints: [{key: k, effect: NoSelect, timeAdded: today}]}",
       "timeAdded: \"today\" must be a time"},
      {"apiVersion: cluster.open-cluster-management.io/v1\nkind: ManagedClustr",
       "f.yaml:2: kind: \"ManagedClustr\" is not known; did you mean \"ManagedCluster\"?"},
      {"apiVersion: cluster.open-cluster-managment.io/v1\nkind: ManagedCluster",
       "f.yaml:1: apiVersion:"},
      {"apiVersion: cluster.open-cluster-management.io/v1alpha1\nkind: Placement",
       "must be cluster.open-cluster-management.io/v1beta1"},
      {"just words", "f.yaml:1: expected a Kubernetes object, found a string"},
      {"{\"apiVersion\": \"cluster.open-cluster-management.io/v1\",\n\"kind\": "
       "\"ManagedCluster\",\n\"metadata\": {\"name\": 1}}",
       "f.yaml:3: ManagedCluster: metadata.name"},
      {"{\"kind\": \"List\",\n\"items\": [}", "f.yaml:2: bad YAML"},
      {kClusterHead + "metadata: {name: a, annotations: {a: " + std::string(kMaxObjectBytes, 'x') +
           "}}",
       "over the limit of 3 MiB"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(read_as_json(text), HasSubstr(message));
}

TEST(Manifests, SkipOtherKindsWithOneNotice) {
  const Result<Manifests> manifests = parse_manifests(
      "{apiVersion: apps/v1, kind: Deployment}\n---\n{apiVersion: example.com/v1, kind: "
      "Placement}\n---\n{apiVersion: apps/v1, kind: Deployment}",
      "f", "app");
  EXPECT_EQ(manifests->notice(),
            "skipped kinds that Berth does not read: 2 Deployment, 1 Placement");
}

TEST(Manifests, FromTheHubMayHaveFieldsThatBerthDoesNotKnow) {
  const JsonDocument newer = *parse_json(
      R"({"metadata":{"name":"a","namespace":"b"},"spec":{"future":1,"numberOfClusters":3000000000}})");
  EXPECT_EQ(std::get<Ptr<Placement>>(*decode(Kind::kPlacement, newer.root(), Checking::kTrusted))
                ->spec()["numberOfClusters"]
                .integer(),
            3000000000);
}

TEST(Manifests, ALaterPathOverridesButOneFolderMayNotRepeat) {
  const test::TempDir folder;
  const auto path = [&](const char* name) { return (folder.path() / name).string(); };
  ASSERT_TRUE(replace_file(path("base/sub/a.YML"), kPlacementHead + "spec: {numberOfClusters: 1}"));
  ASSERT_TRUE(replace_file(path("base/.git/b.yaml"), "not: [read"));
  ASSERT_TRUE(replace_file(path("base/README.md"), "not: [read"));
  ASSERT_TRUE(replace_file(path("change.yaml"), kPlacementHead + "spec: {numberOfClusters: 2}"));

  const Result<Manifests> both = load_manifests({{path("base"), path("change.yaml")}}, "app");
  ASSERT_EQ(both->objects.size(), 1);
  EXPECT_EQ(std::get<Ptr<Placement>>(both->objects[0])->spec()["numberOfClusters"].integer(), 2);
  EXPECT_THAT(load_manifests({{path("")}}, "app").error().message,
              HasSubstr("Placement app/web is also defined in"));
  EXPECT_THAT(load_manifests({{path("none.yaml")}}, "app").error().message,
              HasSubstr("none.yaml: No such file"));
}

}  // namespace
}  // namespace berth
