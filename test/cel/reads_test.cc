#include <absl/strings/str_join.h>
#include <gmock/gmock.h>

#include "test/cel/run.h"

namespace berth::cel {
namespace {

// "/a/b" is a path, "@x" a score and "@*" any score.
std::string summarise(const Reads& reads) {
  std::vector<std::string> parts;
  parts.reserve(reads.paths.size());
  for (const auto& path : reads.paths) parts.push_back("/" + absl::StrJoin(path, "/"));
  for (const std::string& score : reads.scores) parts.push_back("@" + score);
  if (reads.any_score) parts.emplace_back("@*");
  return absl::StrJoin(parts, " ");
}

TEST(CelReads, CoverAllThatCanChangeTheVerdict) {
  const struct {
    const char* expression;
    const char* reads;
  } cases[] = {
      {"true", ""},
      {"$.metadata.labels['e' + 'nv'] == $.spec.x", "/metadata/labels/env /spec/x"},
      {"$.metadata.labels.a == 'b' && 'c' in $.metadata.labels", "/metadata/labels"},
      {"$.metadata.labels[$.metadata.name] == ''", "/metadata/labels /metadata/name"},
      {"$.status.clusterClaims[0].name == ''", "/status/clusterClaims"},
      {"$.status.clusterClaims.exists(c, c.name == '')", "/status/clusterClaims"},
      {"(true ? $.spec : $.status).x", "/spec /status"},
      {"size(managedCluster) > 0 && $.spec.x", "/"},
      {"[{}].all(managedCluster, $.spec)", ""},
      // False without the label, but an error without any labels.
      {"has($.metadata.labels.env)", "/metadata/labels"},
      {"$.metadata.labels[?'env'].hasValue()", "/metadata/labels"},
      {"$.metadata.?labels.env.hasValue()", "/metadata/labels/env"},
      {"has($.spec.taints)", "/spec/taints"},
      {"$.scores('b') + $.scores('a') + $.scores('b')", "/metadata/name @a @b"},
      {"$.scores($.spec.x)", "/metadata/name /spec/x @*"},
      {"[managedCluster].all(c, c.scores('a') == [])", "/ @a"},
      {"$.metadata.labels.managedFields", "/metadata/labels/managedFields"},
  };
  for (const auto& row : cases) {
    const Compilation compiled = compile_short(row.expression);
    ASSERT_NE(compiled.program, nullptr) << row.expression << ": " << compiled.error;
    EXPECT_EQ(summarise(compiled.program->reads()), row.reads) << row.expression;
  }
}

TEST(CelReads, ManagedFieldsAreRefused) {
  for (const char* expression :
       {"$.metadata.managedFields.size() > 0", "has($.metadata.managedFields)",
        "$['metadata'][?'managed' + 'Fields']", "'managedFields' in $.metadata",
        "[$.metadata].all(m, m.managedFields == [])"}) {
    EXPECT_THAT(compile_short(expression).error,
                testing::HasSubstr("metadata.managedFields cannot be read"))
        << expression;
  }
}

}  // namespace
}  // namespace berth::cel
