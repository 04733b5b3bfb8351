#include "test/profiles/profiles.h"

namespace berth::testing {
namespace {

Object needing(std::string_view name, int cpu, int count = 1, const std::string& priority = "") {
  Annotations annotations{{"requests", fmt::format("{{cpu: {}}}", cpu)}};
  if (!priority.empty()) annotations["priority-class"] = priority;
  return asking(name, pick(count), annotations);
}

constexpr std::string_view kPreempting = "ResourceFit: {}, PrioritySort: {}, Preemption: {}";

TEST(ResourceFit, NinePlacementsFillFourSlotsAndTheNextGetsOneThatComesFree) {
  for (const char* selection : {"Sticky", "Continuous"}) {
    std::vector<Object> objects{
        sized("a", 4), sized("b", 4), cluster("silent"),
        managed("ResourceFit: {config: {overcommit: {cpu: 2}}}", selection)};
    for (int i = 0; i < 9; ++i) objects.push_back(needing(fmt::format("p{}", i), 4));
    TestBed bed(objects);
    const auto placed = [&] {
      Names names;
      for (const auto& [key, placement] : bed.fleet().placements()) {
        if (!bed.clusters(key.text()).empty()) names.push_back(key.name);
      }
      return names;
    };
    bed.restart();
    EXPECT_THAT(placed(), ElementsAre("p0", "p1", "p2", "p3"));
    EXPECT_EQ(cause(bed, "p4"), "0 of 3 clusters fit: 3 have no room for cpu:4");
    bed.remove(Kind::kPlacement, "p1");
    EXPECT_THAT(placed(), ElementsAre("p0", "p2", "p3", "p4"));
  }
}

TEST(ResourceFit, FractionsAddUpExactly) {
  std::vector<Object> objects{cluster("a").allocatable("cpu", "700m"), managed("ResourceFit: {}")};
  for (int i = 0; i < 8; ++i)
    objects.push_back(asking(fmt::format("p{}", i), "{}", {{"requests", "{cpu: 0.1}"}}));
  const TestBed bed(objects);
  EXPECT_THAT(notes(bed, "p6"), ElementsAre("a booked=cpu:100m"));
  EXPECT_THAT(bed.clusters("p7"), IsEmpty());
}

TEST(ResourceFit, AShrinkingClusterEvictsNothing) {
  TestBed bed(
      {sized("a", 8), sized("b", 8), managed("ResourceFit: {}", "Continuous"), needing("web", 8)});
  bed.apply(sized("a", 1));
  EXPECT_THAT(notes(bed, "web"), ElementsAre("a booked=cpu:8"));
}

TEST(ResourceFit, RaisedRequestsCountOnceTheyFitAndLoweredOnesAtOnce) {
  TestBed bed({sized("a", 8), managed("ResourceFit: {}"), needing("db", 4), needing("web", 2)});
  bed.apply(needing("web", 6));
  EXPECT_THAT(notes(bed, "web"), ElementsAre("a booked=cpu:2"));
  EXPECT_THAT(bed.condition("web", kReservationCondition).message,
              HasSubstr("a: needs 6 cpu, 4 free"));
  bed.apply(needing("db", 2));
  EXPECT_THAT(notes(bed, "web"), ElementsAre("a booked=cpu:6"));
  EXPECT_EQ(bed.condition("web", kReservationCondition).status, "");
}

TEST(ResourceFit, AQuotaLimitsANamespaceButNeitherEvictsNorStopsAFailover) {
  TestBed bed({sized("a", 8), sized("b", 8), sized("c", 8),
               managed("ResourceFit: {}", "Sticky", "{cpu: 9}"), needing("web", 4, 3)});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a", "b"));
  EXPECT_THAT(cause(bed, "web"), HasSubstr("quota of 9 cpu allows no more"));
  bed.apply(sized("a", 8).taint("down"));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b", "c"));
  bed.apply(managed("ResourceFit: {}", "Continuous", "{cpu: 1}"));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b", "c"));
}

TEST(ResourceFit, AClusterThatIsKeptThroughAnOutageCountsAgainstTheQuota) {
  TestBed bed({sized("a", 8), sized("b", 8), managed("ResourceFit: {}", "Sticky", "{cpu: 8}"),
               needing("web", 4, 3)},
              builtin_registry(), {.outage = {.min_clusters = 1}});
  bed.apply(sized("a", 8).taint(std::string(kUnreachableTaint)));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a", "b"));
  bed.apply(sized("c", 8));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b", "c"));
}

TEST(ResourceFit, BelievesNoBookingFromANamespaceWithoutAGrant) {
  const Object forged = edited(page("intruder/x", 1, {}),
                               "status: {decisions: [{clusterName: a, reason: "
                               "'since=2027-01-01T00:00:00Z id=64512 pool=asn booked=cpu:8'}]}");
  const TestBed bed({sized("a", 8), forged, managed("ResourceFit: {}, IdRange: {}"),
                     asking("web", "{}", {{"requests", "{cpu: 8}"}, {"ids", "{pool: asn}"}})});
  EXPECT_THAT(notes(bed, "web"), ElementsAre("a id=64512 pool=asn booked=cpu:8"));
}

TEST(ResourceFit, BelievesABookingOnlyWhileItsNamespaceCanReachTheCluster) {
  const Object stray = edited(
      page("app-2/x", 1, {}),
      "status: {decisions: [{clusterName: a, reason: 'since=2027-01-01T00:00:00Z booked=cpu:4'}]}");
  TestBed bed(
      {sized("a", 12), stray, managed("ResourceFit: {}"), needing("db", 4), needing("web", 6)});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
  bed.apply({binding("app-2/global"), needing("late", 2)});
  EXPECT_THAT(bed.clusters("late"), IsEmpty());
}

TEST(Allocated, SteersToTheEmptiestOrTheFullest) {
  for (const auto& [plugin, wanted] :
       {std::pair("LeastAllocated", "large"), std::pair("MostAllocated", "small")}) {
    const TestBed bed({sized("large", 1000), sized("medium", 500), sized("small", 400),
                       managed(fmt::format("ResourceFit: {{}}, {}: {{}}", plugin)),
                       needing("web", 4)});
    EXPECT_THAT(bed.clusters("web"), ElementsAre(wanted));
  }
}

TEST(PrioritySort, PlacesTheHigherClassFirst) {
  const TestBed bed(
      {sized("a", 4), needing("aaa", 4), needing("zzz", 4, 1, "high"), managed(kPreempting)});
  EXPECT_THAT(bed.changes(), ElementsAre(HasSubstr("app/zzz +a")));
}

TEST(Preemption, TakesTheFewestVictimsAndFreesTheRoomFirst) {
  TestBed bed({sized("a", 4), managed(kPreempting), needing("x", 2), needing("y", 2)});
  bed.apply({sized("b", 4), needing("z", 4, 1, "high")});
  bed.apply(needing("vital", 4, 1, "critical"));
  EXPECT_THAT(bed.changes(), ElementsAre("app/z -b (preempted by vital)",
                                         "app/vital +b (room was made by preempting 1 decision)"));
  EXPECT_THAT(bed.clusters("x"), ElementsAre("a"));
  bed.restart();
  EXPECT_THAT(bed.changes(), IsEmpty());
}

TEST(Preemption, PrefersTheLeastImportantVictimAndNamesNoOtherTenant) {
  TestBed bed({sized("a", 8), binding("app-2/global"), managed(kPreempting),
               needing("app-2/dear", 4, 1, "high"), needing("app-2/plain", 4)});
  bed.apply(needing("vital", 4, 1, "critical"));
  EXPECT_THAT(bed.changes(),
              ElementsAre("app-2/plain -a (preempted by a placement of higher priority)",
                          Not(HasSubstr("plain"))));
  EXPECT_THAT(cause(bed, "app-2/plain"), Not(HasSubstr("vital")));
}

TEST(Preemption, EvictsNobodyInVain) {
  const struct {
    const char* name;
    Object holder;
    Object challenger;
  } cases[] = {
      {"equal priority", needing("old", 4, 1, "critical"), needing("new", 4, 1, "critical")},
      {"a class that does not preempt", needing("old", 4), needing("new", 4, 1, "high")},
      {"it would not fit anyway", needing("old", 4), needing("new", 5, 1, "critical")},
      {"the victim holds", asking("old", pick(1, with_cel("typo")), {{"requests", "{cpu: 4}"}}),
       needing("new", 4, 1, "critical")}};
  for (const auto& row : cases) {
    TestBed bed({sized("a", 4), managed(kPreempting), needing("old", 4)});
    bed.apply(row.holder);
    bed.apply(row.challenger);
    EXPECT_THAT(bed.changes(), IsEmpty()) << row.name;
  }
}

Object member(std::string_view name, int cpu, int count = 1, int size = 3) {
  return asking(name, pick(count),
                {{"requests", fmt::format("{{cpu: {}}}", cpu)},
                 {"gang", fmt::format("{{name: shop, size: {}}}", size)}});
}

TEST(Gang, GetsAllOrNothingAndKeepsNoRoomWhileItWaits) {
  TestBed bed(
      {sized("a", 8), managed("ResourceFit: {}, Gang: {}"), member("cart", 4), member("db", 4)});
  EXPECT_THAT(cause(bed, "cart"),
              HasSubstr("waiting for gang shop, 2 of 3: the others do not exist yet"));
  bed.apply(member("web", 4));
  EXPECT_THAT(bed.changes(), IsEmpty());
  bed.advance(1min);  // A cause alone is not written more often.
  EXPECT_THAT(cause(bed, "cart"),
              HasSubstr("waiting for gang shop, 2 of 3: web would get 0 of its 1 cluster"));
  bed.apply(needing("loner", 4));
  EXPECT_THAT(bed.clusters("loner"), ElementsAre("a"));
  bed.apply(sized("b", 8));
  EXPECT_EQ(bed.changes().size(), 3);
}

TEST(Gang, WhatTheJournalPromisedIsKeptHoweverLongNoControllerRan) {
  const Object journal =
      config_map("hub/berth-journal", {{"journal.json", R"({"version": 1, "revision": 1, "claims": [
      {"placement": "app/web", "cluster": "b", "note": "since= booked=cpu:4", "until": "2026-01-01T00:00:00Z", "revision": 1}]})"}});
  const TestBed bed({sized("a", 4), sized("b", 4), journal, managed("ResourceFit: {}, Gang: {}"),
                     needing("aaa", 4, 2), member("web", 4)});
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
}

TEST(Gang, OneWithTooManyMembersDoesNotStart) {
  std::vector<Object> objects{sized("a", 8), managed("ResourceFit: {}, Gang: {}")};
  for (size_t i = 0; i < 65; ++i) objects.push_back(member(numbered(i), 1, 1, 2));
  const TestBed bed(objects);
  EXPECT_THAT(bed.changes(), IsEmpty());
  EXPECT_THAT(cause(bed, numbered(0)), HasSubstr("gang shop has over 64 members"));
}

TEST(Gang, AMemberThatRunsFailsOverWhateverTheOthersDo) {
  TestBed bed({sized("a", 8), managed("ResourceFit: {}, Gang: {}"), member("db", 4, 1, 2),
               member("web", 4, 1, 2)});
  bed.apply({sized("a", 8).taint("down"), sized("b", 4)});
  EXPECT_EQ(bed.clusters("db").size() + bed.clusters("web").size(), 1);
}

}  // namespace
}  // namespace berth::testing
