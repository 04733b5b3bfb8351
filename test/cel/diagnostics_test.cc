#include "test/cel/run.h"

namespace berth::cel {
namespace {

struct Message {
  const char* expression;
  const char* text;
};

TEST(CelDiagnostics, CompileErrorsSayWhereAndWhat) {
  const Message cases[] = {
      {"'é'.startswith('a')",
       R"(column 5: unknown function "startswith"; did you mean "startsWith"?)"},
      {"[1].exist(n, n > 0)", R"(column 5: unknown function "exist"; did you mean "exists"?)"},
      {"[1].existsOne(n, true)",
       R"(column 5: unknown function "existsOne"; did you mean "exists_one"?)"},
      {"optional.off(1)",
       R"(column 10: unknown function "optional.off"; did you mean "optional.of"?)"},
      {"managedcluster.spec",
       R"(column 1: unknown name "managedcluster"; did you mean "managedCluster"?)"},
      {"metadata.name", R"(column 1: unknown name "metadata"; the cluster is "managedCluster")"},
      {"[1].all(item, iten > 0)", R"(column 15: unknown name "iten"; did you mean "item"?)"},
      {"[1].all(true)", "column 5: all() is called as in list.all(x, ...)"},
      {"true &&\n  1 = 1", R"(line 2, column 5: unexpected "="; did you mean "=="?)"},
      {"1 < 2.0", "column 3: int < double is not defined"},
      {"'a'.semver()", "column 5: string.semver() is not defined; there is semver(string)"},
      {"[1].all(n, [n])", "column 12: expected bool, found list(int)"},
      {"(1", R"x(column 3: expected ")", found the end)x"},
      {"", "column 1: expected a value, found the end"},
      {"\x1b[2J", R"(column 1: unexpected "\x1b")"},
      {"'\xff'", "column 1: not valid UTF-8"},
  };
  for (const auto& row : cases) EXPECT_EQ(compile(row.expression, kAmple).error, row.text);
}

TEST(CelDiagnostics, MissesAreExplained) {
  const Message cases[] = {
      {"false", ""},
      {"$.metadata.labels.tier == 'a'", R"(column 32: no such key "tier")"},
      {"false || [1][3] == 1 / 0", "column 13: index out of range 3"},
      {"semver('v1.2.3').major() == 1",
       R"(column 1: not a semantic version such as 1.2.3: "v1.2.3")"},
      {"$.scores('x') == []", R"(column 16: no such AddOnPlacementScore "x")"},
      {"$.metadata.name", "the result is string, not bool"},
      {"{b'': 1} == {} || true", "bytes cannot be a key"},
      {"1.scores('usage') == [] || true", "scores() must be called on managedCluster"},
  };
  for (const auto& row : cases) {
    const Evaluation outcome = run(row.expression);
    EXPECT_EQ(outcome.verdict, Verdict::kMiss) << row.expression;
    EXPECT_EQ(outcome.detail, row.text);
  }
}

TEST(CelDiagnostics, NothingIsExplainedUnasked) {
  EXPECT_EQ(compile("1 / 0", kAmple).program->evaluate(SampleCluster(), kAmple).detail, "");
}

}  // namespace
}  // namespace berth::cel
