#pragma once

#include <gmock/gmock.h>

#include <string>

#include "test/support/api_server.h"
#include "test/support/journal.h"
#include "test/support/relay.h"

namespace berth::kube {

using namespace std::chrono_literals;
using test::Journal;
using test::must;
using test::Relay;
using test::wait_until;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

inline constexpr Resource kConfigMaps{"v1", "configmaps"};

// A test on the real API server, in a namespace of its own.
class LiveTest : public ::testing::Test {
 protected:
  void SetUp() override {
    BERTH_NEEDS_API_SERVER();
    name_space_ = hub().new_namespace();
    maps_ = collection_path(kConfigMaps, name_space_);
  }

  static test::ApiServer& hub() { return test::ApiServer::shared(); }

  std::string map(std::string_view name) const {
    return object_path(kConfigMaps, name_space_, name);
  }

  Request create_map(std::string_view name) const {
    return {.method = Method::kPost,
            .path = maps_,
            .body = fmt::format(R"({{"metadata": {{"name": "{}"}}}})", name)};
  }

  void add_map(std::string_view name) const { hub().create(maps_, create_map(name).body); }

  // Returns a token, which lasts as long as the account.
  std::string add_service_account(const std::string& name) const {
    const std::string accounts = collection_path({"v1", "serviceaccounts"}, name_space_);
    hub().create(accounts, fmt::format("metadata: {{name: {}}}", name));
    return hub()
        .create(fmt::format("{}/{}/token", accounts, name), "spec: {}")["status"]["token"]
        .string();
  }

  std::string name_space_;
  std::string maps_;
  Journal journal_;
};

}  // namespace berth::kube
