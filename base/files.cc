#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/json.h"
#include "base/text.h"

namespace berth {
namespace {

class OpenFile {
 public:
  OpenFile(const std::filesystem::path& path, int flags)
      : descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

tl::unexpected<Error> file_error(const std::filesystem::path& path, int code = errno) {
  return failure(code == ENOENT ? Error::Kind::kNotFound : Error::Kind::kUnavailable, "{}: {}",
                 printable(path.string()), std::generic_category().message(code));
}

bool write_durably(const OpenFile& file, std::string_view content) {
  if (file.get() < 0) return false;
  while (!content.empty()) {
    const ssize_t written = ::write(file.get(), content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    content.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return ::fdatasync(file.get()) == 0;
}

}  // namespace

Result<std::string> read_file(const std::filesystem::path& path) {
  const OpenFile file(path, O_RDONLY);
  struct stat facts{};
  if (file.get() < 0 || ::fstat(file.get(), &facts) != 0) return file_error(path);
  std::string content;
  size_t size = 0;
  for (auto expected = static_cast<size_t>(facts.st_size); expected <= kMaxTextBytes;) {
    if (size == content.size()) content.resize(std::max(expected + 1, 2 * size));
    const ssize_t got = ::read(file.get(), content.data() + size, content.size() - size);
    if (got < 0 && errno != EINTR) return file_error(path);
    if (got == 0) {
      content.resize(size);
      return content;
    }
    expected = size += std::max<ssize_t>(got, 0);
  }
  return invalid("{}: larger than the limit of {} MiB", printable(path.string()),
                 kMaxTextBytes >> 20);
}

Result<> replace_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return file_error(folder, error.value());

  const std::filesystem::path draft =
      folder / fmt::format(".{:x}.new", std::hash<std::string>{}(path.filename().string()));
  if (!write_durably(OpenFile(draft, O_WRONLY | O_CREAT | O_TRUNC), content) ||
      ::rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    ::unlink(draft.c_str());
    return file_error(path, cause);
  }
  // The order of writes matters across a power cut too, so the rename itself must be on disk.
  if (::fsync(OpenFile(folder, O_RDONLY | O_DIRECTORY).get()) != 0) return file_error(folder);
  return {};
}

}  // namespace berth
