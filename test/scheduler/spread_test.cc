#include <random>

#include "test/scheduler/specs.h"

namespace berth::testing {
namespace {

std::string constraint(std::string_view key, bool hard, int skew = 1) {
  return fmt::format(
      "{{topologyKey: {}, topologyKeyType: Label, maxSkew: {}, whenUnsatisfiable: {}}}", key, skew,
      hard ? "DoNotSchedule" : "ScheduleAnyway");
}

std::string spread_over(std::string_view constraints) {
  return fmt::format("spreadPolicy: {{spreadConstraints: [{}]}}\n", constraints);
}

TEST(Spread, NestsConstraints) {
  const auto at = [](const char* name, const char* region, const char* zone) {
    return cluster(name).label("region", region).label("zone", zone).build();
  };
  const TestBed bed(
      {at("c1", "east", "1a"), at("c2", "east", "1a"), at("c3", "east", "1b"),
       at("c4", "west", "1a"), at("c5", "west", "1a"), score("c1", "usage", {{"cpu", 50}}),
       score("c2", "usage", {{"cpu", 50}}), score("c5", "usage", {{"cpu", 50}}),
       placement("web",
                 pick(2, spread_over(constraint("region", false) + "," + constraint("zone", true)) +
                             ranked_by(cpu_score(), "Additive")))});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("c1", "c5"));
}

TEST(Spread, AHardConstraintMayLeaveAPlacementShortAtAnyWeight) {
  TestBed bed({cluster("a1").label("zone", "a"), cluster("a2").label("zone", "a"),
               cluster("a3").label("zone", "a"), cluster("b1").label("zone", "b"),
               cluster("keyless")});
  bed.apply(placement("web", pick(4, spread_over(constraint("zone", true)) + ranked_by(""))));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a1", "a2", "b1"));
  EXPECT_THAT(bed.condition("web", kSatisfiedCondition).message, HasSubstr("spread constraint"));
  bed.apply(placement("web", pick(4, spread_over(constraint("zone", true, 2)))));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a1", "a2", "a3", "b1"));
}

TEST(Spread, EvictsNothingUntilTheSpecIsEdited) {
  const std::string spec = pick(2, spread_over(constraint("zone", true)));
  TestBed bed(
      {cluster("a1").label("zone", "a"), cluster("a2").label("zone", "a"), placement("web", spec)});
  bed.apply(cluster("b1").label("zone", "b"));
  bed.restart();
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a1", "a2"));
  EXPECT_EQ(bed.condition("web", kSpreadCondition).status, "True");
  bed.apply(placement("web", spec + "scoreRateLimit: 2m"));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a1", "b1"));
  EXPECT_EQ(bed.condition("web", kSpreadCondition), Condition());
}

std::pair<int64_t, int64_t> extremes(const auto& map) {
  const auto [least, most] =
      std::ranges::minmax_element(map, {}, [](const auto& entry) { return entry.second; });
  return {least->second, most->second};
}

// The rule as the manual states it, one cluster and one constraint at a time.
struct PlainSpread {
  struct Member {
    std::string name;
    std::vector<int> domains;  // -1 where it lacks the key.
    int total;
    bool taken = false;
  };
  std::vector<Member> members;
  std::vector<int> hard_skews;  // 0 for a soft constraint.
  int weight;

  std::optional<int64_t> packed_score(const Member& member) const {
    int64_t packed = 0;
    for (size_t level = 0; level < hard_skews.size(); ++level) {
      std::map<int, int> siblings;
      for (const Member& other : members) {
        const bool related = std::equal(member.domains.begin(),
                                        member.domains.begin() + static_cast<ptrdiff_t>(level),
                                        other.domains.begin());
        if (related && other.domains[level] >= 0)
          siblings[other.domains[level]] += other.taken ? 1 : 0;
      }
      packed *= 64;
      if (member.domains[level] < 0 && hard_skews[level] > 0) return std::nullopt;
      if (member.domains[level] < 0) continue;
      const auto [least, most] = extremes(siblings);
      const int own = siblings[member.domains[level]];
      if (hard_skews[level] > 0 && own + 1 - least > hard_skews[level]) return std::nullopt;
      if (most > least) packed += 63 * (most - own) / (most - least);
    }
    return packed;
  }

  bool take_one() {
    std::map<Member*, int64_t> allowed;
    for (Member& member : members) {
      if (const auto packed = member.taken ? std::nullopt : packed_score(member))
        allowed[&member] = *packed;
    }
    if (allowed.empty()) return false;
    const auto [least, most] = extremes(allowed);
    const auto value = [low = least, high = most, this](const auto& entry) {
      const double share =
          high == low ? 0.5
                      : static_cast<double>(entry.second - low) / static_cast<double>(high - low);
      return weight * static_cast<int>((share - 0.5) * 2 * 100) + entry.first->total;
    };
    return std::ranges::max_element(allowed, {}, value)->first->taken = true;
  }
};

TEST(Spread, AgreesWithThePlainRule) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    PlainSpread plain{.weight = below(7) - 2};
    std::string constraints;
    for (int level = 1 + below(3); level > 0; --level) {
      const int skew = below(3);
      constraints +=
          constraint(fmt::format("k{}", plain.hard_skews.size()), skew > 0, std::max(skew, 1)) +
          ",";
      plain.hard_skews.push_back(skew);
    }
    std::vector<Object> objects;
    for (int i = 0, count = 4 + below(20); i < count; ++i) {
      PlainSpread::Member& member =
          plain.members.emplace_back(PlainSpread::Member{numbered(i), {}, below(5) * 45 - 90});
      ClusterBuilder built = cluster(member.name);
      for (size_t level = 0; level < plain.hard_skews.size(); ++level) {
        member.domains.push_back(below(10) == 0 ? -1 : below(3));
        if (member.domains[level] >= 0)
          built.label(fmt::format("k{}", level), std::to_string(member.domains[level]));
      }
      objects.insert(objects.end(), {built, score(member.name, "usage", {{"cpu", member.total}})});
    }
    const int wanted = 1 + below(12);
    objects.push_back(placement(
        "web", pick(wanted, spread_over(constraints) +
                                ranked_by(cpu_score() + "," + built_in("Spread", plain.weight)))));

    for (int taken = 0; taken < wanted && plain.take_one();) ++taken;
    Names want;
    for (const PlainSpread::Member& member : plain.members) {
      if (member.taken) want.push_back(member.name);
    }
    ASSERT_EQ(TestBed(objects).clusters("web"), want) << "seed " << seed;
  }
}

}  // namespace
}  // namespace berth::testing
