#include "controller/hub/folder/manifest_set.h"

#include "base/text.h"
#include "model/codec.h"

namespace berth {

void ManifestSet::set_file(const std::filesystem::path& file, Result<std::vector<Object>> content,
                           SteadyTime now) {
  if (!content) {
    broken_at_[file] = now;
    edits_.problems.push_back(content.error().message);
    return;
  }
  broken_at_.erase(file);
  std::vector<ObjectId>& ids = ids_by_file_[file];
  for (ObjectId& id : std::exchange(ids, {})) {
    definitions_.at(id).by_file.erase(file);
    touched_.insert(std::move(id));
  }
  for (Object& object : *content) {
    ids.push_back(id_of(object));
    touched_.insert(ids.back());
    definitions_[ids.back()].by_file.emplace(file, std::move(object));
  }
  if (ids.empty()) ids_by_file_.erase(file);
}

void ManifestSet::resolve(const ObjectId& id, SteadyTime now) {
  Definition& definition = definitions_.at(id);
  if (definition.by_file.empty()) {
    missing_since_.try_emplace(id, now);
    return;
  }
  missing_since_.erase(id);
  auto& [file, object] = *definition.by_file.begin();
  if (definition.by_file.size() > 1) {
    edits_.problems.push_back(fmt::format("{}: {} is also defined in {}",
                                          printable(definition.by_file.rbegin()->first.string()),
                                          id.text(), printable(file.string())));
  } else if (definition.applied && encode(*definition.applied) == encode(object)) {
    object = *definition.applied;
  } else {
    definition.applied = object;
    edits_.applied.push_back(object);
  }
}

// An object may have moved into a file that was saved broken at about the time that it vanished.
bool ManifestSet::may_be_in_broken_file(SteadyTime missing_since) const {
  return std::ranges::any_of(
      broken_at_, [&](const auto& broken) { return broken.second + kGrace >= missing_since; });
}

ManifestSet::Edits ManifestSet::take_edits(SteadyTime now) {
  for (const ObjectId& id : std::exchange(touched_, {})) resolve(id, now);
  // What vanished together goes together.
  if (next_removal().value_or(SteadyTime::max()) <= now) {
    std::erase_if(missing_since_, [&](const auto& missing) {
      if (may_be_in_broken_file(missing.second)) return false;
      if (definitions_.extract(missing.first).mapped().applied)
        edits_.removed.push_back(missing.first);
      return true;
    });
  }
  return std::exchange(edits_, {});
}

std::optional<SteadyTime> ManifestSet::next_removal() const {
  std::optional<SteadyTime> latest;
  for (const auto& [id, since] : missing_since_) {
    if (!may_be_in_broken_file(since)) latest = std::max(latest.value_or(since), since + kGrace);
  }
  return latest;
}

}  // namespace berth
