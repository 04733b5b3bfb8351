#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/error.h"

namespace berth {

// Reads a file or a pipe to its end. Errors name the path.
Result<std::string> read_file(const std::filesystem::path& path);

// Replaces the file in one step, creating its folders: a crash or a full disk leaves the old
// content or the new, whole. The temporary file beside it has a name that starts with '.'.
Result<> replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace berth
