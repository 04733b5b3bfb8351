#pragma once

#include <gmock/gmock.h>

#include "base/files.h"
#include "test/e2e/support/live_hub.h"

namespace berth::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

inline const std::string kExampleFleet = BERTH_SOURCE_DIR "/manifests/examples/fleet";

inline const std::string kProfiledFleet = BERTH_SOURCE_DIR "/test/client/profiled.yaml";

// `words` are separated by spaces. No kubeconfig of the machine's is within its reach.
inline net::Command berthctl_command(std::string_view words, std::string input = {}) {
  net::Command command{.arguments = {BERTH_BIN_DIR "/berthctl"},
                       .environment = {{"KUBECONFIG", "/dev/null"}},
                       .input = std::move(input)};
  std::istringstream stream{std::string(words)};
  for (std::string word; stream >> word;) command.arguments.push_back(word);
  return command;
}

inline net::Finished berthctl(std::string_view words, std::string input = {}) {
  return run(berthctl_command(words, std::move(input)));
}

}  // namespace berth::test
