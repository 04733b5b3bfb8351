#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/time.h"
#include "net/url.h"

namespace berth::extender {

// One entry of a profile's `extenders`.
struct Settings {
  // Which of a cluster's labels, or of its claims, are sent.
  struct Wanted {
    bool all = false;
    std::vector<std::string> names;

    bool has(std::string_view key) const;
  };

  // The entry's fields, as Descriptor::config_schema has them.
  static std::string_view schema();
  // `config` has passed that schema.
  static Result<Settings> read(Json config);

  std::string name;
  net::Address address;
  unsigned points = 0;
  bool ignorable = false;
  Duration timeout{};
  size_t most_in_flight = 0;
  Wanted labels;
  Wanted claims;

  bool plaintext = false;
  std::string authorities;  // PEM. Empty means the system's.
  std::string server_name;
  std::string certificate_file;
  std::string key_file;
};

}  // namespace berth::extender
