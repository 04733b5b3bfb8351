#include <gmock/gmock.h>

#include <thread>

#include "test/cel/run.h"

namespace berth::cel {
namespace {

constexpr Limits kSlice{.work = 30'000, .memory_bytes = kAmple.memory_bytes};

std::string times(size_t count, std::string_view text) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

// Binds `s` to the seed, doubled so many times.
std::string with_doubled(const std::string& seed, size_t doublings, const std::string& body) {
  return "[dyn(" + seed + ")]" + times(doublings, ".map(s, s + s)") + ".all(s, " + body + ")";
}

std::string in_loops(size_t depth, const std::string& body) {
  return times(depth, "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(i, ") + body + times(depth, ")");
}

TEST(CelCost, EqualsOcms) {
  const struct {
    const char* expression;
    uint64_t cost;
  } cases[] = {
      {"$.metadata.labels['env'] == 'prod'", 5},
      {"$.metadata.labels.?tier.orValue('') == ''", 3},
      {"has($.spec.taints)", 3},
      {"(true ? $.spec : $.status).hubAcceptsClient", 2},
      {"$.spec.typo == 1", 4},
      {"[1, 2, 3].exists(n, n == 2)", 26},
      {"[1, 2, 3].all(n, n > 0)", 26},
      {"[1, 2, 3].exists_one(n, n == 2)", 20},
      {"[1, 2, 3].filter(n, n > 1).map(n, {n: n})", 152},
      {"optional.of(1).optMap(n, n + n)", 18},
      {"$.scores('usage')", 73},
      {"'[{}, []]'.parseJSON()", 51},
      {"'a' in ['a', 'b', 'c']", 13},
      {"'a' in dyn(['a', 'b', 'c'])", 12},
      {"'ééééééééééé' + 'a' == 'ééééééééééé'", 4},
      {"'a,b,c'.split(',').join('--').replace('-', '')", 29},
      {"$.metadata.name.matches('^edge-[0-9]+')", 6},
      {"semver('1.2.3').isLessThan(semver('2.0.0'))", 3},
  };
  for (const auto& row : cases) EXPECT_EQ(run(row.expression).cost, row.cost) << row.expression;
}

TEST(CelCost, AnOverrunIsAMissThatNothingAbsorbs) {
  const std::string wide = "'" + times(11'000, "a") + "'";
  for (const std::string& expression : {
           in_loops(3, "'" + times(2000, "a") + "'.lowerAscii() != ''"),
           fmt::format("{0}.contains({0})", wide),
           with_doubled("'a'", 16, "s.replace('', s) != ''"),
           "optional.of(1)" + times(30, ".optMap(n, n)") + ".hasValue()",
       }) {
    const Evaluation outcome = run(expression + " || true");
    EXPECT_EQ(outcome.verdict, Verdict::kMiss);
    EXPECT_EQ(outcome.detail, "the cost limit of 1,000,000 was passed");
  }
}

TEST(CelLimits, SlowEvaluationsRunOutOfWork) {
  const std::string tree = "[dyn(1)]" + times(40, ".map(s, dyn([s, s]))");
  for (const std::string& expression : {
           in_loops(5, "true"),
           tree + ".all(s, s == s)",
           tree + ".all(s, '%s'.format([s]) != '')",
           with_doubled("[1]", 40, "true"),
           with_doubled("'a'", 12, in_loops(3, "s.size() > 0")),
           with_doubled("'a'", 10, "s.findAll('a*b|a') != []"),
           with_doubled("'1,'", 14, "('[' + s + '1]').parseJSON() != null"),
           std::string(R"('a'.matches(dyn(r'\pL{1000}')))"),
           std::string("quantity('1e2000000000').add(1).isInteger()"),
           in_loops(1, "timestamp(i).getHours(['Asia/Tokyo'][0]) > 0"),
       }) {
    const Evaluation outcome = run(expression + " || true", kSlice);
    EXPECT_EQ(outcome.verdict, Verdict::kOutOfWork) << expression;
    EXPECT_EQ(outcome.work, kSlice.work);
  }
}

TEST(CelLimits, SlowCompilationsRunOutOfWork) {
  for (const std::string& expression : {
           "[1]" + times(40, ".map(s, {s: s})"),
           times(1000, "1 < 2 && ") + "true",
           std::string(R"('a'.matches(r'\pL{1000}'))"),
           std::string("'a'.matches('a{0,1000}')"),
           "'a'.matches('[" + times(500, "[:") + "a]')",
       }) {
    const Compilation compiled = compile(expression, kSlice);
    EXPECT_TRUE(compiled.out_of_work) << expression;
    EXPECT_EQ(compiled.program, nullptr);
  }
}

// RE2 needs seconds for this, though its program is of a modest size.
TEST(CelLimits, QuadraticPatternsArePaidForInFull) {
  const Limits limits{.work = 5'000'000, .memory_bytes = kAmple.memory_bytes};
  EXPECT_TRUE(compile("'a'.matches('" + times(8, "a{0,1000}") + "')", limits).out_of_work);
}

TEST(CelLimits, OrdinaryExpressionsFitInASlice) {
  const char* expression =
      R"($.status.clusterClaims.exists(c, c.name == 'platform' && c.value.matches('^(AWS|GCP)$')))"
      " && semver($.metadata.labels.version).isGreaterThan(semver('1.30.0'))";
  EXPECT_NE(compile_short(expression, kSlice).program, nullptr);
  EXPECT_EQ(run(expression, {.work = 1000, .memory_bytes = 1024}).verdict, Verdict::kMatch);
}

TEST(CelLimits, MemoryIsCapped) {
  const Limits limits{.work = kAmple.work, .memory_bytes = 64 << 10};
  EXPECT_EQ(run(with_doubled("'a'", 20, "true"), limits).verdict, Verdict::kOutOfMemory);
  EXPECT_EQ(run(with_doubled("[1]", 20, "true"), limits).verdict, Verdict::kOutOfMemory);
  // Each turn of a loop gives back what it took.
  EXPECT_EQ(run(with_doubled("'a'", 12, in_loops(2, "s + s != ''")), limits).verdict,
            Verdict::kMatch);

  const Compilation compiled = compile("[" + times(5000, "1,") + "]", limits);
  EXPECT_EQ(compiled.error, "the expression needs too much memory");
  EXPECT_FALSE(compiled.out_of_work);
}

TEST(CelLimits, FoldingGivesUpQuietly) {
  const std::string growth = "'aaaa'" + times(7, ".replace('a', 'aaaa')") + ".size() == 65536";
  const Compilation compiled = compile(growth, kSlice);
  ASSERT_NE(compiled.program, nullptr);
  EXPECT_LT(compiled.program->memory_bytes(), 64U << 10);
  EXPECT_EQ(compiled.program->evaluate(SampleCluster(), kAmple).verdict, Verdict::kMatch);
}

TEST(CelLimits, NestingAndLengthAreBounded) {
  const auto nested = [](size_t depth) {
    return times(depth, "false || true && !dyn(") + "false" + times(depth, ")");
  };
  EXPECT_EQ(run(nested(kMaxNesting - 1)).verdict, Verdict::kMatch);
  EXPECT_EQ(run("0" + times(kMaxNesting - 1, " + 1") + " > 0").verdict, Verdict::kMatch);
  EXPECT_EQ(run(times(5000, "false || ") + times(5000, "!") + "true").verdict, Verdict::kMatch);
  for (const std::string& expression :
       {nested(kMaxNesting), times(5000, "["), "0" + times(5000, " + 1"), "{}" + times(5000, ".a"),
        times(5000, "true ? 1 : ") + "1"}) {
    EXPECT_THAT(compile(expression, kAmple).error, testing::EndsWith("nested more than 250 deep"));
  }
  EXPECT_THAT(compile(times(kMaxExpressionLength, " ") + "1", kAmple).error,
              testing::EndsWith("longer than 100000 characters"));
}

TEST(CelLimits, MacrosCannotNestValuesBeyondTheStack) {
  const std::string wrapped = times(50, "[") + "s" + times(50, "]");
  EXPECT_EQ(compile("[1]" + times(25, ".map(s, " + wrapped + ")"), kAmple).error,
            "a value is nested too deeply");
  EXPECT_EQ(
      run("[dyn(1)]" + times(25, ".map(s, dyn(" + wrapped + "))") + ".all(s, s == s)").verdict,
      Verdict::kOutOfMemory);
}

TEST(CelProgram, RunsOnSeveralThreadsAtOnce) {
  const SampleCluster cluster;
  const auto program =
      compile_short("$.metadata.labels.map(k, k.find('[a-z]+')).exists(k, k == 'env')").program;
  std::array<int, 4> matches{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(matches.size());
    for (int& count : matches) {
      threads.emplace_back([&] {
        for (int i = 0; i < 100; ++i)
          count += program->evaluate(cluster, kAmple).verdict == Verdict::kMatch;
      });
    }
  }
  EXPECT_THAT(matches, testing::Each(100));
}

}  // namespace
}  // namespace berth::cel
