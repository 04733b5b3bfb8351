#include "plugins/testing/builders.h"
#include "test/simulation/world/story.h"

namespace berth::simulation {
namespace {

using namespace std::chrono_literals;
using testing::cluster;

constexpr std::string_view kCpuScore =
    "{scoreCoordinate: {type: AddOn, addOn: {resourceName: usage, scoreName: cpu}}}";

// Anchors are clusters that always fit, and whose names sort first. So a placement that selects
// all, or a fixed number with the default prioritizers, has no reason ever to lose one.
class DefaultProfileStory final : public Story {
 public:
  explicit DefaultProfileStory(Dice& dice)
      : dice_(dice),
        large_(dice.percent(4)),
        tampering_(dice.percent(20)),
        canonical_(dice.percent(25)) {}

  SchedulerOptions options() const override {
    return {.outage = {.min_clusters = 3}, .canonical_pages = canonical_};
  }

  void begin(ObjectStore& hub, WallTime now) override {
    hub.apply(testing::cluster_set("global"));
    for (const char* name : {"one/global", "two/global"}) hub.apply(testing::binding(name));
    anchors_ = large_ ? dice_.one_of({96, 99, 197, 230}) : dice_.between(3, 8);
    for (int i = 0; i < anchors_; ++i) edit_anchor(hub, i);
    for (int i = 0; i < kOthers; ++i) edit_other(hub, now);
    for (int i = 0; i < 3; ++i) edit_placement(hub);
  }

  void edit(ObjectStore& hub, WallTime now) override {
    const size_t roll = dice_.below(100);
    if (roll < 35) return edit_other(hub, now);
    if (roll < 45) return edit_anchor(hub, dice_.between(0, anchors_ - 1));
    if (roll < 60) {
      const WallTime until =
          dice_.percent(50) ? kNever : now + std::chrono::seconds{dice_.between(-5, 60)};
      return hub.apply(
          testing::score(dice_.percent(50) ? other_name() : anchor_name(dice_.between(0, 2)),
                         "usage", {{"cpu", dice_.between(-100, 100)}}, until));
    }
    if (roll < 64)
      return hub.apply(testing::cluster_set(
          "global", (set_broken_ = !set_broken_) ? "{matchLabels: {'no good': x}}" : "{}"));
    if (roll < 72 && tampering_) return tamper(hub);
    edit_placement(hub);
  }

  std::string check_write(const ObjectStore& hub, const ObjectId& id, const Object* before,
                          WallTime /*now*/) override {
    if (id.kind != Kind::kPage) return "";
    if (const Object* after = hub.find(id)) {
      const auto& decisions = std::get<Ptr<Page>>(*after)->decisions;
      if (decisions && decisions->size() > kPageCapacity) return "a page is overfull";
    }
    const Key owner{id.key.ns, std::string(placement_in_page_name(id.key.name))};
    if (before == nullptr || owner.name == "free" || tampered_.contains(owner)) return "";
    const std::multiset<std::string> listed = listed_for(hub, owner);
    for (const Decision& decision :
         std::get<Ptr<Page>>(*before)->decisions.value_or(std::vector<Decision>())) {
      if (decision.cluster.starts_with("a-") && !listed.contains(decision.cluster))
        return owner.text() + " lost " + decision.cluster;
    }
    return "";
  }

  std::string check_settled(const ObjectStore& hub, WallTime /*now*/) override {
    std::multiset<std::string> fitting;
    for (const Object& object : hub.all(Kind::kCluster)) {
      const Cluster& member = *std::get<Ptr<Cluster>>(object);
      const bool repels =
          !member.taints.empty() && member.taints[0].type.effect == TaintEffect::kNoSelect;
      if (!repels && member.label("env") == "prod") fitting.insert(member.name());
    }
    for (const auto& [key, misconfigured] : misconfigured_) {
      if (const std::string fault = check_layout(hub, key); !fault.empty())
        return key.text() + ": " + fault;
      if (misconfigured || set_broken_) continue;
      const std::multiset<std::string> listed = listed_for(hub, key);
      if (!std::ranges::includes(fitting, listed))
        return key.text() + " has a cluster that does not fit";
      if (key.name != "free" && listed.size() != (key.name == "all" ? fitting.size() : kFew))
        return key.text() + " has the wrong number of clusters";
    }
    return "";
  }

 private:
  static constexpr int kOthers = 6;
  static constexpr size_t kFew = 3;

  static std::string anchor_name(int number) { return fmt::format("a-{:03}", number); }
  std::string other_name() { return fmt::format("z-{}", dice_.below(kOthers)); }

  testing::ClusterBuilder placed(std::string name) {
    testing::ClusterBuilder member = cluster(std::move(name));
    member.label("ring", std::to_string(dice_.below(3)));
    member.label("zone", std::to_string(dice_.below(3)));
    return member.allocatable("cpu", std::to_string(dice_.between(1, 4)));
  }

  void edit_anchor(ObjectStore& hub, int number) {
    hub.apply(placed(anchor_name(number)).label("env", "prod"));
  }

  void edit_other(ObjectStore& hub, WallTime now) {
    testing::ClusterBuilder member = placed(other_name());
    if (dice_.percent(15)) return hub.remove({Kind::kCluster, {"", member.name()}});
    member.label("env", dice_.percent(80) ? "prod" : "dev");
    if (dice_.percent(45)) {
      const std::string key(dice_.percent(60) ? kUnreachableTaint : "drain");
      member.taint(key, dice_.percent(80) ? TaintEffect::kNoSelect : TaintEffect::kPreferNoSelect,
                   now);
    }
    hub.apply(member);
  }

  std::string grouping() {
    const std::string size = large_ ? dice_.one_of({"100%", "100", "50", "120", "40%"})
                                    : dice_.one_of({"100%", "1", "2", "3", "34%"});
    const std::string named = fmt::format(
        "{{groupName: ring, groupClusterSelector: {{labelSelector: {{matchLabels: {{ring: "
        "'{}'}}}}}}}}",
        dice_.below(3));
    return fmt::format(
        "decisionStrategy: {{groupStrategy: {{clustersPerDecisionGroup: {}, decisionGroups: "
        "[{}]}}}}\n",
        size, dice_.percent(40) ? named : "");
  }

  // Each of these gives the same answer whatever Balance says, once the clusters are held.
  std::string ranking() {
    switch (dice_.below(4)) {
      case 0:
        return fmt::format(
            "sortBy: Score\nprioritizerPolicy: {{mode: Exact, configurations: [{}]}}\n", kCpuScore);
      case 1:
        return fmt::format(
            "prioritizerPolicy: {{configurations: [{}, {{scoreCoordinate: {{builtIn: Balance}}, "
            "weight: 0}}]}}\n",
            kCpuScore);
      case 2:
        return "prioritizerPolicy: {mode: Exact, configurations: [{scoreCoordinate: {builtIn: "
               "ResourceAllocatableCPU}}]}\n";
      default:
        return "spreadPolicy: {spreadConstraints: [{topologyKey: zone, topologyKeyType: Label}]}\n";
    }
  }

  void edit_placement(ObjectStore& hub) {
    const Key key{dice_.one_of({"one", "two"}), dice_.one_of({"all", "all", "few", "free"})};
    if (key.name == "free" && dice_.percent(10)) {
      misconfigured_.erase(key);
      return hub.remove({Kind::kPlacement, key});
    }
    const bool misconfigured = misconfigured_[key] = dice_.percent(10);
    std::string spec = fmt::format(
        "predicates: [{{requiredClusterSelector: {{{}}}}}]\n",
        misconfigured ? "celSelector: {celExpressions: [typo]}"
        : dice_.percent(30)
            ? "celSelector: {celExpressions: [\"managedCluster.metadata.labels.env == 'prod'\"]}"
            : "labelSelector: {matchLabels: {env: prod}}");
    if (dice_.percent(30)) spec += "tolerations: [{operator: Exists, tolerationSeconds: 20}]\n";
    if (key.name == "few") spec += fmt::format("numberOfClusters: {}\n", kFew);
    if (key.name == "free") spec += fmt::format("numberOfClusters: {}\n", dice_.below(6));
    if (key.name != "few") spec += grouping();
    if (key.name != "few") spec += ranking();
    hub.apply(testing::placement(key.text(), spec));
  }

  void tamper(ObjectStore& hub) {
    const std::vector<Object> pages = hub.all(Kind::kPage);
    if (pages.empty()) return;
    const Object& page = dice_.one_of(pages);
    const Key& key = meta_of(page).key;
    tampered_.insert({key.ns, std::string(placement_in_page_name(key.name))});
    if (dice_.percent(40)) return hub.remove(id_of(page));
    hub.apply(testing::edited(
        page, dice_.one_of({"status: {decisions: [{clusterName: z-1, reason: x}, {clusterName: "
                            "stranger, reason: ''}]}",
                            "metadata: {labels: null}", "metadata: {annotations: {a: b}}"})));
  }

  Dice& dice_;
  bool large_;
  bool tampering_;
  bool canonical_;
  int anchors_ = 0;
  bool set_broken_ = false;
  std::map<Key, bool> misconfigured_;
  std::set<Key> tampered_;
};

}  // namespace

std::unique_ptr<Story> default_profile_story(Dice& dice) {
  return std::make_unique<DefaultProfileStory>(dice);
}

}  // namespace berth::simulation
