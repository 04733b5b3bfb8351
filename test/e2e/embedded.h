#pragma once

#include "base/files.h"
#include "base/yaml.h"
#include "model/codec.h"
#include "model/manifest/manifest.h"
#include "test/e2e/e2e.h"

namespace berth::test {

inline std::string yaml_of(const std::vector<Object>& objects) {
  std::string text;
  for (const Object& object : objects) text.append("---\n").append(to_yaml(encode(object).root()));
  return text;
}

// The `berth` program on the folders fleet/ and state/. To begin with, the placement "web" takes
// every cluster, and clusters.yaml has "a" and "b".
class OnFolder : public ::testing::Test {
 protected:
  OnFolder() {
    write("sets.yaml", {testing::cluster_set("global"), testing::binding("global")});
    write("clusters.yaml", {cluster("a"), cluster("b")});
    write("web.yaml", {placement("web")});
  }

  void TearDown() override {
    if (!berth_) return;
    if (!berth_->has_ended()) {
      EXPECT_EQ(berth_->terminate(), 0);
    }
    if (HasFailure()) std::cerr << "The controller's log:\n" << berth_->log();
  }

  void write(const std::string& file, const std::vector<Object>& objects) const {
    folder_.write("fleet/" + file, yaml_of(objects));
  }

  // Runs in fleet/, and throws if it fails.
  void shell(const std::string& script) const {
    const net::Finished finished =
        run({.arguments = {"sh", "-ec", script}, .folder = folder_ / "fleet"});
    if (finished.exit_code != 0) throw std::runtime_error(script + ": " + finished.errors);
  }

  Names command() const {
    return {kBerth,        "controller",     "--manifests", folder_ / "fleet",
            "--state-dir", folder_ / "state"};
  }

  net::Finished run_once() const {
    Names words = command();
    words.emplace_back("--once");
    return run({.arguments = words});
  }

  void start() {
    ASSERT_EQ(run_once().exit_code, 0);
    berth_.emplace(command());
    berth_->await_log("the hub is listed");
  }

  // Sorted. A cluster that is in two pages is there twice.
  Result<Names> decided(std::string_view name = "web") const {
    const Result<Manifests> state = load_manifests(Names{folder_ / "state"}, "default");
    if (!state) return error_of(state);
    Names names;
    for (const Object& object : state->objects) {
      const auto* page = std::get_if<Ptr<Page>>(&object);
      if (page == nullptr || (*page)->placement() != name || !(*page)->decisions) continue;
      for (const Decision& decision : *(*page)->decisions) names.push_back(decision.cluster);
    }
    std::ranges::sort(names);
    return names;
  }

  ::testing::AssertionResult comes_to_hold(const Names& clusters,
                                           std::string_view name = "web") const {
    if (wait_until([&] { return decided(name) == clusters; })) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure()
           << name << " holds " << ::testing::PrintToString(must(decided(name)));
  }

  // Returns once whatever vanished before the call has either turned up again or been removed.
  void outlast_grace() const {
    write("marker.yaml", {placement("marker", "{numberOfClusters: 1}")});
    const auto exists = [&] {
      return std::filesystem::exists(folder_ / "state/app/placements/marker.yaml");
    };
    ASSERT_TRUE(wait_until(exists));
    std::filesystem::remove(folder_ / "fleet/marker.yaml");
    ASSERT_TRUE(wait_until(std::not_fn(exists)));
  }

  size_t removals() const { return count_of(berth_->log(), "cluster removed placement=app/web"); }

  const TempDir folder_;
  const std::filesystem::path first_page_ =
      folder_ / "state/app/placementdecisions/web-decision-1.yaml";
  std::optional<ControllerProcess> berth_;
};

}  // namespace berth::test
