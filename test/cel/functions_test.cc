#include "test/cel/run.h"

namespace berth::cel {
namespace {

TEST(CelFunctions, Strings) {
  expect_true({
      "'héllo'.size() == 5 && 'héllo'.charAt(1) == 'é' && 'a'.charAt(1) == ''",
      "'héllo'.contains('él') && 'héllo'.startsWith('hé') && !'a'.endsWith('ba')",
      "'éaéa'.indexOf('a') == 1 && 'éaéa'.indexOf('a', 2) == 3 && 'ab'.indexOf('', 9) == 2",
      "'éaéa'.lastIndexOf('a') == 3",
      "'éaéa'.lastIndexOf('a', 2) == 1 && 'a'.lastIndexOf('a', 1) == -1",
      "'Éa'.upperAscii() == 'ÉA' && 'ÉA'.lowerAscii() == 'Éa' && 'é€a'.reverse() == 'a€é'",
      "'aaa'.replace('a', 'b', 2) == 'bba' && 'éa'.replace('', '-') == '-é-a-'",
      "'a,,b'.split(',') == ['a', '', 'b'] && 'a,b,c'.split(',', 2) == ['a', 'b,c']",
      "'éa'.split('') == ['é', 'a'] && ''.split(',') == [''] && 'a'.split(',', 0) == []",
      R"('héllo'.substring(1, 3) == 'él' && '\u3000 a b\n'.trim() == 'a b')",
      R"(['a', 'b'].join('-') == 'a-b' && strings.quote('a"\n') == r'"a\"\n"')",
  });
  expect_run_time_error({"'a'.charAt(2)", "'a'.indexOf('a', -1)", "'abc'.substring(2, 1)",
                         "dyn(['a', 1]).join()", "$.spec.leaseDurationSeconds.startsWith('6')"});
  expect_compile_error({"'a'.split(1)"});
}

TEST(CelFunctions, Interpolation) {
  expect_true({
      "'%d%% %.1f %e'.format([5, 2.25, 10]) == '5% 2.2 1.000000e+01'",
      "'%b %o %x %X'.format([5, 8u, -255, 'z']) == '101 10 -ff 7A'",
      "'%s'.format([{'b': [1e21, null], 'a': duration('90s')}]) == '{a: 90s, b: "
      "[1000000000000000000000, null]}'",
  });
  expect_run_time_error({"'%d'.format([dyn('a')])", "dyn('%s %s').format([1])"});
  expect_compile_error({"'%d'.format(['a'])", "'%s'.format([1, 2])", "'%s'.format([[ip('::')]])",
                        "'%.101f'.format([1.0])", "'%q'.format([1])"});
}

TEST(CelFunctions, Lists) {
  expect_true({
      "[1, 2, 2].isSorted() && !['b', 'a'].isSorted() && [].sum() == 0",
      "[1.5, 2.0].sum() == 3.5 && [duration('1s')].sum() == duration('1s')",
      "[2, 1, 3].min() == 1 && ['a', 'b'].max() == 'b' && [1, 2.5].max() == 2.5",
      "[1, 2, 1].indexOf(1) == 0 && [1, 2, 1].lastIndexOf(1) == 2 && [1].indexOf(2) == -1",
  });
  expect_run_time_error({"[].min()", "[1, 2.0].sum()", "[9223372036854775807, 1].sum()"});
  expect_compile_error({"['a'].sum()", "[2, 1].sort()"});
}

TEST(CelFunctions, Regex) {
  expect_true({
      R"($.metadata.labels.version.matches('^1\\.(30|31)\\.\\d+$') && matches('abc', 'b'))",
      R"('edge-12'.matches($.metadata.name) && 'É'.matches(r'(?i)^\p{Ll}$'))",
      "'a12b3'.find('[0-9]+') == '12' && 'a'.find('b') == '' && 'ab'.find('(?<n>b)') == 'b'",
      "'a12b3'.findAll('[0-9]', 2) == ['1', '2'] && 'baaé'.findAll('a*') == ['', 'aa', '']",
  });
  expect_run_time_error({"'a'.matches('(')", R"('a'.matches(r'\C'))", "'a'.find('(' + '')"});
  expect_compile_error({"'a'.find('(')", "'a'.findAll('a{1001}')"});
}

TEST(CelFunctions, Time) {
  expect_true({
      "string(timestamp('2024-02-29T3:04:05,50+05:30')) == '2024-02-29T03:04:05.5+05:30'",
      "timestamp('1970-01-01T01:00:00+01:00') == timestamp(0)",
      "timestamp(0).getDayOfWeek() == 4",
      "timestamp(0).getHours('Asia/Tokyo') == 9 && timestamp(0).getMinutes('-00:15') == 45",
      "timestamp(0).getDate() == 1",
      "timestamp(0).getDayOfMonth() == 0 && timestamp(0).getMonth() == 0",
      "(timestamp(0) - duration('1ms')).getMilliseconds() == 999",
      "timestamp(90) - timestamp(0) == duration('1m30s') && duration('1.5h').getMinutes() == 90",
      "int(duration('1µs')) == 1000 && string(duration('-1500ms')) == '-1.5s'",
  });
  expect_run_time_error(
      {"timestamp('2023-02-29T00:00:00Z')", "timestamp('2023-01-01T00:00:60Z')",
       "timestamp('9999-12-31T23:59:59Z') + duration('1s')",
       "timestamp('9999-01-01T00:00:00Z') - timestamp(0)", "duration('1d')", "duration('inf')",
       "timestamp(0).getHours('Mars/Olympus')", "timestamp(0).getHours('Asia')",
       "timestamp(0).getHours('/usr/share/zoneinfo/UTC')", "timestamp(0).getHours('Asia/../UTC')"});
}

TEST(CelFunctions, Urls) {
  expect_true({
      "url('HTTPS://u:p@[::1]:80/').getHost() == '[::1]:80'",
      "url('HTTPS://a').getScheme() == 'https'",
      "url('https://[::1]:80/').getHostname() == '::1' && url('https://a:80').getPort() == '80'",
      "url('/a b/%2F').getEscapedPath() == '/a%20b//'",
      "url('/a%2Fb').getEscapedPath() == '/a%2Fb'",
      "url('/?b=1&a=x+y&b=%32&c=%&d;#e').getQuery() == {'a': ['x y'], 'b': ['1', '2']}",
      "url('HTTP://a/b') == url('http://a/b') && url('/a') != url('/b')",
      "isURL('mailto:a') && !isURL('a.com') && !isURL('http://a b') && !isURL('http://a:b')",
  });
  expect_run_time_error({"url('../a')", "url('/%zz')"});
}

TEST(CelFunctions, Quantities) {
  expect_true({
      "quantity($.status.allocatable.memory).isGreaterThan(quantity('32G'))",
      "quantity('1000m') == quantity('1') && quantity('1').compareTo(quantity('1k')) == -1",
      "quantity('1k').add(1).sub(quantity('2')).asInteger() == 999",
      "!quantity('1.5Gi').isInteger()",
      "quantity('7500m').asApproximateFloat() == 7.5",
      "sign(quantity('-1n')) == -1 && !isQuantity('1K')",
      "quantity('1').add(1) == quantity('2')",
  });
  expect_run_time_error({"quantity('500m').asInteger()", "quantity('2') == quantity('1').add(1)",
                         "dyn(quantity('1')) == 1"});
  expect_compile_error({"quantity('1') < quantity('2')", "quantity('1').sign()"});
}

TEST(CelFunctions, Networks) {
  expect_true({
      "ip('10.0.0.1').family() == 4",
      "ip('10.0.0.1').isGlobalUnicast() && ip('::').isUnspecified()",
      "ip('::1').isLoopback()",
      "ip('ff02::1').isLinkLocalMulticast() && ip('169.254.0.1').isLinkLocalUnicast()",
      "string(ip('1:0:0:2:0:0:0:A')) == '1:0:0:2::a' && string(ip('::1.2.3.4')) == '::102:304'",
      "ip.isCanonical('1:0:2::') && !ip.isCanonical('0::1')",
      "!isIP('01.2.3.4')",
      "!isIP('::ffff:1.2.3.4') && !isIP('fe80::1%eth0') && !isCIDR('::/01')",
      "cidr('10.0.0.0/9').containsIP('10.127.0.1')",
      "!cidr('10.0.0.0/9').containsIP(ip('10.128.0.1'))",
      "cidr('::/0').containsCIDR('1::/16')",
      "!cidr('10.0.0.0/9').containsCIDR(cidr('10.0.0.0/8'))",
      "string(cidr('10.255.0.1/9').masked()) == '10.128.0.0/9'",
      "cidr('::1/8').ip() == ip('::1')",
      "cidr('::/8').prefixLength() == 8 && type(ip('::')) == net.IP",
  });
  expect_run_time_error({"cidr('10.0.0.0/33')", "cidr('::/0').containsIP('x')"});
}

TEST(CelFunctions, Formats) {
  expect_true({
      "!format.dns1123Label().validate('1a').hasValue()",
      "format.dns1035Label().validate('1a').hasValue()",
      "!format.dns1123LabelPrefix().validate('web-').hasValue()",
      "!format.named('qualifiedName').value().validate('a.io/B').hasValue()",
      "!format.named('x').hasValue()",
      "format.labelValue().validate('-').value().size() == 1",
      "!format.uuid().validate('123e4567e89b12d3a456426614174000').hasValue()",
      "!format.byte().validate('YWI=').hasValue() && format.byte().validate('YWI').hasValue()",
      "format.date().validate('2027-02-29').hasValue() && format.uri().validate('a').hasValue()",
      "!format.datetime().validate('2027-01-31t12:00:00.5z').hasValue()",
      "format.datetime().validate('2027-01-31T24:00:00Z').hasValue()",
  });
  expect_compile_error({"format.email()"});
}

TEST(CelFunctions, Versions) {
  expect_true({
      "semver($.metadata.labels.version).isGreaterThan(semver('1.9.9'))",
      "semver('1.0.0-a.9').isLessThan(semver('1.0.0-a.10'))",
      "semver('1.0.0-9').isLessThan(semver('1.0.0--'))",
      "semver('1.0.0-a').compareTo(semver('1.0.0')) == -1",
      "semver('1.0.0-a').isLessThan(semver('1.0.0-a.0'))",
      "semver('1.2.3+x') == semver('1.2.3+y')",
      "[semver('1.2.3-4')].all(v, v.major() + v.minor() + v.patch() == 6)",
      "!isSemver('1.2') && !isSemver('01.2.3') && !isSemver('1.2.3-') && !isSemver('1.2.3-01')",
  });
  expect_run_time_error({"semver($.status.version.kubernetes)"});
  expect_compile_error({"semver('v1', true)"});
}

TEST(CelFunctions, Json) {
  expect_true({
      "$.status.clusterClaims[1].value.parseJSON().H100.exists(g, g.count == 2)",
      R"(type('1'.parseJSON()) == double && '{"a": 1, "a": null}'.parseJSON() == {'a': null})",
  });
  expect_run_time_error({"'AWS'.parseJSON()", "''.parseJSON()"});
  expect_compile_error({"parseJSON('1')"});
}

TEST(CelFunctions, Scores) {
  expect_true({
      "$.scores('usage').exists(s, s.name == 'cpu' && s.value == 70)",
      "[managedCluster].all(c, c.scores('us' + 'age').size() == 2)",
      "{'metadata': {'name': 'edge-1'}}.scores('usage').size() == 2",
  });
  expect_run_time_error({"$.scores('absent')", "{'metadata': {'name': 'other'}}.scores('usage')",
                         "$.spec.scores('usage')"});
  expect_compile_error({"$.scores(1)"});
}

}  // namespace
}  // namespace berth::cel
