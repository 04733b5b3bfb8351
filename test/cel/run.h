#pragma once

#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include "base/hash_map.h"
#include "test/cel/sample_cluster.h"

namespace berth::cel {

inline constexpr Limits kAmple{.work = 50'000'000, .memory_bytes = 32 << 20};

// In the tests' expressions, `$` before `.` or `[` stands for managedCluster.
inline Compilation compile_short(std::string_view expression, Limits limits = kAmple) {
  return compile(absl::StrReplaceAll(to_absl(expression),
                                     {{"$.", "managedCluster."}, {"$[", "managedCluster["}}),
                 limits);
}

inline Evaluation run(std::string_view expression, Limits limits = kAmple) {
  static const SampleCluster cluster;
  const Compilation compiled = compile_short(expression);
  if (compiled.program) return compiled.program->evaluate(cluster, limits, true);
  ADD_FAILURE() << expression.substr(0, 200) << "\n  does not compile: " << compiled.error;
  return {};
}

using Expressions = std::initializer_list<const char*>;

inline void expect_true(Expressions expressions) {
  for (const char* expression : expressions) {
    const Evaluation outcome = run(expression);
    EXPECT_EQ(outcome.verdict, Verdict::kMatch) << expression << "\n  " << outcome.detail;
  }
}

inline void expect_run_time_error(Expressions expressions) {
  for (const char* expression : expressions) {
    const Evaluation outcome = run(expression);
    EXPECT_EQ(outcome.verdict, Verdict::kMiss) << expression;
    EXPECT_TRUE(outcome.detail.starts_with("column ")) << expression << "\n  " << outcome.detail;
  }
}

inline void expect_compile_error(Expressions expressions) {
  for (const char* expression : expressions) {
    const Compilation compiled = compile_short(expression);
    EXPECT_TRUE(compiled.error.starts_with("column ")) << expression << "\n  " << compiled.error;
    EXPECT_EQ(compiled.program, nullptr) << expression;
  }
}

}  // namespace berth::cel
