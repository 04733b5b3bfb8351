#include "plugins/builtin/affinity/neighbours.h"
#include "plugins/builtin/descriptors.h"
#include "plugins/framework/admission.h"

namespace berth {
namespace {

class PlacementAffinity final : public Filter, public PostFilter {
 public:
  PlacementAffinity(Neighbours neighbours, const Books& books)
      : neighbours_(std::move(neighbours)), books_(books) {}

  bool serves(Point point) const override {
    return point != kPostFilterPoint || neighbours_.seeks_company();
  }
  Scope scope() const override { return Scope::kNewPicks; }
  void add_inputs(std::vector<Input>& inputs) const override { neighbours_.add_inputs(inputs); }

  void await(const Handle& handle, Awaited& awaited) const override {
    if (!neighbours_.has_rules() && rivals_.empty()) return;
    awaited.topics.push_back(topics::placements(handle.placement.meta.key.ns));
    for (const auto* ties : {&companions_, &rivals_}) {
      for (const auto& [peer, label] : *ties) {
        awaited.topics.push_back(topics::decisions(peer));
        // The label may change on a cluster of the peer's, which this placement cannot even pick.
        if (!label.empty()) awaited.topics.push_back(topics::anywhere(label_input(label)));
      }
    }
  }

  Status pre_filter(const Handle& handle) override {
    companions_ = neighbours_.companions(handle);
    rivals_ = neighbours_.rivals(handle);
    needs_company_ =
        neighbours_.seeks_company() &&
        !neighbours_.near(handle.fleet, companions_, handle.fleet.clusters().live()).empty();
    if (neighbours_.seeks_company() && !needs_company_ &&
        !neighbours_.may_go_first(handle.placement))
      return Status::unresolvable("no placement that affinity.with selects has a cluster yet");
    return needs_company_ || !rivals_.empty() ? Status() : Status::skip();
  }

  Status filter(const Handle& handle, ClusterBits& clusters) override {
    if (needs_company_) clusters = neighbours_.near(handle.fleet, companions_, clusters);
    clusters -= neighbours_.near(handle.fleet, rivals_, clusters);
    return {};
  }

  // To preempt a companion would take away the reason for going there.
  Status review(const Handle& handle, std::span<const Nomination> /*chosen*/,
                Spared& spared) override {
    for (const Neighbours::Tie& companion : companions_) {
      for (const ClusterId id :
           books_.clusters_of(handle.fleet, companion.peer, Books::Leavers::kCount))
        spared.emplace(id, companion.peer);
    }
    return {};
  }

  std::string why_not(const Handle& handle, ClusterId id) const override {
    for (const Neighbours::Tie& rival : rivals_) {
      if (!neighbours_.near(handle.fleet, {&rival, 1}, {id}).empty()) return rival.objection();
    }
    return "not near any placement that affinity.with selects";
  }

  std::vector<Tally> tally(const Handle& /*handle*/, const ClusterBits& rejected) const override {
    const size_t count = rejected.count();
    return {{fmt::format("{} an affinity to other placements", count == 1 ? "breaks" : "break"),
             count}};
  }

 private:
  Neighbours neighbours_;
  const Books& books_;
  // As pre_filter() last found them.
  std::vector<Neighbours::Tie> companions_;
  std::vector<Neighbours::Tie> rivals_;
  bool needs_company_ = false;
};

}  // namespace

Descriptor descriptors::placement_affinity() {
  return {.name = "PlacementAffinity",
          .description =
              "Picks clusters near, or away from, those of other placements in the namespace.",
          .points = kPreFilterPoint | kFilterPoint,
          .annotation_schema = R"(
affinity:
  type: object
  properties:
    with: &rule
      type: object
      required: [placementSelector]
      properties:
        placementSelector: {$ref: labelSelector}
        topologyKey: {type: string, format: qualified-name}
    apartFrom: *rule
)",
          .build = [](const Setup& setup) -> Built {
            Result<Neighbours> neighbours = Neighbours::of(setup);
            if (!neighbours) return error_of(neighbours);
            return std::make_unique<PlacementAffinity>(*std::move(neighbours), setup.books);
          }};
}

}  // namespace berth
