#include <random>

#include "test/profiles/profiles.h"

namespace berth::testing {
namespace {

TestBed bed_of_five(std::string_view quota = "{}") {
  return TestBed({cluster("a"), cluster("b"), cluster("c"), cluster("d"), cluster("e"),
                  managed("IdRange: {}, IdRegex: {}", "Sticky", quota)});
}

TEST(Ids, AReplacementInheritsItsShardsNumberInOnePageOrMany) {
  for (const std::string& rest : {std::string(), grouped("clustersPerDecisionGroup: 1")}) {
    TestBed bed = bed_of_five();
    bed.apply(asking("db", pick(3, rest), {{"ids", "{range: 0-15}"}}));
    bed.apply(cluster("a").taint("down"));
    EXPECT_THAT(notes(bed, "db"), ElementsAre("b id=1", "c id=2", "d id=0"));
    bed.apply(asking("db", pick(2, rest), {{"ids", "{range: 0-15}"}}));
    EXPECT_THAT(notes(bed, "db"), ElementsAre("b id=1", "d id=0")) << "the highest goes";
  }
}

TEST(Ids, ARangeLimitsNewPicksButEvictsNothing) {
  TestBed bed = bed_of_five();
  bed.apply(asking("db", "{}", {{"ids", "{range: 1-20, regex: '^1[1-3]$'}"}}));
  EXPECT_THAT(notes(bed, "db"), ElementsAre("a id=11", "b id=12", "c id=13"));
  bed.apply(asking("db", "{}", {{"ids", "{range: 12-13}"}}));
  EXPECT_THAT(notes(bed, "db"), ElementsAre("a", "b id=12", "c id=13"));
  EXPECT_EQ(bed.condition("db", kReservationCondition).message,
            "no ID for 1 decision: every ID of the range is in use");
}

TEST(Ids, ADecisionWithoutOneGetsALeavers) {
  TestBed bed({cluster("a"), cluster("b"), cluster("c"), managed("IdRange: {}"), placement("db")});
  bed.apply(asking("db", "{}", {{"ids", "{range: 0-1}"}}));
  bed.apply(cluster("b").taint("down"));
  EXPECT_THAT(notes(bed, "db"), ElementsAre("a id=0", "c id=1"));
}

TEST(Ids, ACopyInAPageOfNoPlacementRenumbersNobody) {
  TestBed bed = bed_of_five();
  bed.apply(asking("honest", pick(1), {{"ids", "{pool: asn}"}}));
  bed.apply(edited(page("ghost", 1, {}),
                   "status: {decisions: [{clusterName: b, reason: 'since=2027-01-01T00:00:00Z "
                   "id=64512 pool=asn'}]}"));
  bed.restart();
  EXPECT_THAT(notes(bed, "honest"), ElementsAre("a id=64512 pool=asn"));
}

TEST(Ids, APoolIdIsFleetUniqueAndRestsBeforeItIsUsedAgain) {
  TestBed bed = bed_of_five();
  bed.apply({asking("one", pick(2), {{"ids", "{pool: asn}"}}),
             asking("two", pick(3), {{"ids", "{pool: asn}"}})});
  EXPECT_THAT(notes(bed, "one"), ElementsAre("a id=64512 pool=asn", "b id=64513 pool=asn"));
  EXPECT_THAT(cause(bed, "two"), HasSubstr("the pool asn has no free ID"));
  bed.remove(Kind::kPlacement, "one");
  bed.advance(9min);
  bed.restart();
  EXPECT_EQ(bed.clusters("two").size(), 2);
  bed.advance(63s);
  EXPECT_THAT(notes(bed, "two"), ::testing::Contains(HasSubstr("id=64512")));
}

TEST(Ids, AnIdThatWasGivenUpWhileNoControllerRanRestsToo) {
  TestBed before = bed_of_five();
  before.apply(asking("one", pick(1), {{"ids", "{pool: asn}"}}));
  std::vector<Object> objects = before.fleet().snapshot();
  std::erase_if(objects,
                [](const Object& object) { return meta_of(object).key.name.starts_with("one"); });
  objects.push_back(asking("two", pick(1), {{"ids", "{pool: asn}"}}));
  EXPECT_THAT(notes(TestBed(objects), "two"), ElementsAre("a id=64513 pool=asn"));
}

TEST(Ids, AreGivenToHeldDecisionsUnderTheQuota) {
  TestBed bed = bed_of_five("{ids: 1}");
  bed.apply(placement("db", pick(2)));
  bed.apply(asking("db", pick(2), {{"ids", "{pool: asn}"}}));
  EXPECT_THAT(notes(bed, "db"), ElementsAre("a id=64512 pool=asn", "b"));
  EXPECT_THAT(bed.condition("db", kReservationCondition).message,
              HasSubstr("quota of 1 ID is used up"));
}

TEST(Ids, OneThatIsCopiedFromAnotherPlacementIsTakenAway) {
  TestBed bed = bed_of_five();
  bed.apply({asking("honest", pick(1), {{"ids", "{pool: asn}"}}),
             asking("thief", pick(1), {{"ids", "{pool: asn}"}})});
  bed.apply(edited(bed.fleet().decisions().page(key("thief-decision-1")),
                   "status: {decisions: [{clusterName: b, reason: 'since=2027-01-01T00:00:00Z "
                   "id=64512 pool=asn'}]}"));
  EXPECT_THAT(notes(bed, "honest"), ElementsAre("a id=64512 pool=asn"));
  EXPECT_THAT(notes(bed, "thief"), ElementsAre("b id=64514 pool=asn"));
}

TEST(Journal, OneThatCannotBeReadIsKeptAndDelaysNoRemoval) {
  TestBed bed = bed_of_five();
  bed.apply(asking("db", pick(2), {{"ids", "{pool: asn}"}}));
  const std::string name = "open-cluster-management-hub/berth-journal";
  bed.apply(
      {config_map(name, {{"journal.json", R"({"version": 2})"}}), cluster("a").taint("down")});
  EXPECT_THAT(bed.clusters("db"), ElementsAre("b"));
  EXPECT_THAT(hold_cause(bed, "db"), HasSubstr("the journal cannot be read"));
  EXPECT_EQ(bed.fleet().config_maps().at(key(name))->data()["journal.json"].text(),
            R"({"version": 2})");
  bed.remove(Kind::kConfigMap, name);
  EXPECT_THAT(notes(bed, "db"), ElementsAre("b id=64513 pool=asn", "c id=64514 pool=asn"));
}

// What a released Berth has stored must open in every later one: add texts here, and change none.
TEST(Journal, Version1OpensWhole) {
  const std::string text =
      R"({"version":1,"revision":9,"claims":[{"placement":"app/db","cluster":"b","note":"since= id=7 pool=asn booked=cpu:8",)"
      R"("until":"2027-01-01T12:02:00Z","revision":8,"victims":["dev/x"],"replaces":"a","strategy":"DrainTainted","reason":"why"}],)"
      R"("moves":[{"placement":"app/web","from":"c","at":"2027-01-01T11:59:00Z"}],)"
      R"("pools":{"asn":{"issued":"1-3,7","released":[{"at":"2027-01-01T11:00:00Z","ids":"2"}]}},)"
      R"("marks":{"fit/a/1":"2027-01-01T11:58:00Z"},"flips":{"a":["2027-01-01T11:57:00Z"]},"configuration":"moves: {}"})";
  const Journal journal = Journal::decode(text).value();
  EXPECT_EQ(journal.claims.at(key("db")).at(0).note.booked["cpu"], 8000);
  EXPECT_EQ(journal.pools.at("asn").issued.first_missing_from(1), 4);
  EXPECT_EQ(journal.encode(), text);
}

TEST(Note, KeepsWordsThatItDoesNotKnow) {
  const std::string text =
      "since=2027-01-01T12:00:00Z id=7 pool=asn booked=cpu:500m,memory:32Gi,nvidia.com/gpu:1 "
      "shade=blue";
  const Note note = Note::parse(text);
  EXPECT_EQ(note.since, kNoon);
  EXPECT_EQ(note.booked["memory"], Units{32} << 30);
  EXPECT_EQ(note.text(), text);
  EXPECT_EQ(Note::parse("picked by hand, id=7"), Note());
}

TEST(IdSet, EqualsASetOfIntegers) {
  std::mt19937 random(1);
  IdSet ids;
  std::set<int64_t> model;
  for (int i = 0; i < 2000; ++i) {
    const auto id = static_cast<int64_t>(random() % 24);
    if (random() % 2 == 0) {
      ids.insert(id);
      model.insert(id);
    } else {
      ids.erase(id);
      model.erase(id);
    }
    std::set<int64_t> listed;
    IdSet::parse(ids.text()).value().for_each([&](int64_t one) { listed.insert(one); });
    ASSERT_EQ(listed, model);
  }
}

}  // namespace
}  // namespace berth::testing
