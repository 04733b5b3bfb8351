#include <gmock/gmock.h>

#include "base/files.h"
#include "base/yaml.h"
#include "model/codec.h"
#include "plugins/testing/builders.h"
#include "test/e2e/support/controller_process.h"
#include "test/support/temp_dir.h"

namespace berth::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

const fs::path kExample = BERTH_SOURCE_DIR "/examples/custom-plugin";

std::string succeed(std::vector<std::string> arguments) {
  const net::Finished finished = run({.arguments = std::move(arguments)}, 800s);
  if (finished.exit_code != 0) throw std::runtime_error(finished.output + finished.errors);
  return finished.output;
}

std::string green_fleet() {
  using namespace berth::testing;
  std::string text;
  for (const Object& object :
       {cluster("coal").label("carbon", "760").build(),
        cluster("hydro").label("carbon", "24").build(), cluster_set("global"), binding("global"),
        placement("web", "{numberOfClusters: 1}")})
    text += "---\n" + to_yaml(encode(object).root());
  return text;
}

TEST(CustomPlugin, IsBuiltAgainstAnInstalledBerthAndDecides) {
  const TempDir outside;
  succeed({CMAKE_PROGRAM, "--install", BERTH_BUILD_DIR, "--component", "development", "--prefix",
           outside / "prefix"});
  fs::copy(kExample, outside / "source");
  succeed({CMAKE_PROGRAM, "-S", outside / "source", "-B", outside / "build", "-G", "Ninja",
           "-DCMAKE_PREFIX_PATH=" + (outside / "prefix").string(),
           std::string("-DCMAKE_CXX_COMPILER=") + COMPILER,
           std::string("-DCMAKE_CXX_FLAGS=") + COMPILER_FLAGS});
  succeed({CMAKE_PROGRAM, "--build", outside / "build", "-j", "2"});
  EXPECT_THAT(must(read_file(outside / "build/build.ninja")),
              ::testing::Not(HasSubstr(BERTH_BUILD_DIR "/")));

  EXPECT_THAT(succeed({outside / "build/low_carbon_test"}), HasSubstr("[  PASSED  ] 1 test"));
  EXPECT_THAT(succeed({outside / "build/berthctl", "plugins"}), HasSubstr("LowCarbon"));

  outside.write("fleet/all.yaml", green_fleet());
  ControllerProcess berth({outside / "build/berth", "controller", "--manifests", outside / "fleet",
                           "--state-dir", outside / "state", "--scheduler-config",
                           outside / "source/config.yaml"});
  const auto decided = [&] {
    return read_file(outside / "state/app/placementdecisions/web-decision-1.yaml").value_or("");
  };
  ASSERT_TRUE(wait_until([&] { return decided().find("clusterName") != std::string::npos; }))
      << berth.log();
  // By name, coal would come first.
  EXPECT_THAT(decided(), HasSubstr("clusterName: hydro"));
  EXPECT_EQ(berth.terminate(), 0);
}

TEST(CustomPlugin, IsWhatTheGuideShows) {
  const std::string guide = must(read_file(BERTH_SOURCE_DIR "/docs/writing-plugins.md"));
  for (const char* name : {"low_carbon.h", "low_carbon.cc", "low_carbon_test.cc", "berth.cc",
                           "CMakeLists.txt", "config.yaml"})
    EXPECT_NE(guide.find(must(read_file(kExample / name))), std::string::npos) << name;
}

}  // namespace
}  // namespace berth::test
