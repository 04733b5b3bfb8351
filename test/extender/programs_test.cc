#include "base/files.h"
#include "test/client/berthctl.h"
#include "test/e2e/e2e.h"
#include "test/extender/rig.h"

namespace berth::test {
namespace {

using ExtenderOnHub = OnHub;

TEST_F(ExtenderOnHub, ThatHangsDelaysOnlyItsOwnPlacements) {
  FakeExtender extender({.hang = [](const api::Placement&) { return true; }});
  hub().apply(
      {configuration(entry(extender, "filter: true, bind: true, timeout: 30s")), cluster("a"),
       cluster("b"), placement("parked", "{numberOfClusters: 1}"),
       placement("free", "{numberOfClusters: 1}", {{"placement.berth/profile", "default"}})});
  ControllerProcess& controller = hub().start();
  ASSERT_TRUE(wait_until([&] { return extender.hanging() == 1; }));
  EXPECT_TRUE(comes_to_hold("free", {"a"}));
  hub().apply(cluster("a").taint("down"));
  EXPECT_TRUE(comes_to_hold("free", {"b"}));
  // All that has happened within the first call.
  EXPECT_EQ(extender.take_heard().filter.size(), 1);
  EXPECT_EQ(extender.hanging(), 1);

  controller.restart();
  ASSERT_TRUE(wait_until([&] { return !extender.take_heard().filter.empty(); }));
  EXPECT_THAT(hub().await_condition("parked", "PlacementSatisfied", "False")["message"].string(),
              HasSubstr("Extender/cost"));
  extender.follow({});
  EXPECT_TRUE(comes_to_hold("parked", {"b"}));
  EXPECT_EQ(extender.take_heard().bind.at(0).decisions(0).cluster().name(), "b");

  // The fixture wants a clean exit, which must not wait for this call.
  extender.follow(hanging_for("last"));
  hub().apply(placement("last"));
  EXPECT_TRUE(wait_until([&] { return extender.hanging() == 1; }));
  EXPECT_EQ(controller.terminate(), 0);
}

TEST(PriceListExample, DecidesThroughBerthctl) {
  const std::string example = BERTH_SOURCE_DIR "/examples/price-list";
  const std::string port = std::to_string(free_port());
  const auto server =
      spawn({.arguments = {BERTH_BIN_DIR "/price-list", example + "/prices.yaml", port}});
  ASSERT_TRUE(wait_until([&] { return server->errors().starts_with("listening"); }))
      << server->errors();
  std::string config = must(read_file(example + "/config.yaml"));
  const TempDir folder;
  const auto path = folder.write("config.yaml", config.replace(config.rfind("9443"), 4, port));

  const auto ask = [&](std::string_view words) {
    const net::Finished finished = berthctl(
        fmt::format("{} -f {}/fleet.yaml --scheduler-config {}", words, example, path.string()));
    EXPECT_EQ(finished.exit_code, 0) << finished.errors;
    return finished.output;
  };
  EXPECT_THAT(ask("schedule"), ::testing::ContainsRegex("app/batch .* oslo, virginia"));
  EXPECT_THAT(ask("explain app/batch"), HasSubstr("it costs 0.055, and max-price is 0.05"));
}

}  // namespace
}  // namespace berth::test
