#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace berth::net {

struct Address {
  std::string host;  // A name or an IP address, without brackets.
  uint16_t port = 0;

  bool operator==(const Address&) const = default;
};

// "0.0.0.0:8443", "[::1]:8443", or ":8443" for every interface. The host must be an IP address.
Result<Address> parse_listen_address(std::string_view text);
std::string to_string(const Address& address);

// The 4 or 16 bytes of an IP address, or none if the host is a name.
std::string address_bytes(const std::string& host);
bool is_ip_address(const std::string& host);
bool is_loopback(const std::string& host);
// `network` is "10.0.0.0/8", "fd00::/8" or a single address.
bool is_in_network(const std::string& host, std::string_view network);

struct Url {
  std::string scheme;  // http, https or socks5.
  std::string user;
  std::string password;
  Address address;   // With the scheme's port, if none was given.
  std::string path;  // Still escaped, and with no '/' at the end.

  bool operator==(const Url&) const = default;
};

// Errors never repeat the text, which may hold a password.
Result<Url> parse_url(std::string_view text, std::string_view default_scheme);

// Percent-encoding, for one path segment or one query value.
std::string url_escape(std::string_view text);
Result<std::string> url_unescape(std::string_view text);

}  // namespace berth::net
