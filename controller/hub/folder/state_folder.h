#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <vector>

#include "controller/hub/folder/folder_watch.h"
#include "model/objects.h"

namespace berth {

// What the controller has written, as one YAML file for each object:
// <folder>/<namespace>/<plural>/<name>.yaml. Only one process may have it open, and a file that
// anybody else changes or deletes meanwhile is put back.
class StateFolder {
 public:
  StateFolder(net::EventLoop& loop, std::filesystem::path folder,
              std::function<void(const std::string&)> on_problem);
  StateFolder(const StateFolder&) = delete;
  StateFolder& operator=(const StateFolder&) = delete;
  ~StateFolder();

  // Creates it if need be, and reads it.
  Result<std::vector<Object>> open();
  bool has(const ObjectId& id) const { return saved_.contains(path_of(id)); }
  Result<> save(const Object& object);
  // Nothing happens if it was never saved.
  Result<> remove(const ObjectId& id);

 private:
  std::filesystem::path path_of(const ObjectId& id) const;
  Result<> lock();
  void restore(const FolderWatch::Changes& changes);

  std::filesystem::path folder_;
  std::function<void(const std::string&)> on_problem_;
  int lock_ = -1;
  std::map<std::filesystem::path, Object> saved_;
  FolderWatch watch_;
};

}  // namespace berth
