#include "client/sources/page_follower.h"

namespace berth::client {
namespace {

std::vector<DecisionChange::Entry> only_in(const std::set<std::string>& these,
                                           const std::set<std::string>& others) {
  std::vector<DecisionChange::Entry> entries;
  for (const std::string& cluster : these) {
    if (!others.contains(cluster)) entries.push_back({cluster, "written by another"});
  }
  return entries;
}

}  // namespace

void PageFollower::start_list() {
  fleet_.decisions().for_each([&](const Ptr<Page>& page) { unlisted_.insert(page->meta.key); });
}

void PageFollower::end_list() {
  for (const Key& key : std::exchange(unlisted_, {})) set(key, nullptr);
}

void PageFollower::set(const Key& key, const Ptr<Page>& page) {
  unlisted_.erase(key);
  for (const Ptr<Page>& version : {fleet_.decisions().page(key), page}) {
    if (!version || version->placement().empty()) continue;
    const Key placement{key.ns, std::string(version->placement())};
    if (!before_.contains(placement)) before_[placement] = clusters_of(placement);
  }
  page ? fleet_.apply(page) : fleet_.erase({Kind::kPage, key});
}

std::vector<DecisionChange> PageFollower::take_changes(WallTime now) {
  std::vector<DecisionChange> changes;
  for (const auto& [placement, was] : std::exchange(before_, {})) {
    const std::set<std::string> is = clusters_of(placement);
    if (is != was) changes.push_back({placement, now, only_in(is, was), only_in(was, is)});
  }
  return changes;
}

std::set<std::string> PageFollower::clusters_of(const Key& placement) const {
  std::set<std::string> names;
  for (const auto& [name, page] : fleet_.decisions().holding(placement).pages()) {
    for (const ClusterId id : page.clusters) names.insert(fleet_.ids().name(id));
  }
  return names;
}

}  // namespace berth::client
