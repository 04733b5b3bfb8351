#include "model/schema.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "base/hash_map.h"
#include "base/names.h"
#include "base/quantity.h"
#include "base/text.h"
#include "base/time.h"

namespace berth {

struct Schema::Node {
  enum class Type {
    kAny,
    kBoolean,
    kInteger,
    kNumber,
    kString,
    kIntOrString,
    kList,
    kMap,
    kObject
  };
  struct Property {
    std::string_view name;
    bool required;
    std::unique_ptr<const Node> schema;
  };

  explicit Node(Json openapi);

  // Compiled on first use, since most runs meet few of the patterns.
  const RE2& compiled_pattern() const {
    std::call_once(pattern_once,
                   [this] { pattern_re = std::make_unique<RE2>(std::string(pattern)); });
    return *pattern_re;
  }

  Type type = Type::kAny;
  std::string_view format, key_format, pattern;
  Json fallback, choices, unique_keys, minimum, maximum;
  bool null_if_absent = false;
  bool dropped = false;
  size_t min_length = 0, max_length = SIZE_MAX;  // Of a string or a list.
  std::vector<Property> properties;              // By name.
  std::unique_ptr<const Node> element;           // Of a list or a map.
  mutable std::once_flag pattern_once;
  mutable std::unique_ptr<RE2> pattern_re;
};

Schema::Node::Node(Json openapi)
    : format(openapi["format"].text()),
      key_format(openapi["keyFormat"].text()),
      pattern(openapi["pattern"].text()),
      fallback(openapi["default"]),
      choices(openapi["enum"]),
      unique_keys(openapi["x-kubernetes-list-map-keys"]),
      minimum(openapi["minimum"]),
      maximum(openapi["maximum"]),
      null_if_absent(openapi["nullIfAbsent"].boolean()),
      dropped(openapi["dropped"].boolean()),
      min_length(openapi["minLength"].integer(openapi["minItems"].integer())),
      max_length(openapi["maxLength"].integer(openapi["maxItems"].integer(INT64_MAX))) {
  const std::string_view name = openapi["type"].text();
  if (openapi["x-kubernetes-int-or-string"].boolean()) type = Type::kIntOrString;
  if (name == "boolean") type = Type::kBoolean;
  if (name == "integer") type = Type::kInteger;
  if (name == "number") type = Type::kNumber;
  if (name == "string") type = Type::kString;
  if (name == "array") type = Type::kList;
  if (name == "object") type = openapi["additionalProperties"] ? Type::kMap : Type::kObject;
  if (type == Type::kList || type == Type::kMap) {
    element =
        std::make_unique<Node>(openapi[type == Type::kList ? "items" : "additionalProperties"]);
  }
  for (const Json::Field property : openapi["properties"].fields()) {
    const bool required = std::ranges::any_of(
        openapi["required"].items(), [&](Json listed) { return listed.text() == property.key; });
    properties.push_back({property.key, required, std::make_unique<Node>(property.value)});
  }
  std::ranges::sort(properties, {}, &Property::name);
}

// One pass over a value. The path of an error is put together on the way back out.
class Schema::Walk {
 public:
  Walk(Checking checking, JsonBuilder& out) : strict_(checking == Checking::kStrict), out_(out) {}

  std::optional<FieldError> error;

  void value(const Node& node, Json in) {
    using enum Node::Type;
    if (node.format == "quantity") return quantity(in);
    switch (node.type) {
      case kAny:
        return out_.value(in);
      case kBoolean:
        if (expect(in.type() == Json::Type::kBool, "true or false", in)) out_.value(in);
        return;
      case kIntOrString:
        return in.is_string() ? text(node, in) : integer(node, in);
      case kInteger:
        return integer(node, in);
      case kNumber:
        if (expect(in.is_number(), "a number", in) && in_range(node, in)) out_.value(in);
        return;
      case kString:
        return text(node, in);
      case kList:
        if (expect(in.is_list(), "a list", in)) out_.list([&] { items(node, in); });
        return;
      case kMap:
        if (expect(in.is_object(), "an object", in)) out_.object([&] { entries(node, in); });
        return;
      case kObject:
        if (expect(in.is_object(), "an object", in)) out_.object([&] { properties(node, in); });
        return;
    }
  }

 private:
  void integer(const Node& node, Json in) {
    constexpr double kExactLimit = 0x1p53;
    const double real =
        strict_ ? in.number(NAN) : std::clamp(in.number(NAN), -kExactLimit, kExactLimit);
    const bool whole = in.type() == Json::Type::kInt ||
                       (real == std::trunc(real) && std::abs(real) <= kExactLimit);
    if (!expect(whole, "an integer", in) || !in_range(node, in)) return;
    if (strict_ && node.format == "int32" && (real < INT32_MIN || real > INT32_MAX)) {
      return fail(in, fmt::format("{} does not fit in 32 bits", to_json(in)));
    }
    out_.value(in.type() == Json::Type::kInt ? in.integer() : static_cast<int64_t>(real));
  }

  bool in_range(const Node& node, Json in) {
    if (strict_ && in.number() < node.minimum.number(-HUGE_VAL)) {
      fail(in, fmt::format("{} is below the minimum of {}", to_json(in), to_json(node.minimum)));
    } else if (strict_ && in.number() > node.maximum.number(HUGE_VAL)) {
      fail(in, fmt::format("{} is above the maximum of {}", to_json(in), to_json(node.maximum)));
    }
    return !error;
  }

  void text(const Node& node, Json in) {
    if (!in.is_string() && in && in.size() == 0 && !in.is_list() && !in.is_object()) {
      return fail(
          in, fmt::format("expected a string, found {}; put it in quotes", describe(in.type())));
    }
    if (!expect(in.is_string(), "a string", in)) return;
    if (node.format == "date-time") return time(in);
    if (strict_) {
      if (const std::string rule = broken_rule(node, in); !rule.empty()) {
        return fail(in, fmt::format("{} must {}", quote(in.text()), rule));
      }
    }
    out_.value(in);
  }

  static std::string broken_rule(const Node& node, Json in) {
    const std::string_view text = in.text();
    if (node.choices && std::ranges::find(node.choices.items(), in) == node.choices.items().end()) {
      std::vector<std::string_view> names;
      for (const Json choice : node.choices.items()) names.push_back(choice.text());
      return fmt::format("be one of {}{}", fmt::join(names, ", "), did_you_mean(text, names));
    }
    if (text.size() < node.min_length) return "not be empty";
    const auto starts_character = [](char c) { return (c & 0xc0) != 0x80; };
    if (text.size() > node.max_length &&
        static_cast<size_t>(std::ranges::count_if(text, starts_character)) > node.max_length) {
      return fmt::format("be at most {} characters", node.max_length);
    }
    if (!node.pattern.empty() &&
        !RE2::PartialMatch({text.data(), text.size()}, node.compiled_pattern())) {
      return fmt::format("match {}", node.pattern);
    }
    const std::string_view form = broken_format(node.format, text);
    return form.empty() ? "" : fmt::format("be {}", form);
  }

  static std::string_view broken_format(std::string_view format, std::string_view text) {
    if (format.empty()) return {};
    if (format == "label-value" && !is_label_value(text)) return kLabelValueRule;
    if (format == "qualified-name" && !is_qualified_name(text)) return kQualifiedNameRule;
    if (format == "dns-label" && !is_dns_label(text)) return kDnsLabelRule;
    if (format == "dns-subdomain" && !is_dns_subdomain(text)) return kDnsSubdomainRule;
    if (format == "duration" && parse_duration(text).value_or(Duration{-1}) < Duration{0}) {
      return "a duration such as 30s, 10m or 1h30m";
    }
    if (std::string bytes; format == "byte" && !absl::Base64Unescape(to_absl(text), &bytes))
      return "base64";
    return {};
  }

  void time(Json in) {
    constexpr size_t kNormalLength = std::string_view("2027-01-01T12:00:00Z").size();
    const bool normal = in.text().size() == kNormalLength && in.text().back() == 'Z';
    if (normal && (!strict_ || in == last_good_time_)) return out_.value(in);
    const std::optional<WallTime> parsed = parse_time(in.text());
    if (!parsed && !strict_) return out_.value(in);
    if (!parsed) return fail(in, quote(in.text()) + " must be a time such as 2027-01-01T12:00:00Z");
    last_good_time_ = in;
    normal ? out_.value(in) : out_.value(format_time(*parsed));
  }

  void quantity(Json in) {
    const std::string text = in.is_number() ? to_json(in) : in.string();
    if (const std::optional<Quantity> amount = Quantity::parse(text))
      return out_.value(amount->canonical());
    // One odd amount must not hide a whole cluster that the hub has accepted.
    if (!strict_) return out_.value(text);
    fail(in, quote(text) + " must be a quantity such as 500m, 8 or 32Gi");
  }

  void items(const Node& node, Json in) {
    if (strict_ && in.size() > node.max_length) {
      return fail(in,
                  fmt::format("has {} items; the most allowed is {}", in.size(), node.max_length));
    }
    if (strict_ && in.size() < node.min_length) return fail(in, "must not be empty");
    size_t index = 0;
    for (const Json item : in.items()) {
      value(*node.element, item);
      if (error) return prefix_path(fmt::format("[{}]", index));
      ++index;
    }
    if (strict_ && node.unique_keys && in.size() > 1) refuse_repeats(node, in);
  }

  void refuse_repeats(const Node& node, Json in) {
    const std::string_view first = node.unique_keys.item(0).text();
    const std::string_view second = node.unique_keys.item(1).text();
    using Identity = std::pair<std::string_view, std::string_view>;
    absl::InlinedVector<std::pair<Identity, const char*>, 8> keyed;
    for (const Json item : in.items()) {
      keyed.push_back({{item[first].text(), item[second].text()}, item.bytes().data()});
    }
    std::ranges::sort(keyed);
    const auto twin =
        std::ranges::adjacent_find(keyed, {}, [](const auto& entry) { return entry.first; });
    if (twin == keyed.end()) return;
    fail(Json(twin[1].second),
         fmt::format("two items have the {} {}", first, quote(twin->first.first)));
  }

  void entries(const Node& node, Json in) {
    absl::InlinedVector<Json::Field, 16> sorted(in.fields().begin(), in.fields().end());
    std::ranges::sort(sorted, {}, &Json::Field::key);
    for (size_t i = 0; i < sorted.size(); ++i) {
      const auto [key, content] = sorted[i];
      if (i > 0 && key == sorted[i - 1].key) return fail(content, repeated(key));
      if (const auto rule = strict_ ? broken_format(node.key_format, key) : ""; !rule.empty()) {
        return fail(content, fmt::format("the key {} must be {}", quote(key), rule));
      }
      out_.key(key);
      value(*node.element, content);
      if (error) return prefix_path(fmt::format("[{}]", quote(key)));
    }
  }

  void properties(const Node& node, Json in) {
    absl::InlinedVector<Json, 16> given(node.properties.size());
    for (const auto [key, content] : in.fields()) {
      const auto known = std::ranges::find(node.properties, key, &Node::Property::name);
      if (known == node.properties.end()) {
        if (strict_) return unknown_field(node, key, content);
        continue;
      }
      Json& slot = given[known - node.properties.begin()];
      if (slot.type() != Json::Type::kMissing) return fail(content, repeated(key));
      slot = content;
    }
    for (size_t i = 0; i < given.size(); ++i) {
      property(node.properties[i], given[i], in);
      if (error) return prefix_path(node.properties[i].name);
    }
  }

  void property(const Node::Property& property, Json given, Json parent) {
    const Node& node = *property.schema;
    if (node.dropped) return;
    if (given && !property.required && is_needlessly_empty(node, given)) given = {};
    if (!given) given = node.fallback;
    if (given) {
      out_.key(property.name);
      value(node, given);
    } else if (node.null_if_absent) {
      out_.key(property.name).null();
    } else if (property.required && strict_) {
      fail(parent, "is required");
    }
  }

  bool is_needlessly_empty(const Node& node, Json given) const {
    using enum Node::Type;
    if (node.fallback) return false;
    if (node.type == kString) {
      return given.is_string() && given.text().empty() &&
             (!strict_ || broken_rule(node, given).empty());
    }
    return given.size() == 0 && node.min_length == 0 &&
           ((node.type == kList && given.is_list()) || (node.type == kMap && given.is_object()));
  }

  void unknown_field(const Node& node, std::string_view key, Json content) {
    std::vector<std::string_view> names(node.properties.size());
    std::ranges::transform(node.properties, names.begin(), &Node::Property::name);
    std::string hint = did_you_mean(key, names);
    if (hint.empty() && !names.empty())
      hint = fmt::format("; the fields here are {}", fmt::join(names, ", "));
    fail(content, "unknown field" + hint);
    prefix_path(printable(shorten(key, kMaxLabelValueLength)));
  }

  static std::string repeated(std::string_view key) {
    return "the key " + quote(key) + " appears twice";
  }

  bool expect(bool holds, std::string_view wanted, Json in) {
    if (!holds) fail(in, fmt::format("expected {}, found {}", wanted, describe(in.type())));
    return holds;
  }

  void fail(Json at, std::string problem) { error = FieldError{"", std::move(problem), at}; }

  void prefix_path(std::string_view step) {
    const bool needs_dot = !error->field.empty() && error->field[0] != '[';
    error->field = fmt::format("{}{}{}", step, needs_dot ? "." : "", error->field);
  }

  bool strict_;
  JsonBuilder& out_;
  Json last_good_time_;
};

Schema::Schema(Json openapi) : openapi_(openapi), root_(std::make_unique<Node>(openapi_.root())) {}
Schema::Schema(Schema&&) noexcept = default;
Schema::~Schema() = default;

tl::expected<void, FieldError> Schema::conform(Json value, Checking checking,
                                               JsonBuilder& out) const {
  Walk walk(checking, out);
  walk.value(*root_, value);
  if (walk.error) return tl::unexpected(*std::move(walk.error));
  return {};
}

tl::expected<JsonDocument, FieldError> Schema::conform(Json value) const {
  JsonBuilder out;
  if (auto done = conform(value, Checking::kStrict, out); !done) return error_of(done);
  return out.document();
}

}  // namespace berth
