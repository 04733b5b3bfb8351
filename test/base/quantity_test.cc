#include "base/quantity.h"

#include <gtest/gtest.h>

#include <cmath>

namespace berth {
namespace {

Quantity quantity_of(std::string_view text) { return Quantity::parse(text).value(); }

TEST(Quantity, ReadsAndPrintsAsKubernetesDoes) {
  const struct {
    const char* text;
    const char* canonical;
    double approximate;
    std::optional<int64_t> integer;
  } cases[] = {
      {"0", "0", 0, 0},
      {"-", "0", 0, 0},
      {"+1", "+1", 1, 1},
      {"500m", "500m", 0.5, {}},
      {".5", "500m", 0.5, {}},
      {"1000m", "1", 1, {}},
      {"1.500", "1.500", 1.5, {}},
      {"0.3", "300m", 0.30000000000000004, {}},
      {"12000", "12k", 12000, 12000},
      {"32Gi", "32Gi", 0x1p35, int64_t{1} << 35},
      {"2048Ki", "2Mi", 0x1p21, 1 << 21},
      {"1.5Gi", "1536Mi", 1610612736, {}},
      {"0.5Ki", "512", 512, {}},
      {"-9Ei", "-9223372036854775807", -0x1p63, {}},
      {"1e4", "10e3", 1e4, 10000},
      {"1E", "1E", 1e18, 1'000'000'000'000'000'000},
      {"10E", "10E", 1e19, {}},
      {"-0.0000000001", "-1n", -1e-9, {}},
      {"1e-2000000000", "1e-9", 1e-9, {}},
      {"1e2000000000", "100e1999999998", HUGE_VAL, {}},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.text);
    const Quantity quantity = quantity_of(row.text);
    EXPECT_EQ(quantity.canonical(), row.canonical);
    EXPECT_EQ(quantity.approximate(), row.approximate);
    EXPECT_EQ(quantity.integer(), row.integer);
  }
}

TEST(Quantity, RefusesBadText) {
  for (const char* text : {"", " 1", "1 ", "1K", "1GB", "1e", "1e+-1", "1.2.3", "1ki", "Ei", "--1",
                           "1e99999999999999999999"}) {
    EXPECT_FALSE(Quantity::parse(text).has_value()) << text;
  }
}

TEST(Quantity, OrdersByValue) {
  const char* ascending[] = {"-1e2000000000", "-1Ki",        "-1k", "-1n", "0",     "1n",
                             "999m",          "1",           "1G",  "1Gi", "1.5Gi", "8Ei",
                             "10E",           "1e2000000000"};
  for (size_t i = 0; i < std::size(ascending); ++i) {
    for (size_t j = 0; j < std::size(ascending); ++j) {
      EXPECT_TRUE((quantity_of(ascending[i]) <=> quantity_of(ascending[j])) == (i <=> j))
          << ascending[i] << " and " << ascending[j];
    }
  }
  EXPECT_TRUE(quantity_of("1.5Gi") == quantity_of("1536Mi"));
}

TEST(Quantity, AddsAndSubtractsExactly) {
  const struct {
    const char* a;
    const char* b;
    const char* sum;
    const char* difference;
  } cases[] = {
      {"1", "500m", "1500m", "500m"},
      {"0", "1Gi", "1Gi", "-1Gi"},
      {"1.5Gi", "512Mi", "2Gi", "1Gi"},
      {"9E", "9E", "18E", "0"},
      {"10E", "1n", "10000000000000000000000000001n", "9999999999999999999999999999n"},
      {"-1.5Gi", "-1.5Gi", "-3Gi", "0"},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.a);
    EXPECT_EQ((quantity_of(row.a) + quantity_of(row.b)).canonical(), row.sum);
    EXPECT_EQ((quantity_of(row.a) - quantity_of(row.b)).canonical(), row.difference);
  }
  EXPECT_EQ((quantity_of("1") - Quantity(INT64_MIN)).canonical(), "9223372036854775809");
}

TEST(Quantity, WarnsOfAHugeSum) {
  EXPECT_GT(quantity_of("1e2000000000").width_of_sum(Quantity(1)), 2'000'000'000U);
  EXPECT_LT(quantity_of("1e2000000000").width_of_sum(Quantity(0)), 100U);
}

}  // namespace
}  // namespace berth
