#include "model/fleet/score_index.h"

namespace berth {
namespace {

void fill_cell(std::vector<ScoreIndex::Cell>& column, ClusterId id, const Score* score,
               std::string_view name) {
  if (column.size() <= id) column.resize(id + 1);
  column[id] = {};
  if (score == nullptr) return;
  for (const Json item : score->values().items()) {
    if (item["name"].text() == name) {
      column[id] = {score->valid_until, static_cast<int32_t>(item["value"].integer()), true};
    }
  }
}

}  // namespace

Ptr<Score> ScoreIndex::set(ClusterId id, std::string_view resource_name, Ptr<Score> score) {
  const auto entry = resources_.try_emplace(resource_name).first;
  Resource& resource = entry->second;
  const Score* const after = score.get();
  Ptr<Score> before = std::exchange(resource.by_cluster[id], std::move(score));

  for (const Json item : (after != nullptr ? after->values() : Json()).items()) {
    ++resource.name_counts.try_emplace(item["name"].text()).first->second;
  }
  for (const Json item : (before ? before->values() : Json()).items()) {
    const auto count = resource.name_counts.find(item["name"].text());
    if (--count->second > 0) continue;
    resource.columns.erase(count->first);
    resource.name_counts.erase(count);
  }
  for (auto& [name, column] : resource.columns) fill_cell(column, id, after, name);

  if (after == nullptr) resource.by_cluster.erase(id);
  if (resource.by_cluster.empty()) resources_.erase(entry);
  return before;
}

Ptr<Score> ScoreIndex::get(ClusterId id, std::string_view resource_name) const {
  const Resource* resource = find_value(resources_, resource_name);
  const Ptr<Score>* score = resource == nullptr ? nullptr : find_value(resource->by_cluster, id);
  return score == nullptr ? nullptr : *score;
}

std::span<const ScoreIndex::Cell> ScoreIndex::column(std::string_view resource_name,
                                                     std::string_view name) const {
  const Resource* resource = find_value(resources_, resource_name);
  if (resource == nullptr || !resource->name_counts.contains(name)) return {};
  const auto [column, fresh] = resource->columns.try_emplace(name);
  if (fresh) {
    for (const auto& [id, score] : resource->by_cluster)
      fill_cell(column->second, id, score.get(), name);
  }
  return column->second;
}

std::vector<std::string_view> ScoreIndex::resources() const {
  std::vector<std::string_view> names;
  names.reserve(resources_.size());
  for (const auto& [name, resource] : resources_) names.push_back(name);
  std::ranges::sort(names);
  return names;
}

}  // namespace berth
