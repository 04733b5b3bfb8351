#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/objects.h"

// People's files: YAML or JSON, one object or many, with or without List wrappers.
namespace berth {

// What an API server stores at most.
inline constexpr size_t kMaxObjectBytes = size_t{3} << 20;

struct Manifests {
  std::vector<Object> objects;
  std::map<std::string, size_t> skipped;  // How many objects of each other kind.

  // One line about what was skipped, or empty.
  std::string notice() const;
};

// All or nothing. An error reads "FILE:LINE: Kind name: field: problem".
Result<Manifests> parse_manifests(std::string_view text, std::string_view file,
                                  std::string_view default_namespace);

// The .yaml, .yml and .json files under a folder, in order, without hidden files and folders.
// `on_folder` hears of each folder before it is read.
Result<std::vector<std::filesystem::path>> manifest_files(
    const std::filesystem::path& folder,
    const std::function<void(const std::filesystem::path&)>& on_folder = [](const auto&) {});

// Each path is a file, a folder, or "-" for standard input. An object that is defined twice
// within one path is an error; one in a later path replaces one in an earlier.
Result<Manifests> load_manifests(std::span<const std::string> paths,
                                 std::string_view default_namespace);

}  // namespace berth
