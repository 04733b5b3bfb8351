#include "plugins/cel/functions/urls.h"

#include <absl/strings/ascii.h>

#include <boost/url/encode.hpp>
#include <boost/url/grammar/lut_chars.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "plugins/cel/collections.h"
#include "plugins/cel/functions/networks.h"
#include "plugins/cel/library.h"
#include "plugins/cel/text.h"

// A URL value is its text. Boost.URL does the escaping, but its parser would refuse much that Go's
// takes, such as a space in a path.
namespace berth::cel {
namespace {

using namespace type;
using Characters = boost::urls::grammar::lut_chars;

constexpr Characters kUnescapedInPath = boost::urls::unreserved_chars + "$&+,/:;=@";
constexpr Characters kToleratedInPath = kUnescapedInPath + "!'()*[]%";
constexpr Characters kAllowedInUser = boost::urls::unreserved_chars + "!$&'()*+,;=:%@";
constexpr Characters kAllowedInHost = boost::urls::unreserved_chars + "!$&'()*+,;=:[]<>\"%";

bool holds_only(std::string_view text, const Characters& allowed) {
  return std::ranges::all_of(text, [&](char c) { return allowed(c); });
}

std::optional<std::string> percent_decode(std::string_view text, bool plus_is_space = false) {
  const auto checked = boost::urls::make_pct_string_view(text);
  if (!checked) return std::nullopt;
  return checked->decode(boost::urls::encoding_opts(plus_is_space));
}

bool is_optional_port(std::string_view text) {
  return text.empty() || (consume(text, ":") && std::ranges::all_of(text, is_digit));
}

// Only what is not ASCII may be escaped in a host, and the '%' that starts an IPv6 zone.
std::optional<std::string> decode_host(std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (!kAllowedInHost(text[i]) && absl::ascii_isascii(text[i])) return std::nullopt;
    const std::string_view escape = text.substr(i, 3);
    if (escape[0] == '%' && escape != "%25" && escape < "%8") return std::nullopt;
  }
  return percent_decode(text);
}

struct Url {
  std::string scheme;
  std::string opaque;  // What follows the scheme, if it does not start with a slash.
  bool has_authority = false;
  std::optional<std::string> user;
  std::string host;
  std::string path;  // Escaped.
  std::optional<std::string_view> query;
  std::string_view fragment;

  bool operator==(const Url&) const = default;

  std::string_view port() const {
    const size_t colon = host.rfind(':');
    if (colon == std::string::npos) return {};
    const std::string_view tail = std::string_view(host).substr(colon);
    return is_optional_port(tail) ? tail : std::string_view();
  }

  void take_scheme(std::string_view& rest) {
    const auto end = std::ranges::find_if_not(
        rest, [](char c) { return absl::ascii_isalnum(c) || c == '+' || c == '-' || c == '.'; });
    if (end == rest.end() || *end != ':' || !absl::ascii_isalpha(rest[0])) return;
    scheme = take_until(rest, ':');
    absl::AsciiStrToLower(&scheme);
  }

  bool read_host(std::string_view text) {
    const auto decoded = decode_host(text);
    if (!decoded) return false;
    host = *decoded;
    if (const size_t open = text.rfind('['); open != std::string_view::npos) {
      const size_t close = text.rfind(']');
      if (open != 0 || close == std::string_view::npos) return false;
      const std::string_view inside = text.substr(1, close - 1);
      return is_optional_port(text.substr(close + 1)) && !inside.ends_with("%25") &&
             is_ipv6_address(inside.substr(0, inside.find("%25")));
    }
    const size_t colon = scheme == "http" || scheme == "https" ? text.find(':') : text.rfind(':');
    return colon == std::string_view::npos || is_optional_port(text.substr(colon));
  }

  bool read_authority(std::string_view text) {
    has_authority = true;
    if (const size_t at = text.rfind('@'); at != std::string_view::npos) {
      user = percent_decode(text.substr(0, at));
      if (!user || !holds_only(text.substr(0, at), kAllowedInUser)) return false;
      text.remove_prefix(at + 1);
    }
    return read_host(text);
  }

  bool read_path(std::string_view text) {
    const auto decoded = percent_decode(text);
    if (!decoded) return false;
    path = holds_only(text, kToleratedInPath) ? std::string(text)
                                              : boost::urls::encode(*decoded, kUnescapedInPath);
    return true;
  }

  // A request has no fragment, and no authority without a scheme.
  bool read(std::string_view rest, bool as_request) {
    if (std::ranges::any_of(rest, absl::ascii_iscntrl)) return false;
    if (!as_request) {
      fragment = rest;
      rest = take_until(fragment, '#');
      if (!percent_decode(fragment)) return false;
    }
    if (rest == "*") return read_path(rest);
    take_scheme(rest);
    if (const size_t mark = rest.find('?'); mark != std::string_view::npos) {
      query = rest.substr(mark + 1);
      rest = rest.substr(0, mark);
    }
    if (!rest.starts_with('/')) {
      opaque = rest;
      return !scheme.empty();
    }
    if ((!scheme.empty() || (!as_request && !rest.starts_with("///"))) && consume(rest, "//")) {
      const std::string_view authority = rest.substr(0, rest.find('/'));
      if (!read_authority(authority)) return false;
      rest.remove_prefix(authority.size());
    }
    return read_path(rest);
  }
};

std::optional<Url> parse_url(Context& context, std::string_view text, bool as_request = false) {
  context.spend(20 + text.size());
  context.require_memory(4 * text.size());
  Url url;
  return url.read(text, as_request) ? std::optional(std::move(url)) : std::nullopt;
}

Url url_in(const Call& call) { return *parse_url(call.context, call[0].text()); }

Value is_url(const Call& call) {
  return Value::of_bool(is_request_url(call.context, call[0].text()));
}

Value string_to_url(const Call& call) {
  const std::string_view text = call[0].text();
  if (is_request_url(call.context, text) && parse_url(call.context, text)) {
    return Value::of_text(text, Kind::kUrl);
  }
  return call.fail("not an absolute URL or path:", call[0]);
}

template <std::string Url::* kPart>
Value part_of_url(const Call& call) {
  return call.context.copy_text(url_in(call).*kPart);
}

Value hostname_of(const Call& call) {
  const Url url = url_in(call);
  std::string_view name(url.host.data(), url.host.size() - url.port().size());
  if (name.starts_with('[') && name.ends_with(']')) name = name.substr(1, name.size() - 2);
  return call.context.copy_text(name);
}

Value port_of(const Call& call) {
  const Url url = url_in(call);
  std::string_view port = url.port();
  consume(port, ":");
  return call.context.copy_text(port);
}

// Malformed pairs are skipped.
Value query_of(const Call& call) {
  Context& context = call.context;
  std::string_view rest = url_in(call).query.value_or("");
  Entry* pairs = context.allocate<Entry>(std::ranges::count(rest, '&') + 1);
  size_t count = 0;
  while (!rest.empty()) {
    std::string_view pair = take_until(rest, '&');
    if (pair.empty() || pair.find(';') != std::string_view::npos) continue;
    context.spend(10);
    const auto key = percent_decode(take_until(pair, '='), true);
    const auto value = percent_decode(pair, true);
    if (key && value) pairs[count++] = {context.copy_text(*key), context.copy_text(*value)};
  }
  sort_entries(context, {pairs, count});
  size_t keys = 0;
  for (size_t i = 0; i < count;) {
    const Value key = pairs[i].key;
    ListBuilder values(context);
    for (; i < count && pairs[i].key.text() == key.text(); ++i) values.add(pairs[i].value);
    pairs[keys++] = {key, values.finish()};
  }
  return make_map(context, {pairs, keys});
}

constexpr Overload kUrlFunctions[] = {
    function("url", {kString}, kUrl, string_to_url),
    function("isURL", {kString}, kBool, is_url),
    method("getScheme", {kUrl}, kString, part_of_url<&Url::scheme>),
    method("getHost", {kUrl}, kString, part_of_url<&Url::host>),
    method("getHostname", {kUrl}, kString, hostname_of),
    method("getPort", {kUrl}, kString, port_of),
    method("getEscapedPath", {kUrl}, kString, part_of_url<&Url::path>),
    method("getQuery", {kUrl}, kMap<kString, kList<kString>>, query_of),
};

}  // namespace

bool is_request_url(Context& context, std::string_view text) {
  return parse_url(context, text, true).has_value();
}

bool same_url(Context& context, Value a, Value b) {
  return parse_url(context, a.text()) == parse_url(context, b.text());
}

Family url_family() { return kUrlFunctions; }

}  // namespace berth::cel
