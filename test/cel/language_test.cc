#include "test/cel/run.h"

namespace berth::cel {
namespace {

TEST(CelLanguage, Literals) {
  expect_true({
      "0x1F == 31 && 0xFu == 15u && -9223372036854775808 < 0",
      ".5 == 0.5 && 1e3 == 1000.0 && 1e-999 == 0.0",
      R"('\x41\101\u0041\U00000041' == "AAAA")",
      R"(size('\xff') == 1 && size(b'\xff') == 1 && size(b'ÿ') == 2)",
      R"(r'\d' == '\\d' && """a"b""" == 'a"b')",
      "[1, 2,] == [1, 2] && [,] == [] && {,} == {}",
      "{'a-b': 1}.`a-b` == 1 && {'if': 1}.if == 1",
      "true // and a comment",
  });
  expect_compile_error({"9223372036854775808 > 0", "1e999 > 0.0", R"('\d' == '')",
                        R"('\ud800' == '')", R"(b'\u0041' == b'')", "'open", "size([1],)", "if",
                        "1 1", "google.protobuf.Nothing{}"});
}

TEST(CelLanguage, Operators) {
  expect_true({
      "1 + 2 * 3 - 8 / 4 % 3 == 5 && 7 - 2 - 1 == 4",
      "-7 / 2 == -3 && -7 % 2 == -1 && --1 == 1 && !!true",
      "1.0 / 0.0 > 1e308 && 0.0 / 0.0 != 0.0 / 0.0",
      "'a' + 'b' == 'ab' && b'a' + b'b' == b'ab' && [1] + [2] == [1, 2]",
      "dyn(1) == 1.0 && dyn(1u) < 2 && dyn(-1) < 1u && dyn('1') != 1",
      "$.spec.leaseDurationSeconds > 59.5",
      "'a' < 'b' && false < true && b'a' <= b'a'",
      "{'a': [1], 'b': []} == {'b': [], 'a': [1]} && {'a': 1, 'a': 2}.a == 2",
      "2 in [1, 2] && 'env' in $.metadata.labels && dyn(1.0) in {1: 0}",
      "(false ? 1 : true ? 2 : 3) == 2",
      "type(1) == int && type([]) == list && type(duration('1s')) == google.protobuf.Duration",
  });
  expect_run_time_error({"9223372036854775807 + 1", "-9223372036854775808 / -1",
                         "-(-9223372036854775808)", "0u - 1u", "1 % 0", "dyn(1) + 1.0",
                         "0.0 / 0.0 < 1.0", "dyn(1) ? 1 : 2"});
  expect_compile_error(
      {"1 < 2.0", "1 == 'a'", "1 + 1u", "-1u", "!1", "1 && true", "true ? 1 : 'a'", "1 == null"});
}

TEST(CelLanguage, ErrorsAreAbsorbedOnlyByADecidingTerm) {
  expect_true({
      "1 / 0 == 1 || true",
      "!(1 / 0 == 1 && false)",
      "[0, 1].exists(n, 1 / n == 1)",
      "![0, 1].all(n, 1 / n == 2)",
      "true ? true : 1 / 0 == 1",
  });
  expect_run_time_error({"1 / 0 == 1 || false", "true && dyn(1)",
                         "[0, 1].exists_one(n, 1 / n == 1)", "[0, 1].filter(n, 1 / n == 1)",
                         "[0, 1].map(n, 1 / n)"});
}

TEST(CelLanguage, Paths) {
  expect_true({
      "$.metadata.labels['env'] == 'prod' && .managedCluster.metadata.name == 'edge-1'",
      "$.status.clusterClaims[4].value == 'AWS' && [7][dyn(0.0)] == 7",
      "has($.metadata.labels) && !has($.spec.taints) && !has($.metadata.name.first)",
      "$.status.version == {'kubernetes': 'v1.31.4'}",
  });
  expect_run_time_error({"$.spec.typo", "has($.spec.typo.x)", "$.status.clusterClaims[5]",
                         "[7][-1]", "[7][dyn(0.5)]", "$.spec[dyn(null)]"});
  expect_compile_error({"has($['spec'])", "'a'.b", "[1]['a']", "$.spec[null]"});
}

TEST(CelLanguage, Macros) {
  expect_true({
      "[1, 2].all(n, n > 0) && [].all(n, false) && ![].exists(n, true)",
      "[1, 2].exists_one(n, n > 1) && ![1, 2].exists_one(n, n > 0)",
      "[1, 2, 3].map(n, n > 1, n * 2) == [4, 6] && [1, 2].filter(n, n > 1) == [2]",
      "[1, 2].map(n, [10].map(m, n + m)) == [[11], [12]]",
      "[[1]].all(n, n.all(n, n == 1) && n == [1])",
      "$.metadata.labels.filter(k, k.startsWith('ver')) == ['version']",
      "[1].all(managedCluster, .managedCluster.spec.hubAcceptsClient)",
  });
  expect_run_time_error({"$.metadata.name.all(c, true)"});
  expect_compile_error({"[1].all(1, true)", "[1].all(n, n)", "[1].all(n)", "1.all(n, true)",
                        "[1].map(n, n)[0] == 'a'", "[1].all(n, true) && n == 1",
                        "[int].all(t, t == int)"});
}

TEST(CelLanguage, NumbersOfDifferentTypesAreOrderedFromTheFirstMacroOn) {
  expect_true({"['2.5'].all(s, double(s) > 2)", "[1].all(n, true) && 1u < 2.0"});
  expect_compile_error(
      {"1u < 2.0 && [1].all(n, true)", "[1 < 2.0].all(b, b)", "[1].all(n, n == 1.0)"});
}

TEST(CelLanguage, Optionals) {
  expect_true({
      "$.metadata.labels.?tier.orValue('none') == 'none'",
      "$.?status.typo.deeper == optional.none() && $.metadata.labels[?'env'].value() == 'prod'",
      "$.spec.?hubAcceptsClient",
      "has($.?spec.hubAcceptsClient) && !has($.?spec.typo.x)",
      "optional.none().or(optional.of(1)) == optional.of(1)",
      "optional.of(1).orValue(1 / 0) == 1",
      "optional.of(2).optMap(n, n * 2).value() == 4",
      "![].first().optFlatMap(n, [n].last()).hasValue()",
      "[?optional.none(), ?optional.of(1)] == [1] && {'a': 1, ?'a': optional.none()} == {}",
      "!optional.ofNonZeroValue('').hasValue() && optional.ofNonZeroValue([0]).hasValue()",
      "optional.unwrap([[1].last(), [].last()]) == [1] && [[1][?5]].unwrapOpt() == []",
  });
  expect_run_time_error({"optional.none().value()", "dyn(1).orValue(2)", "[?dyn(1)]"});
  expect_compile_error({"[?1]", "optional.of(1).orValue('a')", "optional.of(1).optFlatMap(n, n)"});
}

TEST(CelLanguage, Conversions) {
  expect_true({
      "int('-5') == -5 && int(-2.9) == -2 && uint('7') == 7u && int(7u) == 7 && bool('T')",
      "double('0x1p-1') == 0.5 && double('1_0') == 10.0 && double('-inf') < -1e308",
      "string(123456.0) == '123456' && string(1e6) == '1e+06' && string(0.00001) == '1e-05'",
      R"(string(b'\xc3\xa9') == 'é' && string(true) == 'true' && string(1u) == '1')",
  });
  expect_run_time_error({"int(' 1')", "int(1e19)", "uint(-0.5)", "uint(-1)", "uint('+1')",
                         "double('1e999')", "bool('yes')", R"(string(b'\xed\xa0\x80'))",
                         "string(dyn([]))"});
  expect_compile_error({"int(true)"});
}

}  // namespace
}  // namespace berth::cel
