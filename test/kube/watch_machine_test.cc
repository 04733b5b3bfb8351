#include "kube/watch_machine.h"

#include <gmock/gmock.h>

namespace berth::kube {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

constexpr std::string_view kFirstPage =
    R"({"items":[{"metadata":{"name":"a"}}],"metadata":{"resourceVersion":"5","continue":"x="}})";
constexpr std::string_view kLastPage = R"({"metadata":{"resourceVersion":"5"},"items":null})";
constexpr std::string_view kListPath = "/things?limit=7";

std::string watch_event(std::string_view type, std::string_view version) {
  return fmt::format(
      R"({{"type":"{}","object":{{"metadata":{{"name":"a","resourceVersion":"{}"}}}}}})"
      "\n",
      type, version);
}

std::string watch_error(int code) {
  return fmt::format(R"({{"type":"ERROR","object":{{"code":{}}}}})"
                     "\n",
                     code);
}

struct WatchScript {
  // A fetch that opens, brings `body`, and ends cleanly unless `broken`.
  WatchMachine::Fetch serve(std::string_view body, Duration lasting = 10s, bool broken = false) {
    machine.opened(now);
    machine.receive(body);
    return machine.ended(broken ? Reply() : Reply{.outcome = Reply::Outcome::kDone, .status = 200},
                         now += lasting);
  }

  WatchMachine::Fetch refuse(int status) { return machine.ended({.status = status}, now); }

  std::vector<std::string> log;
  SteadyTime now{1h};
  WatchMachine machine{
      {.path = "/things", .page_size = 7},
      {.list_started = [this] { log.emplace_back("start"); },
       .list_item = [this](Json) { log.emplace_back("item"); },
       .list_complete = [this](std::string_view version) { log.emplace_back(version); },
       .list_abandoned = [this] { log.emplace_back("abandoned"); },
       .changed = [this](Change, Json) { log.emplace_back("change"); },
       .failed = [this](const Error&) { log.emplace_back("failed"); }},
      1};
};

TEST(WatchMachine, FollowsPagesAndThenWatchesFromTheirVersion) {
  WatchScript script;
  EXPECT_EQ(script.machine.start().path, kListPath);
  const auto second = script.serve(kFirstPage);
  EXPECT_EQ(second.path, "/things?limit=7&continue=x%3D");
  EXPECT_EQ(second.delay, 0s);
  const auto watch = script.serve(kLastPage);
  EXPECT_EQ(
      watch.path,
      fmt::format("/things?watch=true&allowWatchBookmarks=true&resourceVersion=5&timeoutSeconds={}",
                  (watch.timeout - 15s) / 1s));
  EXPECT_THAT(script.log, ElementsAre("start", "item", "5"));
}

TEST(WatchMachine, NeverTakesPartOfAListForTheWhole) {
  const std::function<WatchMachine::Fetch(WatchScript&)> second_pages[] = {
      [](WatchScript& script) { return script.refuse(410); },
      [](WatchScript& script) { return script.serve(kLastPage, 1s, true); },
      [](WatchScript& script) { return script.serve(kLastPage.substr(0, kLastPage.size() - 1)); },
      [](WatchScript& script) { return script.serve(""); },
      [](WatchScript& script) { return script.serve(R"({"items":[]})"); },
      [](WatchScript& script) { return script.serve(R"({"metadata":{"resourceVersion":"5"}})"); },
      [](WatchScript& script) {
        return script.serve(R"({"metadata":{"resourceVersion":"5"},"items":[{}]})");
      },
  };
  for (const auto& second_page : second_pages) {
    WatchScript script;
    script.serve(kFirstPage);
    EXPECT_EQ(second_page(script).path, kListPath);
    EXPECT_THAT(script.log, ElementsAre("start", "item", "abandoned", "failed"));
  }
}

TEST(WatchMachine, ResumesOnlyWhenNothingCanHaveBeenMissed) {
  const std::string added = watch_event("ADDED", "6");
  const struct {
    const char* name;
    int status;
    std::string body;
    Duration lasting;
    const char* next;
    bool at_once;
  } cases[] = {
      {"clean end", 200, added, 0s, "resourceVersion=6", true},
      {"bookmark", 200, watch_event("BOOKMARK", "9"), 5min, "resourceVersion=9", true},
      {"half an event", 200, added + watch_event("DELETED", "7").substr(0, 40), 5s,
       "resourceVersion=6", true},
      {"ends at once", 200, "", 0s, "limit=", false},
      {"410 event", 200, added + watch_error(410), 5s, "limit=", false},
      {"500 event", 200, watch_error(500), 5s, "limit=", false},
      {"429 event", 200, watch_error(429), 5s, "resourceVersion=5", false},
      {"garbage", 200, "{\n" + added, 5s, "limit=", false},
      {"unknown type", 200, watch_event("RENAMED", "6"), 5s, "limit=", false},
      {"no version", 200, watch_event("ADDED", ""), 5s, "limit=", false},
      {"connection refused", 0, "", 0s, "resourceVersion=5", false},
      {"429", 429, "", 0s, "resourceVersion=5", false},
      {"410", 410, "", 0s, "limit=", false},
      {"CRD removed", 404, "", 0s, "limit=", false},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.name);
    WatchScript script;
    script.serve(kLastPage);
    const auto next =
        row.status == 200 ? script.serve(row.body, row.lasting) : script.refuse(row.status);
    EXPECT_THAT(next.path, ::testing::HasSubstr(row.next));
    EXPECT_EQ(next.delay == 0s, row.at_once);
  }
}

TEST(WatchMachine, BacksOffFarOnlyWhenItCostsTheServerWork) {
  WatchScript script;
  for (int i = 0; i < 100; ++i) EXPECT_LT(script.refuse(i < 50 ? 0 : 404).delay, 2s);
  EXPECT_GE(script.refuse(0).delay, 1s);

  Duration delay{};
  for (int i = 0; i < 100; ++i) {
    script.serve(kLastPage);
    delay = script.refuse(403).delay;
  }
  EXPECT_TRUE(delay >= 30s && delay < 60s);
  script.serve(kLastPage);
  EXPECT_LT(script.serve(watch_error(410), 3min).delay, 200ms);
}

}  // namespace
}  // namespace berth::kube
