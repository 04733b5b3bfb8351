#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "base/error.h"
#include "net/event_loop.h"

namespace berth {

// Says when the files in some folders have changed and then been left alone for a moment, so
// that one save, or one `git pull`, is seen whole.
class FolderWatch {
 public:
  struct Changes {
    std::set<std::filesystem::path> files;
    bool anything = false;  // More than `files` may have changed.
  };

  FolderWatch(net::EventLoop& loop, std::function<void(const Changes&)> on_changes);
  FolderWatch(const FolderWatch&) = delete;
  FolderWatch& operator=(const FolderWatch&) = delete;
  ~FolderWatch();

  // Not its subfolders. A folder may be added again, as it must be once it has been replaced.
  Result<> add(const std::filesystem::path& folder);
  // Somebody has written to it, and has not closed it yet.
  bool is_being_written(const std::filesystem::path& file) const;

 private:
  void read_events();
  void poll();
  void report_when_quiet();

  std::function<void(const Changes&)> on_changes_;
  int descriptor_;
  std::unique_ptr<net::ReadableWatch> readable_;
  std::map<int, std::filesystem::path> folders_;
  std::map<std::filesystem::path, SteadyTime> open_for_writing_;
  Changes changes_;
  SteadyTime first_change_;
  net::Timer quiet_;
  net::Timer poll_;
};

}  // namespace berth
