#include "base/text.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/builtin/gang.h"
#include "plugins/framework/memos.h"
#include "plugins/framework/strategy.h"

namespace berth {
namespace {

// Empty for a placement that can have no siblings.
std::string family_name(std::string_view gang, const Placement& placement) {
  if (!gang.empty()) return fmt::format("gang {}", gang);
  const Json owner = placement.controller();
  return owner ? fmt::format("{} {}", owner["kind"].text(), owner["name"].text()) : "";
}

// How many decisions each family has. A move does not change that, so one count serves a whole
// pass.
class FamilySizes final : public SharedState {
 public:
  size_t& of(const std::string& ns, const std::string& family) { return sizes_[ns][family]; }

  void observe(const Change& change) override {
    const std::optional<Object>& object = change.after ? change.after : change.before;
    if (object && (kind_of(*object) == Kind::kPage || kind_of(*object) == Kind::kPlacement))
      sizes_.erase(meta_of(*object).key.ns);
  }

 private:
  StringMap<StringMap<size_t>> sizes_;  // 0 until counted.
};

class SeparateSiblings final : public Strategy {
 public:
  SeparateSiblings(std::string family, const Setup& setup)
      : family_(std::move(family)),
        books_(setup.books),
        groups_(setup.shared.get<PlacementGroups>()),
        sizes_(setup.shared.get<FamilySizes>()) {}

  void propose(const Survey& survey, std::vector<Proposal>& proposals) override {
    const Handle& handle = survey.handle;
    const std::span<const Key> family = members(handle);
    if (family.size() < 2) return;
    for (const Booking& decision : survey.decisions) {
      const size_t stacked = stacked_on(handle, family, decision.cluster);
      // No share is smaller than that of the whole fleet, which is cheaper to find.
      if (stacked < 2 || stacked <= even_share(handle, handle.fleet.clusters().live())) continue;
      const size_t share = even_share(handle, survey.feasible());
      if (stacked <= share) continue;
      proposals.push_back(
          {decision.cluster,
           fmt::format("{} placements of {} share the cluster, and an even share is {}", stacked,
                       printable(family_), share),
           [this, &handle, share](ClusterBits& destinations) {
             destinations -= having_share(handle, share);
           }});
    }
  }

  // Where every destination has its share, there is nowhere that it would be moved on to.
  void rule_out(const Prospect& prospect, ClusterBits& destinations) override {
    const Handle& handle = prospect.handle;
    ClusterBits roomy =
        destinations - having_share(handle, even_share(handle, prospect.eligible | handle.held));
    if (!roomy.empty()) destinations = std::move(roomy);
  }

 private:
  std::span<const Key> members(const Handle& handle) const {
    return groups_.members(
        handle.fleet, handle.placement.meta.key.ns, "family",
        [&](const Placement& other) { return family_name(gang_of(books_, other), other); },
        family_);
  }

  bool stays(const Handle& handle, const Key& member, ClusterId id) const {
    return books_.departure(member, handle.fleet.ids().name(id)) == nullptr;
  }

  void for_each_decision(const Handle& handle, auto&& visit) const {
    for (const Key& member : members(handle)) {
      for (const auto& [id, amounts] : books_.ledger.account(member).clusters) {
        if (stays(handle, member, id)) visit(member, id);
      }
    }
  }

  size_t stacked_on(const Handle& handle, std::span<const Key> family, ClusterId id) const {
    return std::ranges::count_if(books_.ledger.tenants(id), [&](const Ledger::Account* tenant) {
      const Key& key = tenant->placement;
      return key.ns == family[0].ns && std::ranges::binary_search(family, key) &&
             stays(handle, key, id);
    });
  }

  size_t even_share(const Handle& handle, const ClusterBits& clusters) const {
    size_t& size = sizes_.of(handle.placement.meta.key.ns, family_);
    if (size == 0)
      for_each_decision(handle, [&](const Key& /*member*/, ClusterId /*id*/) { ++size; });
    const size_t count = std::max<size_t>(clusters.count(), 1);
    return (size + count - 1) / count;
  }

  // The clusters on which the other siblings have that many decisions.
  ClusterBits having_share(const Handle& handle, size_t share) const {
    absl::flat_hash_map<ClusterId, size_t> counts;
    ClusterBits found;
    for_each_decision(handle, [&](const Key& member, ClusterId id) {
      if (member != handle.placement.meta.key && ++counts[id] == share) found.insert(id);
    });
    return found;
  }

  std::string family_;
  const Books& books_;
  PlacementGroups& groups_;
  FamilySizes& sizes_;
};

}  // namespace

Descriptor descriptors::separate_siblings() {
  return {.name = "SeparateSiblings",
          .description =
              "Moves placements of one gang or owner off clusters that have more than an even "
              "share of them.",
          .points = kBalancePoint,
          .build = [](const Setup& setup) -> Built {
            std::string family =
                family_name(setup.annotations["gang"]["name"].text(), setup.placement);
            if (family.empty()) return nullptr;
            return std::make_unique<SeparateSiblings>(std::move(family), setup);
          }};
}

}  // namespace berth
