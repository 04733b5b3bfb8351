#include "test/extender/rig.h"

// What each method does, with calls that are made on the spot, as berthctl makes them.
namespace berth::test {
namespace {

constexpr std::string_view kOneCluster = "{numberOfClusters: 1}";
constexpr std::string_view kPreempting = "ResourceFit: {}, Preemption: {}, PrioritySort: {}";

std::string why(const TestBed& bed, std::string_view name) {
  return bed.condition(name, "PlacementSatisfied").message;
}

TEST(ExtenderFilter, BarsNewPicksAndEvictsNothing) {
  FakeExtender extender(refusing("a"));
  TestBed bed({configuration(entry(extender, "filter: true")), cluster("a"), cluster("b"),
               placement("web", "{numberOfClusters: 2}")});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
  EXPECT_THAT(why(bed, "web"), HasSubstr("1 is refused by the extender cost"));

  extender.follow(refusing("b"));
  bed.advance(29s);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
  bed.advance(1s);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a", "b"));
  EXPECT_THAT(asked_about(extender.take_heard().filter), ElementsAre("a", "b", "a"));
}

TEST(ExtenderFilter, IsAskedOnlyAboutWhatHasChangedForIt) {
  FakeExtender extender({.refuse_cluster = [](const api::Cluster& one) {
    return one.labels().contains("tier") ? "" : "no tier";
  }});
  TestBed bed({configuration(entry(extender, "filter: true, labels: [tier]")),
               cluster("a").label("colour", "blue"), cluster("b"), placement("web")});
  extender.take_heard();

  bed.apply(cluster("a").label("colour", "red").allocatable("cpu", "4"));
  EXPECT_THAT(extender.take_heard().filter, IsEmpty());
  bed.apply({cluster("b").label("tier", "1"), cluster("c")});
  EXPECT_THAT(asked_about(extender.take_heard().filter), ::testing::UnorderedElementsAre("b", "c"));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
}

TEST(ExtenderFilter, DoesNotPassAnAnswerOnWithAClustersNumber) {
  FakeExtender extender(refusing("a"));
  TestBed bed({configuration(entry(extender, "filter: true")), cluster("a"), placement("web")});
  bed.remove(Kind::kCluster, "a");
  bed.apply(cluster("b"));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
}

TEST(ExtenderRequest, HasThePlacementAndOnlyTheFactsThatWereAskedFor) {
  FakeExtender extender;
  const Object rich = cluster("a")
                          .label("tier", "1")
                          .label("team", "x")
                          .claim("zone", "z1")
                          .claim("id", "7")
                          .allocatable("cpu", "8");
  TestBed bed(
      {configuration(entry(extender, "filter: true, labels: [], claims: [zone]"), kPreempting),
       rich,
       placement("web", kOneCluster,
                 {{"placement.berth/requests", "{cpu: 0.5}"},
                  {"placement.berth/priority-class", "critical"}},
                 {{"app", "shop"}})});
  api::FilterRequest request = extender.take_heard().filter.at(0);
  request.mutable_placement()->clear_uid();
  EXPECT_EQ(
      request.ShortDebugString(),
      R"(placement { namespace: "app" name: "web" labels { key: "app" value: "shop" } number_of_clusters: 1 )"
      R"(requests { key: "cpu" value: "500m" } priority: 10 } clusters { name: "a" claims { key: "zone" value: "z1" } })");
}

TEST(ExtenderRequest, IsSplitToFitWhatServersAccept) {
  FakeExtender extender(refusing("c-59"));
  std::vector<Object> objects{configuration(entry(extender, "filter: true")), placement("web")};
  for (int i = 0; i < 60; ++i) {
    auto large = cluster(fmt::format("c-{}", i));
    for (int claim = 0; claim < 100; ++claim)
      large.claim(std::to_string(claim), std::string(1000, 'x'));
    objects.push_back(large);
  }
  const TestBed bed(objects);
  EXPECT_GT(extender.take_heard().filter.size(), 4);
  EXPECT_THAT(bed.clusters("web"), AllOf(::testing::SizeIs(59), Not(::testing::Contains("c-59"))));
}

TEST(ExtenderPrioritize, IsClampedAndWeightedAndOnlySteers) {
  FakeExtender extender({.score = [](const api::Cluster& one) {
    return one.name() == "b" ? 5000 : one.name() == "c" ? -7 : 0;
  }});
  TestBed bed({configuration(entry(extender, "prioritize: true, weight: 3"),
                             "Balance: {enable: false}, Steady: {enable: false}"),
               cluster("a"), cluster("b"), cluster("c"), placement("web", kOneCluster)});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
  EXPECT_EQ(bed.totals("web"), (std::map<std::string, int64_t>{{"a", 0}, {"b", 300}, {"c", -21}}));

  extender.follow(
      {.score = [](const api::Cluster& one) { return one.name() == "b" ? -100 : 100; }});
  bed.restart();
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
  EXPECT_THAT(extender.take_heard().filter, IsEmpty());
}

TEST(ExtenderPreempt, StrikesVictims) {
  FakeExtender extender({.refuse_eviction = [](const api::Eviction& one) {
    return one.victim().name() == "audit" ? "it is exempt" : "";
  }});
  const std::map<std::string, std::string> lesser{{"placement.berth/requests", "{cpu: 4}"}};
  TestBed bed({configuration(entry(extender, "preempt: true"), kPreempting),
               cluster("a").allocatable("cpu", "8"), placement("audit", kOneCluster, lesser),
               placement("batch", kOneCluster, lesser)});
  auto critical = lesser;
  critical["placement.berth/priority-class"] = "critical";
  bed.apply(placement("web", kOneCluster, critical));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
  EXPECT_THAT(bed.clusters("audit"), ElementsAre("a"));
  EXPECT_THAT(bed.clusters("batch"), IsEmpty());

  bed.apply(placement("shop", kOneCluster, critical));
  EXPECT_THAT(bed.clusters("shop"), IsEmpty());
  extender.follow({});
  bed.advance(30s);
  EXPECT_THAT(bed.clusters("shop"), ElementsAre("a"));
}

TEST(ExtenderBind, IsNotCalledByARehearsal) {
  FakeExtender extender;
  const TestBed bed({configuration(entry(extender, "bind: true")), cluster("a"), placement("web")});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
  EXPECT_THAT(extender.take_heard().bind, IsEmpty());
}

TEST(ExtenderManagedResources, LimitItToPlacementsThatRequestOne) {
  FakeExtender extender(refusing("a"));
  const TestBed bed(
      {configuration(entry(extender, "filter: true, managedResources: [example.com/fpga]"),
                     "ResourceFit: {}"),
       cluster("a").allocatable("cpu", "8").allocatable("example.com/fpga", "2"),
       placement("plain", "{}", {{"placement.berth/requests", "{cpu: 1}"}}),
       placement("fancy", "{}", {{"placement.berth/requests", "{example.com/fpga: 1}"}})});
  EXPECT_THAT(bed.clusters("plain"), ElementsAre("a"));
  EXPECT_THAT(bed.clusters("fancy"), IsEmpty());
}

TEST(ExtenderFailure, HoldsOrIsIgnoredAndNeverShowsTheAddress) {
  const auto verbose = [](const api::Cluster&) { return std::string(size_t{3} << 20, 'x'); };
  const struct {
    FakeExtender::Rules rules;
    const char* message;
  } cases[] = {
      {{.fail_with = 13}, "failed with gRPC status 13"},
      {{.fail_with = 12}, "does not implement Filter"},
      {{.fail_with = 14}, "is unavailable"},
      {{.omit_answers = true}, "gave a malformed reply to Filter"},
      {{.refuse_cluster = verbose}, "its reply is too large"},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.message);
    FakeExtender extender(row.rules);
    TestBed bed({configuration(entry(extender, "filter: true")), cluster("a"), cluster("b"),
                 placement("web")});
    EXPECT_THAT(bed.clusters("web"), IsEmpty());
    EXPECT_THAT(why(bed, "web"), AllOf(HasSubstr("Extender/cost"), HasSubstr(row.message),
                                       Not(HasSubstr("127.0.0.1"))));
    bed.apply(configuration(entry(extender, "filter: true, ignorable: true")));
    EXPECT_THAT(bed.clusters("web"), ElementsAre("a", "b"));
  }
}

TEST(ExtenderFailure, IsTriedAgainAfterAPauseThatDoubles) {
  FakeExtender extender({.fail_with = 13});
  TestBed bed({configuration(entry(extender, "filter: true")), cluster("a"), placement("web")});
  std::vector<int> tried_at;
  for (int second = 0; second < 100; ++second, bed.advance(1s)) {
    if (!extender.take_heard().filter.empty()) tried_at.push_back(second);
  }
  EXPECT_THAT(tried_at, ElementsAre(0, 1, 3, 7, 15, 31, 61, 91));
  extender.follow({});
  bed.advance(30s);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
}

TEST(ExtenderFailure, OfSilenceIsWaitedForOnceAndNotByEachPlacement) {
  FakeExtender extender({.fail_with = 14});
  const TestBed bed({configuration(entry(extender, "filter: true")), cluster("a"), placement("one"),
                     placement("two")});
  EXPECT_EQ(extender.take_heard().filter.size(), 1);
  EXPECT_THAT(why(bed, "two"), HasSubstr("is unavailable"));
}

TEST(ExtenderEntry, IsCheckedWithItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"filter: true", "address: is required"},
      {"filter: true, address: cost.example", "address: it must be a host and a port"},
      {"filter: true, address: 'https://cost.example:443'",
       "address: it must be a host and a port"},
      {"filter: true, address: 'unix:/run/cost.sock'", "address: it must be a host and a port"},
      {"address: 'cost.example:443'", "turn on at least one of"},
      {"filter: true, address: 'cost.example:443', plaintext: true",
       "plaintext: only for an address on loopback"},
      {"filter: true, address: '[::1]:80', plaintext: true, tls: {serverName: x}",
       "give plaintext or tls"},
      {"filter: true, address: 'cost.example:443', tls: {ca: nonsense}", "tls.ca: "},
      {"filter: true, address: 'cost.example:443', tls: {keyFile: k}",
       "give both certFile and keyFile"},
      {"filter: true, address: 'cost.example:443', timeout: 1m",
       "timeout: it must be from 1ms to 30s"},
      {"preempt: true, address: 'cost.example:443'", "preempt: it needs the plugin Preemption"},
      {"bind: true, address: 'cost.example:443', managedResources: [cpu]",
       "it needs the plugin ResourceFit"},
      {"filtre: true", R"(did you mean "filter")"},
  };
  for (const auto& [fields, problem] : cases) {
    const std::string text = fmt::format(
        "profiles:\n  p:\n    selection: Sticky\n    extenders:\n      - {{name: cost, {}}}",
        fields);
    const Result<Configuration> parsed = Configuration::parse(text, "c.yaml", builtin_registry());
    ASSERT_FALSE(parsed) << fields;
    EXPECT_THAT(parsed.error().message,
                AllOf(HasSubstr("c.yaml:5: profiles.p.extenders[0]"), HasSubstr(problem)));
  }
}

}  // namespace
}  // namespace berth::test
