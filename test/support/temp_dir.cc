#include "test/support/temp_dir.h"

#include <cstdlib>

#include "base/files.h"
#include "test/support/support.h"

namespace berth::test {

TempDir::TempDir() {
  std::string name = std::filesystem::temp_directory_path() / "berth-test-XXXXXX";
  if (!::mkdtemp(name.data())) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempDir::write(std::string_view name, std::string_view content) const {
  must(replace_file(path_ / name, content));
  return path_ / name;
}

}  // namespace berth::test
