#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/files.h"
#include "base/hash_map.h"
#include "base/text.h"
#include "model/manifest/manifest.h"

namespace berth {
namespace {

namespace fs = std::filesystem;

bool has_manifest_extension(const fs::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

// Gathers the objects of several paths, and remembers where each came from.
class ManifestLoader {
 public:
  explicit ManifestLoader(std::string_view default_namespace)
      : default_namespace_(default_namespace) {}

  Manifests manifests;

  Result<> load(const std::string& path) {
    first_file_of_path_ = files_.size();
    if (path == "-") return load_file("/dev/stdin", "<stdin>");
    if (std::error_code ignored; !fs::is_directory(path, ignored)) return load_file(path, path);
    const Result<std::vector<fs::path>> files = manifest_files(path);
    if (!files) return error_of(files);
    for (const fs::path& file : *files) {
      if (Result<> loaded = load_file(file, file.string()); !loaded) return loaded;
    }
    return {};
  }

 private:
  struct Origin {
    size_t file;
    size_t position;
  };

  Result<> load_file(const fs::path& path, const std::string& shown) {
    Result<Manifests> parsed = read_file(path).and_then(
        [&](const std::string& text) { return parse_manifests(text, shown, default_namespace_); });
    if (!parsed) return error_of(parsed);
    files_.push_back(printable(shown));
    for (const auto& [kind, count] : parsed->skipped) manifests.skipped[kind] += count;
    origins_.reserve(origins_.size() + parsed->objects.size());
    for (Object& object : parsed->objects) {
      const auto [entry, fresh] =
          origins_.try_emplace(id_of(object), Origin{files_.size() - 1, manifests.objects.size()});
      Origin& origin = entry->second;
      if (fresh) {
        manifests.objects.push_back(std::move(object));
      } else if (origin.file < first_file_of_path_) {
        manifests.objects[origin.position] = std::move(object);
        origin.file = files_.size() - 1;
      } else {
        return invalid("{}: {} is also defined in {}", files_.back(), entry->first.text(),
                       files_[origin.file]);
      }
    }
    return {};
  }

  std::string_view default_namespace_;
  std::vector<std::string> files_;
  size_t first_file_of_path_ = 0;
  absl::flat_hash_map<ObjectId, Origin> origins_;
};

}  // namespace

Result<std::vector<fs::path>> manifest_files(
    const fs::path& folder, const std::function<void(const fs::path&)>& on_folder) {
  std::vector<fs::path> files;
  on_folder(folder);
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink,
                                         error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    std::error_code vanished;
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_directory(vanished)) {
      on_folder(entry->path());
    } else if (has_manifest_extension(entry->path()) && !entry->is_other(vanished)) {
      files.push_back(entry->path());
    }
  }
  if (error) return unavailable("{}: {}", printable(folder.string()), error.message());
  std::ranges::sort(files, {},
                    [](const fs::path& path) -> const std::string& { return path.native(); });
  return files;
}

Result<Manifests> load_manifests(std::span<const std::string> paths,
                                 std::string_view default_namespace) {
  ManifestLoader loader(default_namespace);
  for (const std::string& path : paths) {
    if (const Result<> loaded = loader.load(path); !loaded) return error_of(loaded);
  }
  return std::move(loader.manifests);
}

}  // namespace berth
