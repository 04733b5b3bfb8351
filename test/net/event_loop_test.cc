#include "net/event_loop.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <optional>

namespace berth::net {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

TEST(EventLoop, StopsEvenIfToldBeforeItRunsAndRunsAgain) {
  EventLoop loop;
  std::vector<int> order;
  loop.stop();
  loop.run();
  loop.post([&] { order.push_back(1); });
  loop.post([&, owned = std::make_unique<int>(2)] {
    order.push_back(*owned);
    loop.stop();
  });
  loop.run();
  EXPECT_THAT(order, ElementsAre(1, 2));
}

TEST(Timer, RunsOnlyItsLatestTaskAndNeverEarly) {
  EventLoop loop;
  std::vector<std::string> fired;
  const auto note = [&](const char* name) { return [&fired, name] { fired.emplace_back(name); }; };
  Timer advanced(loop);
  Timer postponed(loop);
  Timer cancelled(loop);
  std::optional<Timer> destroyed(loop);

  advanced.at(SteadyTime::max(), note("never"));
  advanced.at(SteadyTime::min(), note("advanced"));
  cancelled.after(0s, note("cancelled"));
  cancelled.cancel();
  destroyed->after(0s, note("destroyed"));
  destroyed.reset();
  const SteadyTime due = steady_now() + 20ms;
  postponed.after(0s, note("replaced"));
  postponed.at(due, [&] { loop.stop(); });
  loop.run();

  EXPECT_GE(steady_now(), due);
  EXPECT_THAT(fired, ElementsAre("advanced"));
  EXPECT_FALSE(postponed.is_set());
}

TEST(SignalWatch, HearsEachSignal) {
  EventLoop loop;
  std::vector<int> heard;
  const SignalWatch watch(loop, {SIGUSR1, SIGUSR2}, [&](int number) {
    heard.push_back(number);
    number == SIGUSR1 ? void(std::raise(SIGUSR2)) : loop.stop();
  });
  std::raise(SIGUSR1);
  loop.run();
  EXPECT_THAT(heard, ElementsAre(SIGUSR1, SIGUSR2));
}

TEST(ReadableWatch, CallsUntilAllIsReadAndLeavesTheDescriptorOpen) {
  int ends[2];
  ASSERT_EQ(::pipe(ends), 0);
  ASSERT_EQ(::write(ends[1], "abc", 3), 3);
  EventLoop loop;
  std::string got;
  std::optional<ReadableWatch> watch;
  watch.emplace(loop, ends[0], [&] {
    ASSERT_EQ(::read(ends[0], &got.append(" ").back(), 1), 1);
    if (got.size() < 3) return;
    watch.reset();
    loop.stop();
  });
  loop.run();
  EXPECT_EQ(got, "abc");
  EXPECT_EQ(::close(ends[0]), 0);
  ::close(ends[1]);
}

TEST(LoopThread, CallsFromAnyThread) {
  LoopThread thread("test");
  bool on_loop = false;
  thread.call([&] { thread.call([&] { on_loop = thread.loop().runs_on_this_thread(); }); });
  EXPECT_TRUE(on_loop);
  EXPECT_FALSE(thread.loop().runs_on_this_thread());
}

}  // namespace
}  // namespace berth::net
