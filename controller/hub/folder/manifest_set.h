#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <vector>

#include "base/hash_map.h"
#include "model/objects.h"

namespace berth {

// What a folder of manifests defines, as its files are edited. It errs on the side of keeping: a
// broken file keeps its last good objects, and an object that vanishes is given a moment to turn
// up again, since editors and git replace a file by first taking it away.
class ManifestSet {
 public:
  static constexpr Duration kGrace = std::chrono::seconds{2};

  struct Edits {
    std::vector<Object> applied;
    std::vector<ObjectId> removed;
    std::vector<std::string> problems;
  };

  // A file that is gone has no objects.
  void set_file(const std::filesystem::path& file, Result<std::vector<Object>> content,
                SteadyTime now);

  // What has changed since the last call.
  Edits take_edits(SteadyTime now);
  // When take_edits() may next have a removal.
  std::optional<SteadyTime> next_removal() const;

 private:
  struct Definition {
    std::map<std::filesystem::path, Object> by_file;
    std::optional<Object> applied;
  };

  void resolve(const ObjectId& id, SteadyTime now);
  bool may_be_in_broken_file(SteadyTime missing_since) const;

  std::map<std::filesystem::path, std::vector<ObjectId>> ids_by_file_;
  absl::flat_hash_map<ObjectId, Definition> definitions_;
  std::set<ObjectId> touched_;
  std::map<ObjectId, SteadyTime> missing_since_;
  std::map<std::filesystem::path, SteadyTime> broken_at_;  // When each was last saved broken.
  Edits edits_;
};

}  // namespace berth
