#include "net/url.h"

#include <absl/strings/ascii.h>
#include <arpa/inet.h>

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <charconv>
#include <optional>

#include "base/text.h"

namespace berth::net {
namespace {

std::optional<uint16_t> parse_uint16(std::string_view text) {
  uint16_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

uint16_t default_port(std::string_view scheme) {
  if (scheme == "http") return 80;
  if (scheme == "https") return 443;
  return scheme == "socks5" ? 1080 : 0;
}

}  // namespace

Result<Address> parse_listen_address(std::string_view text) {
  const size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const auto port = colon == text.npos ? std::nullopt : parse_uint16(text.substr(colon + 1));
  Address address{.host = std::string(colon == 0 ? "0.0.0.0" : host), .port = port.value_or(0)};
  if (!port || !is_ip_address(address.host) || bracketed != (host.find(':') != host.npos)) {
    return invalid("{} is not an IP address and a port, such as 0.0.0.0:8443 or [::1]:8443",
                   quote(text));
  }
  return address;
}

std::string to_string(const Address& address) {
  return address.host.find(':') == std::string::npos
             ? fmt::format("{}:{}", address.host, address.port)
             : fmt::format("[{}]:{}", address.host, address.port);
}

std::string address_bytes(const std::string& host) {
  char bytes[sizeof(in6_addr)];
  if (::inet_pton(AF_INET, host.c_str(), bytes) == 1) return {bytes, sizeof(in_addr)};
  if (::inet_pton(AF_INET6, host.c_str(), bytes) == 1) return {bytes, sizeof(in6_addr)};
  return {};
}

bool is_ip_address(const std::string& host) { return !address_bytes(host).empty(); }

bool is_loopback(const std::string& host) {
  return host == "localhost" || is_in_network(host, "127.0.0.0/8") || is_in_network(host, "::1");
}

bool is_in_network(const std::string& host, std::string_view network) {
  const size_t slash = network.find('/');
  const std::string mine = address_bytes(host);
  const std::string theirs = address_bytes(std::string(network.substr(0, slash)));
  const size_t all_bits = 8 * theirs.size();
  const size_t bits =
      slash == network.npos ? all_bits : parse_uint16(network.substr(slash + 1)).value_or(0xffff);
  if (mine.empty() || mine.size() != theirs.size() || bits > all_bits) return false;
  for (size_t bit = 0; bit < bits; ++bit) {
    if (((mine[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

Result<Url> parse_url(std::string_view text, std::string_view default_scheme) {
  const std::string whole = text.find("://") == text.npos
                                ? fmt::format("{}://{}", default_scheme, text)
                                : std::string(text);
  const auto parsed = boost::urls::parse_uri(whole);
  if (!parsed || parsed->encoded_host().empty()) return invalid("not a URL with a host");
  Url url{.scheme = absl::AsciiStrToLower(std::string(parsed->scheme())),
          .user = parsed->user(),
          .password = parsed->password(),
          .address = {.host = absl::AsciiStrToLower(parsed->host_address())},
          .path = std::string(std::string_view(parsed->encoded_path()))};
  if (url.scheme == "socks5h") url.scheme = "socks5";
  if (default_port(url.scheme) == 0) return invalid("the scheme {} is unknown", quote(url.scheme));
  url.address.port =
      parsed->port().empty() ? default_port(url.scheme) : parse_uint16(parsed->port()).value_or(0);
  if (url.address.port == 0) return invalid("the port must be from 1 to 65535");
  if (!std::ranges::all_of(url.address.host, absl::ascii_isgraph)) {
    return invalid("the host has a character that no host name can have");
  }
  while (url.path.ends_with('/')) url.path.pop_back();
  return url;
}

std::string url_escape(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

Result<std::string> url_unescape(std::string_view text) {
  const auto checked = boost::urls::make_pct_string_view(text);
  if (!checked) return invalid("{} has a '%' without two hex digits", quote(text));
  return checked->decode();
}

}  // namespace berth::net
