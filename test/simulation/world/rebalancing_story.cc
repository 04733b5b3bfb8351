#include "plugins/testing/builders.h"
#include "test/simulation/world/profile_story.h"

namespace berth::simulation {
namespace {

using namespace std::chrono_literals;

// A random set of strategies on a fleet where nothing forces a removal, so that every cluster that
// leaves a placement does so by a move.
class RebalancingStory final : public ProfileStory {
 public:
  explicit RebalancingStory(Dice& dice)
      : ProfileStory(dice),
        steady_clock_(dice.percent(75)),
        total_(dice.between(2, 6)),
        per_cluster_(dice.between(1, 3)),
        per_namespace_(dice.between(1, 4)),
        per_placement_(dice.between(1, 2)) {}

  // A window on the wall clock cannot be judged across a step of it.
  bool allows_clock_steps() const override { return !steady_clock_; }
  // A step back of up to four minutes makes windows and cooldowns last that much longer.
  Duration time_to_settle() const override { return steady_clock_ ? 4min : 8min; }
  int most_settling_rounds() const override { return 40; }
  size_t moves() const override { return moves_.size(); }

  void begin(ObjectStore& hub, WallTime now) override {
    add_bindings(hub);
    choose_strategies();
    apply_configuration(hub, dice_.percent(25));
    for (int i = 0; i < kClusters; ++i) edit_cluster(hub, i, now);
    for (int i = dice_.between(3, 7); i > 0; --i) add_placement(hub, i);
  }

  void edit(ObjectStore& hub, WallTime now) override {
    edit_cluster(hub, dice_.between(0, kClusters - 1), now);
  }
  void calm(ObjectStore& hub) override { apply_configuration(hub, false); }

  std::string check_write(const ObjectStore& hub, const ObjectId& id, const Object* before,
                          WallTime now) override {
    if (id.kind != Kind::kPage) return "";
    const Key owner{id.key.ns, std::string(placement_in_page_name(id.key.name))};
    const std::multiset<std::string> listed = listed_for(hub, owner);
    const std::set<std::string> held(listed.begin(), listed.end());
    const std::set<std::string> earlier = std::exchange(held_[owner], held);
    if (held.size() < earlier.size()) return "a move has lowered the count of " + owner.text();
    for (const std::string& cluster : earlier) {
      if (held.contains(cluster)) continue;
      moves_.push_back({owner, cluster, now});
      if (std::string fault = check_budgets(); steady_clock_ && !fault.empty()) return fault;
    }
    return ProfileStory::check_write(hub, id, before, now);
  }

 private:
  struct Seen {
    Key placement;
    std::string from;
    WallTime at;
  };

  static constexpr int kClusters = 6;
  static constexpr Duration kWindow = 60s;

  std::string check_budgets() const {
    const Seen& last = moves_.back();
    const auto count = [&](const auto& alike) {
      return std::ranges::count_if(
          moves_, [&](const Seen& move) { return move.at + kWindow > last.at && alike(move); });
    };
    if (count([](const Seen&) { return true; }) > total_) return "the total budget is exceeded";
    if (count([&](const Seen& move) { return move.from == last.from; }) > per_cluster_)
      return "a cluster's budget is exceeded";
    if (count([&](const Seen& move) { return move.placement.ns == last.placement.ns; }) >
        per_namespace_)
      return "a namespace's budget is exceeded";
    if (count([&](const Seen& move) { return move.placement == last.placement; }) > per_placement_)
      return "a placement's budget is exceeded";
    return "";
  }

  void choose_strategies() {
    const auto maybe = [&](std::string_view entry) {
      if (dice_.percent(55)) strategies_ += fmt::format("{}, ", entry);
    };
    for (const char* entry : {"DrainTainted: {}", "FailBack: {config: {stableFor: 20s}}",
                              "EnforceAntiAffinity: {}", "RestoreSpread: {}"})
      maybe(entry);
    maybe(
        "RemoveFailed: {config: {conditions: [{type: Healthy, status: 'False'}], "
        "minFailureSeconds: 10}}");
    maybe("RemoveFlapping: {config: {threshold: 2, window: 2m}}");
    if (dice_.percent(35)) {
      strategies_ += "Balance: {enable: false}, Consolidate: {config: {thresholds: {cpu: 40}}}, ";
      return maybe("MostAllocated: {}");
    }
    maybe("RelieveOverloaded: {config: {thresholds: {cpu: 30}, targetThresholds: {cpu: 60}}}");
    maybe("SeparateSiblings: {}");
    maybe("LeastAllocated: {}");
  }

  void apply_configuration(ObjectStore& hub, bool rotating) const {
    configure(
        hub,
        configuration(
            "Sticky",
            strategies_ + (rotating ? "DecisionLifetime: {config: {maxLifetime: 45s}}, " : "") +
                "IdRange: {}",
            fmt::format(
                "{{interval: 15s, window: 60s, minAge: 5s, minClusters: 1, cooldown: 90s, "
                "pauseWhenUnavailablePercent: 60, "
                "limits: {{total: {}, perCluster: {}, perNamespace: {}, perPlacement: {}}}}}",
                total_, per_cluster_, per_namespace_, per_placement_)));
  }

  void edit_cluster(ObjectStore& hub, int number, WallTime now) {
    testing::ClusterBuilder member = testing::cluster(fmt::format("c-{}", number));
    member.allocatable("cpu", std::to_string(kCpu)).label("zone", std::to_string(dice_.below(3)));
    member.label("tier", dice_.one_of({"primary", "standby"}));
    member.condition("Healthy", dice_.percent(85), now)
        .condition(std::string(kAvailableCondition), dice_.percent(85), now);
    if (dice_.percent(25)) member.taint("maintenance", TaintEffect::kNoSelectIfNew, now);
    hub.apply(member);
  }

  void add_placement(ObjectStore& hub, int number) {
    Strings annotations{
        {"placement.berth/requests", fmt::format("{{cpu: {}}}", dice_.between(1, 3))}};
    if (dice_.percent(50))
      annotations["placement.berth/ids"] = dice_.one_of({"{range: 0-2}", "{pool: vlan}"});
    if (dice_.percent(30)) annotations["placement.berth/priority-class"] = "high";
    if (dice_.percent(50)) {
      annotations["placement.berth/affinity"] = dice_.one_of(
          {"{preferred: [{labelSelector: {matchLabels: {tier: primary}}}]}",
           "{apartFrom: {placementSelector: {matchLabels: {app: db}}, topologyKey: zone}}"});
    }
    std::string spec = fmt::format("{}numberOfClusters: {}\n", grouping(), dice_.between(1, 3));
    if (dice_.percent(40)) {
      spec += fmt::format(
          "spreadPolicy: {{spreadConstraints: [{{topologyKey: zone, topologyKeyType: Label, "
          "whenUnsatisfiable: {}}}]}}\n",
          dice_.one_of({"ScheduleAnyway", "DoNotSchedule"}));
    }
    const Object made =
        testing::placement(fmt::format("{}/p-{}", dice_.one_of({"one", "two"}), number), spec,
                           annotations, {{"app", dice_.one_of({"db", "web", "web"})}});
    hub.apply(dice_.percent(50)
                  ? made
                  : testing::edited(made,
                                    "metadata: {ownerReferences: [{apiVersion: v1, kind: App, "
                                    "name: shop, uid: u, controller: true}]}"));
  }

  bool steady_clock_;
  int total_;
  int per_cluster_;
  int per_namespace_;
  int per_placement_;
  std::string strategies_;
  std::map<Key, std::set<std::string>> held_;
  std::vector<Seen> moves_;
};

}  // namespace

std::unique_ptr<Story> rebalancing_story(Dice& dice) {
  return std::make_unique<RebalancingStory>(dice);
}

}  // namespace berth::simulation
