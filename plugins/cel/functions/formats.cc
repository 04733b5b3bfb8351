#include <absl/strings/ascii.h>

#include "base/names.h"
#include "plugins/cel/collections.h"
#include "plugins/cel/functions/times.h"
#include "plugins/cel/functions/urls.h"
#include "plugins/cel/library.h"
#include "plugins/cel/text.h"

// A format's value is its index in kFormats.
namespace berth::cel {
namespace {

using namespace type;

bool is_dns1035_label(std::string_view text) { return is_dns_label(text) && !is_digit(text[0]); }

// A prefix may end in '-'. Kubernetes then overlooks the character before it too.
template <bool (*kIsValid)(std::string_view)>
bool is_prefix_of(std::string_view text) {
  if (text.size() < 2 || !text.ends_with('-')) return kIsValid(text);
  return kIsValid(std::string(text.substr(0, text.size() - 2)) + "a");
}

// Each dash is optional.
bool is_uuid(std::string_view text) {
  for (const size_t length : {8, 4, 4, 4, 12}) {
    if (length != 8) consume(text, "-");
    if (text.size() < length ||
        !std::ranges::all_of(text.substr(0, length), absl::ascii_isxdigit)) {
      return false;
    }
    text.remove_prefix(length);
  }
  return text.empty();
}

bool is_base64(std::string_view text) {
  if (text.empty() || text.size() % 4 != 0) return false;
  text.remove_suffix(text.ends_with("==") ? 2 : size_t{text.ends_with('=')});
  return std::ranges::all_of(text,
                             [](char c) { return absl::ascii_isalnum(c) || c == '+' || c == '/'; });
}

// As lax as Kubernetes: any case, any character before a fraction, and anything after a second 'T'.
bool is_date_time(std::string_view text) {
  std::string lower(text);
  absl::AsciiStrToLower(&lower);
  text = lower;
  if (!is_calendar_date(take_until(text, 't'))) return false;
  text = take_until(text, 't');
  if (!has_shape(text.substr(0, 8), "00:00:00") || text.substr(0, 2) > "23" || text[3] > '5' ||
      text[6] > '5') {
    return false;
  }
  text.remove_prefix(8);
  const std::string_view zone =
      text.substr(text.size() - std::min<size_t>(text.size(), text.ends_with('z') ? 1 : 6));
  if (zone != "z" && !has_shape(zone, "+00:00") && !has_shape(zone, "-00:00")) return false;
  text.remove_suffix(zone.size());
  const std::string_view digits = text.substr(first_character(text).size());
  return text.empty() ||
         (text[0] != '\n' && !digits.empty() && std::ranges::all_of(digits, is_digit));
}

template <bool (*kIsValid)(std::string_view)>
bool scanning(Context& context, std::string_view text) {
  context.spend(10 + text.size() / 2);
  context.require_memory(text.size());
  return kIsValid(text);
}

struct NamedFormat {
  std::string_view function;
  bool (*is_valid)(Context&, std::string_view);
  std::string_view rule;
};

constexpr std::string_view kDns1035Rule = "a DNS label that starts with a letter";

constexpr NamedFormat kFormats[] = {
    {"format.dns1123Label", scanning<is_dns_label>, kDnsLabelRule},
    {"format.dns1123Subdomain", scanning<is_dns_subdomain>, kDnsSubdomainRule},
    {"format.dns1035Label", scanning<is_dns1035_label>, kDns1035Rule},
    {"format.dns1123LabelPrefix", scanning<is_prefix_of<is_dns_label>>, kDnsLabelRule},
    {"format.dns1123SubdomainPrefix", scanning<is_prefix_of<is_dns_subdomain>>, kDnsSubdomainRule},
    {"format.dns1035LabelPrefix", scanning<is_prefix_of<is_dns1035_label>>, kDns1035Rule},
    {"format.qualifiedName", scanning<is_qualified_name>, kQualifiedNameRule},
    {"format.labelValue", scanning<is_label_value>, kLabelValueRule},
    {"format.uri", is_request_url, "an absolute URL or path"},
    {"format.uuid", scanning<is_uuid>, "a UUID"},
    {"format.byte", scanning<is_base64>, "base64"},
    {"format.date", scanning<is_calendar_date>, "a date such as 2027-01-31"},
    {"format.datetime", scanning<is_date_time>, "a time such as 2027-01-31T12:00:00Z"},
};

Value format_named(const Call& call) {
  call.context.spend(5);
  for (const NamedFormat& format : kFormats) {
    if (format.function.substr(std::string_view("format.").size()) == call[0].text()) {
      return call.context.optional_of(Value::scalar(Kind::kFormat, &format - kFormats));
    }
  }
  return Value::none();
}

Value validate_format(const Call& call) {
  const NamedFormat& format = kFormats[call[0].integer];
  if (format.is_valid(call.context, call[1].text())) return Value::none();
  ListBuilder faults(call.context, 1);
  faults.add(call.context.copy_text(fmt::format("must be {}", format.rule)));
  return call.context.optional_of(faults.finish());
}

template <int64_t kIndex>
Value format_at(const Call& /*call*/) {
  return Value::scalar(Kind::kFormat, kIndex);
}

constexpr auto kFormatFunctions = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array{
      function("format.named", {kString}, kOptional<kFormat>, format_named),
      method("validate", {kFormat, kString}, kOptional<kList<kString>>, validate_format),
      function(kFormats[kIndex].function, {}, kFormat, format_at<kIndex>)...};
}(std::make_index_sequence<std::size(kFormats)>());

}  // namespace

Family format_family() { return kFormatFunctions; }

}  // namespace berth::cel
