#include "test/e2e/support/consumer.h"

#include <algorithm>

#include "plugins/testing/builders.h"

namespace berth::test {
namespace {

kube::Query all_pages() {
  return {.path = kube::collection_path({info(Kind::kPage).api_version, info(Kind::kPage).plural})};
}

}  // namespace

Consumer::Consumer(const kube::Endpoint::Shared& hub)
    : client_(hub, {.thread_name = "consumer"}), reflector_(client_, all_pages(), events()) {
  (void)removals();
}

std::pair<Key, Consumer::SeenPage> Consumer::read_page(Json object) {
  const Json metadata = object["metadata"];
  const std::string name_space = metadata["namespace"].string();
  SeenPage page{{name_space, metadata["labels"][kPlacementLabel].string()},
                metadata["resourceVersion"].string()};
  for (const Json decision : object["status"]["decisions"].items())
    page.clusters.push_back(decision["clusterName"].string());
  return {Key{name_space, metadata["name"].string()}, std::move(page)};
}

kube::ReflectorEvents Consumer::events() {
  return {.list_started = [this] { listed_.clear(); },
          .list_item = [this](Json item) { listed_.insert(read_page(item)); },
          .list_complete =
              [this](std::string_view) {
                const std::lock_guard lock(mutex_);
                replace(std::exchange(pages_, {}), listed_);
                lists_++;
              },
          .changed =
              [this](kube::Change change, Json item) {
                const std::lock_guard lock(mutex_);
                const std::pair<Key, SeenPage> page = read_page(item);
                Pages gone;
                gone.insert(pages_.extract(page.first));
                replace(gone, change == kube::Change::kDeleted ? Pages{} : Pages{page});
                ++changes_;
              }};
}

void Consumer::replace(const Pages& gone, const Pages& come) {
  for (const auto& [key, page] : come) {
    pages_[key] = page;
    held_[page.placement].insert(page.clusters.begin(), page.clusters.end());
  }
  for (const auto& [key, page] : gone) {
    std::multiset<std::string>& held = held_[page.placement];
    for (const std::string& cluster : page.clusters) {
      held.erase(held.find(cluster));
      if (!held.contains(cluster)) removals_.push_back(page.placement.text() + " -" + cluster);
    }
  }
}

Names Consumer::clusters(std::string_view placement) const {
  const std::lock_guard lock(mutex_);
  Names names;
  if (const auto held = held_.find(testing::key(placement)); held != held_.end())
    std::ranges::unique_copy(held->second, std::back_inserter(names));
  return names;
}

Names Consumer::await(std::string_view placement, Names wanted, Duration timeout) const {
  std::ranges::sort(wanted);
  Names seen;
  wait_until([&] { return (seen = clusters(placement)) == wanted; }, timeout);
  return seen;
}

bool Consumer::has_caught_up() {
  Pages latest;
  const Result<std::string> listed =
      kube::list_all(client_, all_pages(), [&](Json item) { latest.insert(read_page(item)); });
  const std::lock_guard lock(mutex_);
  return listed && lists_ > 0 && latest == pages_;
}

Names Consumer::removals() {
  if (!wait_until([this] { return has_caught_up(); }))
    throw std::runtime_error("the consumer did not catch up with the hub");
  const std::lock_guard lock(mutex_);
  return removals_;
}

size_t Consumer::changes() const {
  const std::lock_guard lock(mutex_);
  return changes_;
}

}  // namespace berth::test
