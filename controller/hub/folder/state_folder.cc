#include "controller/hub/folder/state_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "base/yaml.h"
#include "model/codec.h"
#include "model/manifest/manifest.h"

namespace berth {
namespace {

std::string state_text(const Object& object) { return to_yaml(encode(object).root()); }

}  // namespace

StateFolder::StateFolder(net::EventLoop& loop, std::filesystem::path folder,
                         std::function<void(const std::string&)> on_problem)
    : folder_(std::move(folder)),
      on_problem_(std::move(on_problem)),
      watch_(loop, [this](const FolderWatch::Changes& changes) { restore(changes); }) {}

StateFolder::~StateFolder() {
  if (lock_ >= 0) ::close(lock_);
}

std::filesystem::path StateFolder::path_of(const ObjectId& id) const {
  // A name may be longer than a file's can be; '_' is in no name, so the halves cannot clash.
  constexpr size_t kLongestStem = 200;
  const std::filesystem::path kind = folder_ / id.key.ns / info(id.kind).plural;
  const std::string& name = id.key.name;
  if (name.size() <= kLongestStem) return kind / (name + ".yaml");
  return kind / (name.substr(0, kLongestStem) + "_") / ("_" + name.substr(kLongestStem) + ".yaml");
}

Result<> StateFolder::lock() {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) return unavailable("{}: {}", printable(folder_.string()), error.message());
  lock_ = ::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock_ >= 0 && ::flock(lock_, LOCK_EX | LOCK_NB) == 0) return {};
  return unavailable("{}: {}", printable(folder_.string()),
                     errno == EWOULDBLOCK ? "another controller is using it"
                                          : std::generic_category().message(errno));
}

Result<std::vector<Object>> StateFolder::open() {
  if (const Result<> locked = lock(); !locked) return error_of(locked);
  const auto files = manifest_files(
      folder_, [&](const std::filesystem::path& folder) { (void)watch_.add(folder); });
  if (!files) return error_of(files);
  std::vector<Object> objects;
  for (const std::filesystem::path& file : *files) {
    const Result<Manifests> parsed = read_file(file).and_then(
        [&](const std::string& text) { return parse_manifests(text, file.native(), "default"); });
    if (!parsed) return error_of(parsed);
    if (parsed->objects.size() != 1 || path_of(id_of(parsed->objects[0])) != file) {
      return invalid("{}: the controller did not write this; a state folder holds nothing else",
                     printable(file.string()));
    }
    objects.push_back(parsed->objects[0]);
    saved_.emplace(file, parsed->objects[0]);
  }
  return objects;
}

Result<> StateFolder::save(const Object& object) {
  const std::filesystem::path file = path_of(id_of(object));
  if (Result<> written = replace_file(file, state_text(object)); !written) return written;
  saved_.insert_or_assign(file, object);
  // Without a watch, the poll still finds a deleted file.
  (void)watch_.add(file.parent_path());
  return {};
}

Result<> StateFolder::remove(const ObjectId& id) {
  const std::filesystem::path file = path_of(id);
  if (!saved_.contains(file)) return {};
  std::error_code error;
  std::filesystem::remove(file, error);
  if (error) return unavailable("{}: {}", printable(file.string()), error.message());
  saved_.erase(file);
  return {};
}

void StateFolder::restore(const FolderWatch::Changes& changes) {
  for (const auto& [file, object] : saved_) {
    std::error_code ignored;
    const bool intact = changes.files.contains(file)
                            ? read_file(file) == Result<std::string>(state_text(object))
                            : !changes.anything || std::filesystem::exists(file, ignored);
    if (intact) continue;
    const Result<> put_back = save(Object(object));
    on_problem_(put_back ? fmt::format("{}: something else changed it, and it has been put back",
                                       printable(file.string()))
                         : put_back.error().message);
  }
}

}  // namespace berth
