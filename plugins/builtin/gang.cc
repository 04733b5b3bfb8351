#include "plugins/builtin/gang.h"

#include "plugins/builtin/descriptors.h"
#include "plugins/framework/admission.h"
#include "plugins/framework/memos.h"
#include "plugins/framework/terms.h"

namespace berth {
namespace {

// Each member that waits tries to place all the others.
constexpr size_t kMostMembers = 64;

// It decides only whether a member starts. One that runs is never kept from replacing a cluster.
class Gang final : public Permit {
 public:
  explicit Gang(const Setup& setup)
      : name_(setup.annotations["gang"]["name"].text()),
        size_(setup.annotations["gang"]["size"].integer()),
        books_(setup.books),
        groups_(setup.shared.get<PlacementGroups>()) {}

  void await(const Handle& handle, Awaited& awaited) const override {
    awaited.topics.push_back(topics::placements(handle.placement.meta.key.ns));
    if (members(handle).size() > kMostMembers) return;
    // Members are placed one after another, so other scores may let them all fit, and Balance's
    // changes wake nobody.
    if (handle.held.empty()) awaited.time = handle.now + std::chrono::minutes{1};
    for (const Key& member : members(handle)) {
      if (member != handle.placement.meta.key) awaited.topics.push_back(topics::decisions(member));
    }
  }

  Status permit(const Handle& handle, const Draft& draft, const PlaceAlso& place_also) override {
    if (!handle.held.empty()) return {};
    if (members(handle).size() > kMostMembers)
      return Status::unschedulable(fmt::format("gang {} has over {} members", name_, kMostMembers));
    const Key& own = handle.placement.meta.key;
    const int64_t wanted = handle.placement.spec()["numberOfClusters"].integer(1);
    if (std::ssize(draft.seats) < wanted)
      return Status::unschedulable(
          fmt::format("gang {} starts only with all {} of this member's clusters", name_, wanted));

    size_t ready = 1;
    std::vector<Key> waiting;
    for (const Key& member : members(handle)) {
      if (member == own) continue;
      if (books_.clusters_of(handle.fleet, member, Books::Leavers::kCount).empty()) {
        waiting.push_back(member);
      } else {
        ++ready;
      }
    }
    if (ready + waiting.size() < size_)
      return waits(ready + waiting.size(), "the others do not exist yet");

    std::string first_cause;
    for (const Key& member : waiting) {
      // Members beyond the size start by themselves.
      if (ready >= size_) break;
      Status placed = place_also(member);
      if (placed.unfinished()) return placed;
      ready += placed.ok() ? 1 : 0;
      if (!placed.ok() && first_cause.empty())
        first_cause = fmt::format("{} {}", member.name, placed.message);
    }
    return ready >= size_ ? Status() : waits(ready, first_cause);
  }

 private:
  std::span<const Key> members(const Handle& handle) const {
    return groups_.members(
        handle.fleet, handle.placement.meta.key.ns, "gang",
        [&](const Placement& placement) { return gang_of(books_, placement); }, name_);
  }

  Status waits(size_t ready, std::string_view cause) const {
    return Status::unschedulable(
        fmt::format("waiting for gang {}, {} of {}: {}", name_, ready, size_, cause));
  }

  std::string name_;
  size_t size_;
  const Books& books_;
  PlacementGroups& groups_;
};

}  // namespace

std::string gang_of(const Books& books, const Placement& placement) {
  if (!placement.annotations()["placement.berth/gang"]) return "";
  return books.peer(placement.meta.key)->terms.annotations["gang"]["name"].string();
}

Descriptor descriptors::gang() {
  return {
      .name = "Gang",
      .description =
          "Starts the placements of a gang together, each with all its clusters, or not at all.",
      .points = kPermitPoint,
      .annotation_schema =
          "{gang: {type: object, required: [name, size], properties: {name: {type: string, "
          "format: dns-label}, size: {type: integer, minimum: 1, maximum: 64}}}}",
      .build = [](const Setup& setup) -> Built {
        if (!setup.annotations["gang"]) return nullptr;
        return std::make_unique<Gang>(setup);
      }};
}

}  // namespace berth
