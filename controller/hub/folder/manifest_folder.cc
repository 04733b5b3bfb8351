#include "controller/hub/folder/manifest_folder.h"

#include <absl/strings/str_join.h>
#include <sys/stat.h>

#include "base/files.h"
#include "model/manifest/manifest.h"

namespace berth {

namespace fs = std::filesystem;

ManifestFolder::ManifestFolder(net::EventLoop& loop, fs::path folder, Events events)
    : folder_(std::move(folder)),
      events_(std::move(events)),
      watch_(loop, [this](const FolderWatch::Changes& changes) { on_changes(changes); }),
      removal_(loop) {}

Result<std::vector<Object>> ManifestFolder::load() {
  if (const Result<> scanned = scan(); !scanned) return error_of(scanned);
  ManifestSet::Edits edits = take_edits();
  if (!edits.problems.empty()) return invalid("{}", absl::StrJoin(edits.problems, "\n"));
  return std::move(edits.applied);
}

void ManifestFolder::on_changes(const FolderWatch::Changes& changes) {
  // Any other name may be a link that manifests are reached through, as in a mounted ConfigMap.
  if (changes.anything || !std::ranges::all_of(changes.files, [&](const fs::path& file) {
        return stamps_.contains(file);
      })) {
    const Result<> scanned = scan();
    const std::string problem = scanned ? "" : scanned.error().message;
    if (std::exchange(scan_problem_, problem) != problem && !scanned)
      events_.edited({.problems = {problem}});
  } else {
    for (const fs::path& file : changes.files) read(file);
  }
  publish();
}

Result<> ManifestFolder::scan() {
  // Each folder is watched before it is read, so that no edit falls between the two.
  Result<> watched;
  const Result<std::vector<fs::path>> files = manifest_files(folder_, [&](const fs::path& folder) {
    if (watched) watched = watch_.add(folder);
  });
  if (!files) return error_of(files);
  std::vector<fs::path> gone;
  for (const auto& [file, stamp] : stamps_) {
    if (!std::ranges::binary_search(*files, file.native(), {}, &fs::path::native))
      gone.push_back(file);
  }
  for (const fs::path& file : gone) forget(file);
  for (const fs::path& file : *files) read(file);
  return watched;
}

void ManifestFolder::read(const fs::path& file) {
  struct stat facts{};
  if (::stat(file.c_str(), &facts) != 0 && ::lstat(file.c_str(), &facts) != 0) return forget(file);
  if (watch_.is_being_written(file)) return;
  const Stamp stamp{facts.st_ino, facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
  if (std::exchange(stamps_[file], stamp) == stamp) return;

  Result<Manifests> parsed = read_file(file).and_then(
      [&](const std::string& text) { return parse_manifests(text, file.native(), "default"); });
  if (!parsed) return set_.set_file(file, error_of(parsed), net::steady_now());
  for (const auto& [kind, count] : parsed->skipped) skipped_[kind] += count;
  set_.set_file(file, std::move(parsed->objects), net::steady_now());
}

void ManifestFolder::forget(const fs::path& file) {
  stamps_.erase(file);
  set_.set_file(file, std::vector<Object>(), net::steady_now());
}

ManifestSet::Edits ManifestFolder::take_edits() {
  if (std::exchange(skipped_kinds_told_, skipped_.size()) != skipped_.size())
    events_.notice(Manifests{.skipped = skipped_}.notice());
  return set_.take_edits(net::steady_now());
}

void ManifestFolder::publish() {
  // While the folder cannot be read whole, what is missing from it means nothing.
  if (!scan_problem_.empty()) return removal_.cancel();
  events_.edited(take_edits());
  if (const std::optional<SteadyTime> next = set_.next_removal()) {
    removal_.at(*next, [this] { on_changes({.anything = true}); });
  }
}

}  // namespace berth
