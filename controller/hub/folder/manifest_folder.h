#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "controller/hub/folder/folder_watch.h"
#include "controller/hub/folder/manifest_set.h"

namespace berth {

// Reads a folder of manifests, and follows its edits.
class ManifestFolder {
 public:
  struct Events {
    std::function<void(ManifestSet::Edits)> edited;
    std::function<void(const std::string&)> notice;
  };

  ManifestFolder(net::EventLoop& loop, std::filesystem::path folder, Events events);

  // Reads it for the first time. Any problem is an error, as there is nothing good to fall back on.
  Result<std::vector<Object>> load();

 private:
  // Differs whenever the content may.
  using Stamp = std::tuple<uint64_t, int64_t, int64_t, int64_t>;

  void on_changes(const FolderWatch::Changes& changes);
  Result<> scan();
  void read(const std::filesystem::path& file);
  void forget(const std::filesystem::path& file);
  ManifestSet::Edits take_edits();
  void publish();

  std::filesystem::path folder_;
  Events events_;
  FolderWatch watch_;
  ManifestSet set_;
  std::map<std::filesystem::path, Stamp> stamps_;
  std::map<std::string, size_t> skipped_;
  size_t skipped_kinds_told_ = 0;
  std::string scan_problem_;
  net::Timer removal_;
};

}  // namespace berth
