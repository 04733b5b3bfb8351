#include "base/text.h"

#include <gtest/gtest.h>

#include "base/names.h"
#include "base/time.h"

namespace berth {
namespace {

TEST(Text, SuggestsOnlyCloseNames) {
  const std::string_view known[] = {"numberOfClusters", "predicates", "In"};
  EXPECT_EQ(closest_name("numberofcluster", known), "numberOfClusters");
  EXPECT_EQ(closest_name("in", known), "In");
  EXPECT_EQ(closest_name("replicas", known), "");
}

TEST(Text, KeepsUsersTextHarmless) {
  EXPECT_EQ(printable("a\n\x1b[2J\xc2\x9b\xc3\xa9"), "a\\n\\x1b[2J\\u009b\xc3\xa9");
  EXPECT_EQ(shorten("ab\xc3\xa9\xc3\xa9\xc3\xa9", 6), "ab...");
}

TEST(Names, FollowKubernetesRules) {
  EXPECT_TRUE(is_qualified_name("example.com/A_b.c"));
  EXPECT_TRUE(is_label_value(""));
  for (const char* bad : {"", "/a", "a/", "a/b/c", "Example.com/a", "-a", "a b"})
    EXPECT_FALSE(is_qualified_name(bad)) << bad;
  for (const char* bad : {"", "a..b", "A", "a.", "../a"})
    EXPECT_FALSE(is_dns_subdomain(bad)) << bad;
  EXPECT_FALSE(is_label_value(std::string(64, 'a')));
}

TEST(Time, ReadsRfc3339AndNothingElse) {
  EXPECT_EQ(format_micro_time(*parse_time("2027-01-01T13:00:00.25+01:00")),
            "2027-01-01T12:00:00.250000Z");
  EXPECT_EQ(parse_time("0001-01-01T00:00:00Z"), kZeroTime);
  for (const char* bad :
       {"2027-01-01", "2027-01-01T12:00:00", "2027-02-30T00:00:00Z", "infinite-future"})
    EXPECT_FALSE(parse_time(bad)) << bad;
}

TEST(Time, SaturatesInsteadOfOverflowing) {
  EXPECT_EQ(add_seconds(kZeroTime, INT64_MAX), kNever);
  EXPECT_LT(add_seconds(kZeroTime, INT64_MIN), kZeroTime);
  EXPECT_FALSE(parse_duration("99999999999999h"));
  EXPECT_EQ(parse_duration("1h30m"), std::chrono::minutes{90});
}

}  // namespace
}  // namespace berth
