#include "kube/reflector.h"

#include "test/kube/live/live.h"

namespace berth::kube {
namespace {

class LiveReflector : public LiveTest {
 protected:
  ReflectorEvents events() {
    const auto note = [this](std::string_view what, Json object) {
      journal_.add(fmt::format("{} {}", what, object["metadata"]["name"].text()));
    };
    return {.list_started = [this] { journal_.add("start"); },
            .list_item = [note](Json item) { note("item", item); },
            .list_complete = [this](std::string_view) { journal_.add("complete"); },
            .list_abandoned = [this] { journal_.add("abandoned"); },
            .changed =
                [note](Change change, Json object) {
                  note(std::array{"added", "modified", "deleted"}[static_cast<size_t>(change)],
                       object);
                },
            .failed = [this](const Error& error) { failures_.add(error.message); },
            .watch_restarted = [this] { failures_.add("rewatch"); }};
  }

  Journal failures_;
};

TEST_F(LiveReflector, ListsInPagesThenWatches) {
  for (const char* name : {"a", "b", "c", "skipped"}) add_map(name);
  Client client(hub().endpoint("admin"));
  const Reflector reflector(
      client, {.path = maps_, .field_selector = "metadata.name!=skipped", .page_size = 2},
      events());
  ASSERT_TRUE(journal_.await("complete"));
  add_map("d");
  hub().patch(map("skipped"), "data: {k: v}");
  hub().patch(map("a"), fmt::format("data: {{k: {}}}", std::string(100'000, 'x')));
  hub().remove(map("b"));
  ASSERT_TRUE(journal_.await("deleted"));
  EXPECT_THAT(journal_.entries(), ElementsAre("start", "item a", "item b", "item c", "complete",
                                              "added d", "modified a", "deleted b"));
  EXPECT_THAT(failures_.entries(), ElementsAre());
}

TEST_F(LiveReflector, ListsOnce) {
  for (const char* name : {"a", "b", "c"}) add_map(name);
  const auto list = [&](const std::string& path) {
    return list_all(hub().admin(), {.path = path, .page_size = 1}, events().list_item);
  };
  EXPECT_NE(must(list(maps_)), "");
  EXPECT_EQ(list("/apis/absent.test/v1/things").error().kind, Error::Kind::kNotFound);
  EXPECT_THAT(journal_.entries(), ElementsAre("item a", "item b", "item c"));
}

TEST_F(LiveReflector, ListsAgainOnRequest) {
  Client client(hub().endpoint("admin"));
  Reflector reflector(client, {.path = maps_}, events());
  ASSERT_TRUE(journal_.await("complete"));
  add_map("a");
  reflector.relist();
  ASSERT_TRUE(journal_.await("complete", 2));
  EXPECT_THAT(journal_.entries(), Contains("item a"));
}

TEST_F(LiveReflector, ResumesACutOrSilentWatchWithoutAList) {
  Relay relay(hub().port());
  Client client(hub().endpoint("admin", relay.port()));
  const Reflector reflector(client, {.path = maps_, .silence_limit = 2s}, events());
  ASSERT_TRUE(journal_.await("complete"));
  add_map("a");
  ASSERT_TRUE(journal_.await("added a"));
  relay.cut();
  add_map("b");
  ASSERT_TRUE(journal_.await("added b"));
  relay.silence();
  add_map("c");
  ASSERT_TRUE(journal_.await("added c"));
  EXPECT_EQ(journal_.count("complete"), 1);
  EXPECT_THAT(failures_.entries(), Contains(HasSubstr("silent for 2s")));
  EXPECT_GE(failures_.count("rewatch"), 2);
}

TEST_F(LiveReflector, WaitsForALateCrd) {
  Client client(hub().endpoint("admin"));
  const Reflector reflector(client, {.path = collection_path({"late.test/v1", "things"})},
                            events());
  ASSERT_TRUE(failures_.await("GET /apis/late.test/v1/things: 404"));
  EXPECT_THAT(journal_.entries(), ElementsAre());

  const test::TempDir crds;
  crds.write("things.yaml", R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.late.test}
spec:
  group: late.test
  scope: Cluster
  names: {kind: Thing, plural: things}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
)");
  hub().install_crds(crds.path());
  ASSERT_TRUE(journal_.await("complete"));
  hub().apply(
      "{apiVersion: late.test/v1, kind: Thing, metadata: {name: a}, status: {ready: true}}");
  EXPECT_TRUE(journal_.await("modified a"));
}

TEST_F(LiveReflector, ReadsAnObjectWithDeeplyNestedManagedFields) {
  std::string fields = "{}";
  for (int depth = 0; depth < 200; ++depth) fields = fmt::format(R"({{"f:x": {}}})", fields);
  add_map("deep");
  hub().patch(map("deep"), "data: {k: v}");
  const Reply reply = hub().admin().call(
      {.method = Method::kPatch,
       .path = map("deep"),
       .body =
           fmt::format(R"({{"metadata": {{"managedFields": [{{"manager": "m", "operation": "Update",
           "apiVersion": "v1", "fieldsType": "FieldsV1", "fieldsV1": {}}}]}}}})",
                       fields)});
  ASSERT_EQ(reply.message, "");
  ASSERT_FALSE(parse_json(hub().admin().call({.path = map("deep"), .expects_text = true}).text));
  must(list_all(hub().admin(), {.path = maps_}, events().list_item));
  EXPECT_THAT(journal_.entries(), ElementsAre("item deep"));
}

TEST_F(LiveReflector, ListsAgainAfterARestartAndACompaction) {
  for (const char* name : {"a", "b"}) add_map(name);
  Relay relay(hub().port());
  Client client(hub().endpoint("admin", relay.port()));
  const Reflector reflector(client, {.path = maps_}, events());
  ASSERT_TRUE(journal_.await("complete"));
  add_map("c");
  ASSERT_TRUE(journal_.await("added c"));

  relay.silence();
  hub().remove(map("a"));
  hub().compact();
  hub().stop();
  relay.cut();
  hub().start();
  ASSERT_TRUE(journal_.await("complete", 2));
  add_map("d");
  ASSERT_TRUE(journal_.await("added d"));
  EXPECT_THAT(journal_.entries(), ElementsAre("start", "item a", "item b", "complete", "added c",
                                              "start", "item b", "item c", "complete", "added d"));
  EXPECT_THAT(failures_.entries(), Contains(HasSubstr(": 410 ")));
}

}  // namespace
}  // namespace berth::kube
