#include "net/process.h"

#include <gtest/gtest.h>

#include <csignal>

#include "test/support/support.h"

namespace berth::net {
namespace {

using namespace std::chrono_literals;

TEST(Process, PassesInputAndEnvironmentAndKeepsOutput) {
  const std::string input(1 << 20, 'x');
  const Finished finished =
      test::run({.arguments = {"sh", "-c", R"(cat; echo "$HOME $PWD" >&2; exit 3)"},
                 .environment = {{"HOME", "elsewhere"}},
                 .input = input,
                 .folder = "/"});
  EXPECT_EQ(finished.exit_code, 3);
  EXPECT_TRUE(finished.output == input);
  EXPECT_EQ(finished.errors, "elsewhere /\n");
}

TEST(Process, ShowsOutputWhileItRunsAndTakesSignals) {
  const auto child = test::spawn({.arguments = {"sh", "-c", "echo up; exec sleep 100"}});
  EXPECT_TRUE(test::wait_until([&] { return child->output() == "up\n"; }));
  EXPECT_EQ(child->wait(0s), std::nullopt);
  child->signal(SIGTERM);
  EXPECT_EQ(child->wait(60s), 128 + SIGTERM);
}

TEST(Process, HasLimits) {
  EXPECT_EQ(test::run({.arguments = {"yes"}, .max_output_bytes = 4}).output, "y\ny\n");
  EXPECT_EQ(run_to_end({.arguments = {"sleep", "100"}}, 10ms).error().message,
            R"("sleep" did not end within 10ms)");
  EXPECT_EQ(run_to_end({.arguments = {"./absent"}}, 60s).error().kind, Error::Kind::kNotFound);
  EXPECT_FALSE(run_to_end({.arguments = {"true"}, .folder = "absent"}, 60s));
}

}  // namespace
}  // namespace berth::net
