#include "test/simulation/world/profile_story.h"

#include "plugins/framework/journal.h"
#include "plugins/testing/builders.h"

namespace berth::simulation {

std::map<Key, ProfileStory::Notes> ProfileStory::decisions_on(const ObjectStore& hub) {
  std::map<Key, Notes> decisions;
  for (const Object& object : hub.all(Kind::kPage)) {
    const Page& page = *std::get<Ptr<Page>>(object);
    for (const Decision& decision : page.decisions.value_or(std::vector<Decision>()))
      decisions[{page.meta.key.ns, std::string(page.placement())}].emplace(
          decision.cluster, Note::parse(decision.reason));
  }
  return decisions;
}

void ProfileStory::add_bindings(ObjectStore& hub) {
  hub.apply(testing::cluster_set("global"));
  for (const char* name : {"one/global", "two/global"}) hub.apply(testing::binding(name));
}

std::string ProfileStory::configuration(std::string_view selection, std::string_view plugins,
                                        std::string_view moves) const {
  return fmt::format(R"(
namespaces:
  - {{match: one, profiles: [managed], priorityClasses: [high, top], idPools: [vlan]}}
  - {{match: t*, profiles: [managed], priorityClasses: [high, top], idPools: [vlan], quota: {{cpu: 30, ids: 6}}}}
priorityClasses: {{high: {{value: 10, preempts: true}}, top: {{value: 20, preempts: true}}}}
idPools: {{vlan: {{range: 100-111, reuseAfter: 30s}}}}
moves: {}
profiles:
  managed:
    selection: {}
    plugins: {{ResourceFit: {{config: {{overcommit: {{cpu: {}}}}}}}, PrioritySort: {{}}, ClusterAffinity: {{}}, PlacementAffinity: {{}}, {}}}
)",
                     moves, selection, overcommit_, plugins);
}

void ProfileStory::configure(ObjectStore& hub, const std::string& text) {
  hub.apply(testing::config_map("hub/berth-config", {{"config.yaml", text}}));
}

std::string ProfileStory::grouping() {
  if (dice_.percent(60)) return "";
  return fmt::format("decisionStrategy: {{groupStrategy: {{clustersPerDecisionGroup: {}}}}}\n",
                     dice_.between(1, 2));
}

std::string ProfileStory::check_write(const ObjectStore& hub, const ObjectId& id,
                                      const Object* /*before*/, WallTime /*now*/) {
  if (id.kind != Kind::kPage) return "";
  std::map<std::string, Units> booked;
  std::map<std::pair<std::string, int64_t>, std::string> holders;
  for (const auto& [placement, notes] : decisions_on(hub)) {
    std::map<std::string, Units> own;
    for (const auto& [cluster, note] : notes) {
      own[cluster] = std::max(own[cluster], note.booked["cpu"]);
      if (!note.id) continue;
      const std::string holder = placement.text() + " on " + cluster;
      const std::string& first =
          holders.try_emplace({note.pool.empty() ? placement.text() : note.pool, *note.id}, holder)
              .first->second;
      if (first != holder)
        return fmt::format("the ID {} is held twice: by {} and by {}", *note.id, first, holder);
    }
    for (const auto& [cluster, units] : own) {
      booked[cluster] += units;
      if (booked[cluster] > kCpu * 1000 * overcommit_) return cluster + " is booked past its limit";
    }
  }
  return "";
}

std::string ProfileStory::check_settled(const ObjectStore& hub, WallTime /*now*/) {
  for (const Object& placement : hub.all(Kind::kPlacement)) {
    const Key& key = meta_of(placement).key;
    if (const std::string fault = check_layout(hub, key); !fault.empty())
      return key.text() + ": " + fault;
  }
  Units under_quota = 0;
  for (const auto& [placement, notes] : decisions_on(hub)) {
    for (const auto& [cluster, note] : notes)
      under_quota += placement.ns == "two" ? note.booked["cpu"] : 0;
  }
  if (under_quota > 30'000) return "a namespace is over its quota";
  for (const Object& object : hub.all(Kind::kConfigMap)) {
    const Json text = std::get<Ptr<ConfigMap>>(object)->data()[Journal::kDataKey];
    if (text && !Journal::decode(text.text()).value().claims.empty())
      return "a claim is left in the journal";
  }
  return "";
}

}  // namespace berth::simulation
