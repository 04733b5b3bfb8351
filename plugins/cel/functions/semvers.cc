#include <absl/strings/ascii.h>

#include "plugins/cel/functions/comparable.h"
#include "plugins/cel/text.h"

// A version's value is its text without the build. That has no leading zeros, so it is canonical.
namespace berth::cel {
namespace {

using namespace type;

bool is_numeric(std::string_view identifier) { return std::ranges::all_of(identifier, is_digit); }

bool is_version_number(std::string_view text) {
  return parse_natural(text) && (text.size() == 1 || text[0] != '0');
}

bool are_identifiers(std::string_view dotted, bool numbers_are_strict) {
  if (dotted.empty() || dotted.ends_with('.')) return false;
  while (!dotted.empty()) {
    const std::string_view part = take_until(dotted, '.');
    const auto is_allowed = [](char c) { return absl::ascii_isalnum(c) || c == '-'; };
    if (part.empty() || !std::ranges::all_of(part, is_allowed)) return false;
    if (numbers_are_strict && is_numeric(part) && !is_version_number(part)) return false;
  }
  return true;
}

std::optional<std::string_view> read_version(const Call& call) {
  call.context.spend(4 + call[0].size / 2);
  std::string_view build = call[0].text();
  const std::string_view version = take_until(build, '+');
  if (version.size() != call[0].size && !are_identifiers(build, false)) return std::nullopt;
  std::string_view prerelease = version;
  std::string_view core = take_until(prerelease, '-');
  if (core.size() != version.size() && !are_identifiers(prerelease, true)) return std::nullopt;
  const std::string_view major = take_until(core, '.');
  const std::string_view minor = take_until(core, '.');
  const bool valid =
      is_version_number(major) && is_version_number(minor) && is_version_number(core);
  return valid ? std::optional(version) : std::nullopt;
}

Value is_semver(const Call& call) { return Value::of_bool(read_version(call).has_value()); }

Value string_to_semver(const Call& call) {
  const auto version = read_version(call);
  return version ? Value::of_text(*version, Kind::kSemver)
                 : call.fail("not a semantic version such as 1.2.3:", call[0]);
}

std::strong_ordering compare_identifiers(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    const std::string_view left = take_until(a, '.');
    const std::string_view right = take_until(b, '.');
    if (left == right) continue;
    const bool numeric = is_numeric(left);
    if (numeric != is_numeric(right)) return !numeric <=> numeric;
    return numeric && left.size() != right.size() ? left.size() <=> right.size() : left <=> right;
  }
  return a.size() <=> b.size();
}

std::strong_ordering compare_versions(Context& context, Value a, Value b) {
  context.spend(2 + (uint64_t{a.size} + b.size) / 2);
  std::string_view left = a.text();
  std::string_view right = b.text();
  const auto order = compare_identifiers(take_until(left, '-'), take_until(right, '-'));
  if (order != 0) return order;
  // A release comes after its prereleases.
  if (left.empty() || right.empty()) return left.empty() <=> right.empty();
  return compare_identifiers(left, right);
}

template <int kPosition>
Value version_number(const Call& call) {
  std::string_view text = call.scan(0);
  std::string_view core = take_until(text, '-');
  for (int i = 0; i < kPosition; ++i) take_until(core, '.');
  return Value::of_int(static_cast<int64_t>(*parse_natural(take_until(core, '.'))));
}

constexpr Overload kSemverFunctions[] = {
    function("semver", {kString}, kSemver, string_to_semver),
    function("isSemver", {kString}, kBool, is_semver),
    method("isLessThan", {kSemver, kSemver}, kBool, is_less_than<compare_versions>),
    method("isGreaterThan", {kSemver, kSemver}, kBool, is_greater_than<compare_versions>),
    method("compareTo", {kSemver, kSemver}, kInt, compare_to<compare_versions>),
    method("major", {kSemver}, kInt, version_number<0>),
    method("minor", {kSemver}, kInt, version_number<1>),
    method("patch", {kSemver}, kInt, version_number<2>),
};

}  // namespace

Family semver_family() { return kSemverFunctions; }

}  // namespace berth::cel
