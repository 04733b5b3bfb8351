#include "kube/event_ledger.h"

#include <gtest/gtest.h>

namespace berth::kube {
namespace {

using namespace std::chrono_literals;

Now at_minute(int minute) {
  return {.wall = WallTime(1min * minute), .steady = SteadyTime(1min * minute)};
}

TEST(EventLedger, WritesASeriesEveryHalfHourAndWhenItEnds) {
  EventLedger ledger;
  const Event event{.reason = "Changed", .regarding = {.name = "a"}};
  std::string writes;
  for (int minute = 0; minute <= 60; ++minute) {
    std::vector<EventWrite> due = ledger.sweep(at_minute(minute).steady);
    if (minute < 40 || minute == 60) {
      if (auto write = ledger.record(event, at_minute(minute))) due.push_back(*write);
    }
    for (const EventWrite& write : due) writes += fmt::format("{}:{} ", minute, write.count);
  }
  EXPECT_EQ(writes, "0:1 1:2 30:30 45:40 60:1 ");
}

TEST(EventLedger, TellsEventsApartByAllButTheNote) {
  EventLedger ledger;
  Event event{.regarding = {.name = "a"}};
  EXPECT_EQ(ledger.record(event, at_minute(1))->name, "a.df8475800");
  event.note = "other";
  EXPECT_EQ(ledger.record(event, at_minute(1))->count, 2);
  event.regarding.resource_version = "2";
  EXPECT_EQ(ledger.record(event, at_minute(1))->name, "a.df8475801");
  event.related.emplace();
  EXPECT_EQ(ledger.record(event, at_minute(1))->count, 1);
}

}  // namespace
}  // namespace berth::kube
