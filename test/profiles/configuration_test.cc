#include "base/yaml.h"
#include "test/profiles/profiles.h"

namespace berth::testing {
namespace {

Result<Configuration> parsed(std::string_view text) {
  return Configuration::parse(text, "c.yaml", builtin_registry());
}

TEST(Configuration, NamesTheLineAndFieldOfAMistake) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"\nprofile: {}", R"(c.yaml:2: profile: unknown field; did you mean "profiles"?)"},
      {"profiles:\n  a:\n    plugins:\n      ResourceFits: {}",
       R"(c.yaml:4: profiles.a.plugins.ResourceFits: unknown plugin; did you mean "ResourceFit"?)"},
      {"profiles:\n  a:\n    plugins:\n      ResourceFit:\n        config:\n          overcommit: "
       "{cpu: lots}",
       R"(c.yaml:6: profiles.a.plugins.ResourceFit.config.overcommit["cpu"]: expected a number)"},
      {"profiles:\n  a:\n    plugins:\n      Gang:",
       "c.yaml:4: profiles.a.plugins.Gang: it needs `selection: Sticky`"},
      {"profiles:\n  a:\n    plugins:\n      LeastAllocated: {}",
       "c.yaml:4: profiles.a.plugins.LeastAllocated: it needs the plugin ResourceFit"},
      {"profiles:\n  a:\n    plugins:\n      ResourceFit:\n        weight: 2",
       "c.yaml:5: profiles.a.plugins.ResourceFit.weight: ResourceFit gives no score"},
      {"profiles:\n  a:\n    plugins:\n      Steady: {points: [Balance]}",
       R"(c.yaml:4: profiles.a.plugins.Steady.points: Steady does not serve "Balance")"},
      {"profiles:\n  a:\n    selection: sticky", "c.yaml:3: profiles.a.selection:"},
      {"namespaces:\n  - match: a\n    profiles: [b]",
       R"(c.yaml:3: namespaces[0].profiles: "b" is not defined)"},
      {"namespaces:\n  - match: a\n    quota: {cpu: -1}",
       "c.yaml:3: namespaces[0].quota.cpu: must be from 0"},
      {"idPools:\n  a:\n    range: 9-1", R"(c.yaml:3: idPools.a.range: "9-1" must be a range)"},
      {"moves:\n  window: soon", "c.yaml:2: moves.window:"},
      {"moves: {}\n---\nmoves: {}", "c.yaml:3: a configuration is one YAML document"},
      {"apiVersion: v1\nkind: ConfigMap", "c.yaml:2: this is a ConfigMap"},
      {"a: [", "c.yaml:"},
  };
  for (const auto& [text, error] : cases) {
    const Result<Configuration> result = parsed(text);
    ASSERT_FALSE(result) << text;
    EXPECT_THAT(result.error().message, ::testing::StartsWith(std::string(error)));
  }
  EXPECT_THAT(parsed(std::string(Configuration::kMaxBytes + 1, '#')).error().message,
              HasSubstr("over 128 KiB"));
}

TEST(Configuration, HasDefaultsAndShowsThemInAFormThatLoadsAgain) {
  const Configuration empty = parsed("# nothing yet\n").value();
  EXPECT_EQ(empty.moves.window, 10min);
  EXPECT_EQ(empty.moves.limits.per_cluster, 5);
  EXPECT_FALSE(empty.profiles.at("default").configured);

  const Configuration first =
      parsed(
          "\xEF\xBB\xBFprofiles:\r\n  a:\r\n    plugins:\r\n      ResourceFit:\r\n      "
          "LeastAllocated: {weight: 2}\r\n      Balance: {enable: false}\r\n")
          .value();
  const Profile& profile = first.profiles.at("a");
  EXPECT_EQ(profile.find("Balance"), nullptr);
  EXPECT_EQ(profile.find("LeastAllocated")->weight, 2);
  EXPECT_EQ(to_json(profile.find("LeastAllocated")->config.root()),
            R"({"resources":{"cpu":1,"memory":1}})");
  EXPECT_EQ(parsed(to_yaml(first.effective.root())).value().effective, first.effective);
}

TEST(Configuration, GrantsByTheFirstMatch) {
  const Configuration configuration =
      parsed("namespaces: [{match: prod-eu}, {match: 'prod-*'}]").value();
  EXPECT_EQ(configuration.grant_for("prod-eu"), configuration.grants.data());
  EXPECT_EQ(configuration.grant_for("prod-us"), &configuration.grants[1]);
  EXPECT_EQ(configuration.grant_for("preprod-us"), nullptr);
}

TEST(Profiles, ATenantCannotUseWhatItWasNotGrantedNorLearnWhetherItExists) {
  TestBed bed({cluster("a"), managed("PrioritySort: {}, IdRange: {}")});
  const std::tuple<std::string, std::string, std::string> cases[] = {
      {"profile", "other", "nothing"},
      {"priority-class", "secret", "nothing"},
      {"ids", "{pool: hidden}", "{pool: nothing}"}};
  for (const auto& [annotation, existing, imagined] : cases) {
    std::vector<std::string> endings;
    for (const std::string& value : {existing, imagined}) {
      bed.apply(asking("web", "{}", {{annotation, value}}));
      EXPECT_THAT(bed.clusters("web"), IsEmpty());
      const std::string message = bed.condition("web", kMisconfiguredCondition).message;
      endings.push_back(message.substr(message.rfind('"')));
    }
    EXPECT_THAT(endings[0], HasSubstr("is not granted to this namespace"));
    EXPECT_EQ(endings[0], endings[1]);
  }
}

TEST(Profiles, ABadAnnotationHolds) {
  const std::tuple<std::string, std::string, std::string> cases[] = {
      {"requests", "{cpu: lots}", "must be a quantity"},
      {"requests", "{cpu: -1}", "must be from 0"},
      {"requests", "{cpu: 1", "line "},
      {"request", "{cpu: 1}", R"(did you mean "requests"?)"},
      {"gang", "{name: a, size: 2}", "needs the plugin Gang"},
      {"affinity", "{names: [a]}", "needs the plugin ClusterName"},
      {"ids", "{range: 0-3, regex: '1'}", "needs the plugin IdRegex"},
      {"ids", "{}", "either range or pool"}};
  for (const auto& [annotation, value, message] : cases) {
    TestBed bed({sized("a", 8), managed("ResourceFit: {}, IdRange: {}"), placement("web")});
    bed.apply({asking("web", "{}", {{annotation, value}}), sized("b", 8)});
    EXPECT_THAT(bed.clusters("web"), ElementsAre("a")) << value;
    EXPECT_THAT(bed.condition("web", kMisconfiguredCondition).message, HasSubstr(message));
  }
}

TEST(Profiles, WithoutAConfigurationThereIsNoNoteAndNoJournal) {
  const TestBed bed({cluster("a"), placement("web")});
  EXPECT_EQ(bed.fleet().decisions().page(key("web-decision-1"))->decisions->at(0).reason, "");
  EXPECT_THAT(bed.fleet().config_maps(), IsEmpty());
}

TEST(Profiles, ABrokenConfigurationLeavesTheLastGoodOneInForceAcrossARestart) {
  TestBed bed({sized("a", 4), sized("b", 4), managed("ResourceFit: {}"),
               asking("web", pick(1), {{"requests", "{cpu: 4}"}})});
  bed.apply(config("profiles: ["));
  bed.restart();
  bed.apply(asking("db", pick(2), {{"requests", "{cpu: 4}"}}));
  EXPECT_THAT(notes(bed, "web"), ElementsAre("a booked=cpu:4"));
  EXPECT_THAT(notes(bed, "db"), ElementsAre("b booked=cpu:4"));
}

TEST(Profiles, ADeletedConfigurationEvictsNothingAndFallsBackOnlyWhenTold) {
  const std::string by_score = pick(1, ranked_by(cpu_score()));
  TestBed bed({cluster("a"), cluster("b"), managed(""), placement("web", by_score)});
  bed.apply(score("b", "usage", {{"cpu", 50}}));
  bed.remove(Kind::kConfigMap, "hub/berth-config");
  bed.restart();
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
  EXPECT_THAT(hold_cause(bed, "web"), HasSubstr("none applies now"));

  bed.apply(asking("web", by_score, {{"profile", "default"}}));
  EXPECT_THAT(bed.clusters("web"), ElementsAre("b"));
  EXPECT_EQ(bed.fleet().decisions().page(key("web-decision-1"))->decisions->at(0).reason, "");
}

TEST(Profiles, AConfigurationThatNeverLoadedHoldsOnlyPlacementsWithoutDecisions) {
  TestBed bed({cluster("a"), cluster("b"), placement("old", pick(1))});
  bed.apply({config("namespaces: [{match: other-tenant, profiles: [x]}]"), placement("new"),
             cluster("a").taint("down")});
  EXPECT_THAT(bed.clusters("old"), ElementsAre("b"));
  EXPECT_THAT(bed.clusters("new"), IsEmpty());
  EXPECT_THAT(hold_cause(bed, "new"), HasSubstr("configuration cannot be read"));
}

TEST(Profiles, StickyKeepsItsClustersAndTheirAgeUntilAHardFilterSaysOtherwise) {
  TestBed bed({cluster("a"), cluster("b"), cluster("c"), managed(""),
               placement("web", pick(1, ranked_by(cpu_score())))});
  bed.advance(1h);
  bed.apply(score("c", "usage", {{"cpu", 90}}));
  EXPECT_EQ(bed.steps(), 0);
  EXPECT_EQ(bed.fleet().decisions().page(key("web-decision-1"))->decisions->at(0),
            (Decision{"a", "since=2027-01-01T12:00:00Z"}));
  bed.apply(cluster("a").taint("down"));
  EXPECT_EQ(bed.fleet().decisions().page(key("web-decision-1"))->decisions->at(0),
            (Decision{"c", "since=2027-01-01T13:00:00Z"}));
}

}  // namespace
}  // namespace berth::testing
