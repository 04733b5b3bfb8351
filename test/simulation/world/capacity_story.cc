#include "plugins/testing/builders.h"
#include "test/simulation/world/profile_story.h"

namespace berth::simulation {
namespace {

// Too little room for all, while clusters fail, placements change, and the configuration breaks.
class CapacityStory final : public ProfileStory {
 public:
  explicit CapacityStory(Dice& dice) : ProfileStory(dice), sticky_(dice.percent(80)) {}

  SchedulerOptions options() const override { return {.outage = {.min_clusters = 2}}; }

  void begin(ObjectStore& hub, WallTime now) override {
    add_bindings(hub);
    text_ = configuration(
        sticky_ ? "Sticky" : "Continuous",
        fmt::format(
            "{} {}",
            dice_.one_of({"LeastAllocated: {},", "MostAllocated: {},", "StableRandom: {},", ""}),
            sticky_ ? "Preemption: {}, IdRange: {}, IdRegex: {}, Gang: {}" : ""));
    configure(hub, text_);
    for (int i = 0; i < kClusters; ++i) edit_cluster(hub, i, now);
    for (int i = 0; i < 6; ++i) edit_placement(hub);
  }

  void edit(ObjectStore& hub, WallTime now) override {
    const size_t roll = dice_.below(100);
    if (roll < 35) return edit_cluster(hub, dice_.between(0, kClusters - 1), now);
    if (roll < 38) return configure(hub, "profiles: {managed: {plugins: {ResourceFit: 7}}}");
    if (roll < 40) return hub.remove({Kind::kConfigMap, testing::key("hub/berth-config")});
    if (roll < 48) return configure(hub, text_);
    edit_placement(hub);
  }

  void calm(ObjectStore& hub) override { configure(hub, text_); }

 private:
  static constexpr int kClusters = 5;

  void edit_cluster(ObjectStore& hub, int number, WallTime now) {
    testing::ClusterBuilder member = testing::cluster(fmt::format("c-{}", number));
    if (dice_.percent(8)) return hub.remove({Kind::kCluster, {"", member.name()}});
    member.allocatable("cpu", std::to_string(kCpu)).label("zone", std::to_string(dice_.below(3)));
    if (dice_.percent(30))
      member.taint(std::string(dice_.percent(50) ? kUnreachableTaint : "broken"),
                   TaintEffect::kNoSelect, now);
    hub.apply(member);
  }

  void edit_placement(ObjectStore& hub) {
    const Key key{dice_.one_of({"one", "two"}), fmt::format("p-{}", dice_.below(4))};
    if (dice_.percent(12)) return hub.remove({Kind::kPlacement, key});
    Strings annotations{
        {"placement.berth/requests", fmt::format("{{cpu: {}}}", dice_.between(1, 6))}};
    if (dice_.percent(35))
      annotations["placement.berth/priority-class"] =
          dice_.one_of({"high", "top", "top", "unknown"});
    if (dice_.percent(20)) {
      annotations["placement.berth/affinity"] = fmt::format(
          "{{{}: {{placementSelector: {{matchLabels: {{tier: db}}}}, topologyKey: zone}}}}",
          dice_.one_of({"with", "apartFrom"}));
    }
    if (sticky_ && dice_.percent(60))
      annotations["placement.berth/ids"] = dice_.one_of(
          {"{range: 0-3}", "{range: 0-1}", "{pool: vlan}", "{pool: vlan, regex: '[02468]$'}"});
    if (sticky_ && dice_.percent(20)) annotations["placement.berth/gang"] = "{name: shop, size: 2}";
    std::string spec = grouping();
    if (dice_.percent(90)) spec += fmt::format("numberOfClusters: {}\n", dice_.between(1, 4));
    if (dice_.percent(15))
      spec += "spreadPolicy: {spreadConstraints: [{topologyKey: zone, topologyKeyType: Label}]}\n";
    hub.apply(testing::placement(key.text(), spec + "clusterSets: [global]", annotations,
                                 {{"tier", dice_.one_of({"db", "web"})}}));
  }

  bool sticky_;
  std::string text_;
};

// Gangs that come one member at a time, to a fleet that does not change and has room for only some.
class GangStory final : public ProfileStory {
 public:
  explicit GangStory(Dice& dice) : ProfileStory(dice) {}

  void begin(ObjectStore& hub, WallTime /*now*/) override {
    add_bindings(hub);
    configure(hub, configuration("Sticky", "Gang: {}, IdRange: {}"));
    for (int i = 0; i < 4; ++i)
      hub.apply(testing::cluster(fmt::format("c-{}", i)).allocatable("cpu", std::to_string(kCpu)));
  }

  void edit(ObjectStore& hub, WallTime /*now*/) override {
    const size_t gang = dice_.below(3);
    const Key key{"one", fmt::format("g-{}-{}", gang, dice_.below(kSize))};
    if (wanted_.contains(key)) return;
    wanted_[key] = dice_.between(1, 2);
    hub.apply(testing::placement(
        key.text(), fmt::format("{}numberOfClusters: {}", grouping(), wanted_[key]),
        {{"placement.berth/gang", fmt::format("{{name: g-{}, size: {}}}", gang, kSize)},
         {"placement.berth/requests", fmt::format("{{cpu: {}}}", dice_.between(2, 7))},
         {"placement.berth/ids", "{range: 0-7}"}}));
  }

  std::string check_settled(const ObjectStore& hub, WallTime now) override {
    std::map<std::string, size_t> started;
    for (const auto& [key, notes] : decisions_on(hub)) {
      if (notes.size() != wanted_.at(key)) return key.text() + " has only some of its clusters";
      ++started[key.name.substr(0, 3)];
    }
    for (const auto& [gang, members] : started) {
      if (members != kSize)
        return fmt::format("the gang {} has started with {} members", gang, members);
    }
    return ProfileStory::check_settled(hub, now);
  }

 private:
  static constexpr size_t kSize = 3;

  std::map<Key, size_t> wanted_;
};

}  // namespace

std::unique_ptr<Story> capacity_story(Dice& dice) { return std::make_unique<CapacityStory>(dice); }
std::unique_ptr<Story> gang_story(Dice& dice) { return std::make_unique<GangStory>(dice); }

}  // namespace berth::simulation
