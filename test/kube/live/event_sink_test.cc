#include "kube/event_sink.h"

#include "test/kube/live/live.h"

namespace berth::kube {
namespace {

class LiveEvents : public LiveTest {
 protected:
  Event about(std::string name, std::string note = "") const {
    return {.reason = "Changed",
            .action = "Change",
            .note = std::move(note),
            .regarding = {.api_version = "v1",
                          .kind = "ConfigMap",
                          .name_space = name_space_,
                          .name = std::move(name)},
            .related = ObjectReference{.kind = "Secret", .name = "other"}};
  }

  std::string events() const {
    return collection_path({"events.k8s.io/v1", "events"}, name_space_);
  }

  static bool await_written(const EventSink& sink, uint64_t count) {
    return wait_until([&] { return sink.counts().written >= count; });
  }
};

TEST_F(LiveEvents, WritesValidEventsAndFoldsRepeats) {
  hub().grant("controller",
              "[{apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}]",
              name_space_);
  EventSink sink(hub().endpoint("controller"), {.controller = "test-controller"});
  for (const char* note : {"first", "second", "third"}) sink.record(about("a", note));
  sink.record(about(std::string(253, 'b'), std::string(5000, 'x')));
  ASSERT_TRUE(await_written(sink, 3));
  EXPECT_EQ(sink.counts().dropped, 0);

  const JsonDocument list = hub().get(events());
  std::vector<std::string> seen;
  for (const Json event : list["items"].items()) {
    seen.push_back(fmt::format("{} bytes, {} times", event["note"].text().size(),
                               event["series"]["count"].integer(1)));
  }
  EXPECT_THAT(seen, ::testing::UnorderedElementsAre("5 bytes, 2 times", "1024 bytes, 1 times"));
}

TEST_F(LiveEvents, RecreatesAnEventThatExpired) {
  EventSink sink(hub().endpoint("admin"), {.controller = "test-controller"});
  sink.record(about("a"));
  ASSERT_TRUE(await_written(sink, 1));
  hub().remove(events());
  sink.record(about("a"));
  ASSERT_TRUE(await_written(sink, 2));
  EXPECT_EQ(hub().get(events())["items"].item(0)["series"]["count"].integer(), 2);
}

TEST_F(LiveEvents, HoldsEventsWhilePausedAndDropsTheExcess) {
  EventSink sink(hub().endpoint("admin"), {.controller = "test-controller", .max_queued = 3});
  sink.pause();
  for (const char* name : {"a", "b", "c", "d", "e"}) sink.record(about(name));
  EXPECT_EQ(hub().get(events())["items"].size(), 0);
  EXPECT_EQ(sink.counts().dropped, 2);
  sink.resume();
  ASSERT_TRUE(await_written(sink, 3));
  EXPECT_EQ(hub().get(events())["items"].size(), 3);
}

}  // namespace
}  // namespace berth::kube
