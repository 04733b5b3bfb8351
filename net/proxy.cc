#include "net/proxy.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>

#include "base/hash_map.h"
#include "net/http_parser.h"
#include "net/process.h"

namespace berth::net {
namespace {

// RFC 1928 and RFC 1929.
constexpr char kSocksVersion = 5;
constexpr char kSocksNoLogin = 0;
constexpr char kSocksPassword = 2;
constexpr char kSocksLoginVersion = 1;
constexpr char kSocksConnect = 1;
constexpr char kSocksIpv4 = 1;
constexpr char kSocksHostName = 3;
constexpr char kSocksIpv6 = 4;
constexpr size_t kSocksLongestText = 255;

std::string with_length(const std::string& text) { return static_cast<char>(text.size()) + text; }

bool entry_covers(std::string_view entry, const Address& address) {
  if (entry == "*" || is_in_network(address.host, entry)) return true;
  const std::string port = fmt::format(":{}", address.port);
  if (entry.ends_with(port)) entry.remove_suffix(port.size());
  if (entry.starts_with('[') && entry.ends_with(']')) entry = entry.substr(1, entry.size() - 2);
  if (is_ip_address(address.host)) return is_in_network(address.host, entry);
  if (entry.starts_with("*.")) entry.remove_prefix(1);
  if (entry.starts_with('.')) return address.host.ends_with(entry);
  return !entry.empty() && ("." + address.host).ends_with(fmt::format(".{}", entry));
}

std::string variable_in_either_case(const char* name) {
  const std::string upper = environment_variable(name);
  return upper.empty() ? environment_variable(absl::AsciiStrToLower(name).c_str()) : upper;
}

}  // namespace

bool bypasses_proxy(const Address& address, std::string_view no_proxy) {
  for (const absl::string_view entry : absl::StrSplit(to_absl(no_proxy), ',')) {
    if (entry_covers(absl::AsciiStrToLower(absl::StripAsciiWhitespace(entry)), address))
      return true;
  }
  return false;
}

Result<std::optional<Url>> proxy_from_environment(const Url& server) {
  const char* name = server.scheme == "https" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const std::string setting = variable_in_either_case(name);
  if (setting.empty() || is_loopback(server.address.host) ||
      bypasses_proxy(server.address, variable_in_either_case("NO_PROXY"))) {
    return std::nullopt;
  }
  auto proxy = parse_url(setting, "http");
  if (!proxy) return invalid("${}: {}", name, proxy.error().message);
  return std::move(*proxy);
}

std::string basic_authorization(std::string_view user, std::string_view password) {
  return "Basic " + absl::Base64Escape(fmt::format("{}:{}", user, password));
}

Result<std::string> Tunnel::start() {
  if (proxy_.scheme != "socks5") {
    Headers headers{{"Host", to_string(target_)}};
    if (!proxy_.user.empty()) {
      headers.emplace_back("Proxy-Authorization",
                           basic_authorization(proxy_.user, proxy_.password));
    }
    return ask(Awaiting::kHttpReply, serialize_request("CONNECT", to_string(target_), headers, ""));
  }
  if (std::max({proxy_.user.size(), proxy_.password.size(), target_.host.size()}) >
      kSocksLongestText) {
    return invalid("SOCKS takes no host, user or password over {} bytes", kSocksLongestText);
  }
  std::string methods{kSocksNoLogin};
  if (!proxy_.user.empty()) methods += kSocksPassword;
  return ask(Awaiting::kSocksMethod, kSocksVersion + with_length(methods));
}

Result<std::string> Tunnel::receive(std::string_view bytes) {
  if (bytes.empty()) return unavailable("it closed the connection");
  received_ += bytes;
  if (awaiting_ == Awaiting::kHttpReply) return read_http_reply();
  if (received_.size() < 2) return "";
  if (awaiting_ == Awaiting::kSocksLogin) {
    if (received_[1] != 0) return unavailable("it refused the user and password");
    return socks_connect();
  }
  if (received_[0] != kSocksVersion) return unavailable("it does not speak SOCKS 5");
  if (awaiting_ == Awaiting::kSocksReply) return read_socks_reply();
  if (received_[1] == kSocksNoLogin) return socks_connect();
  if (received_[1] != kSocksPassword || proxy_.user.empty()) return unavailable("it wants a login");
  return ask(Awaiting::kSocksLogin,
             kSocksLoginVersion + with_length(proxy_.user) + with_length(proxy_.password));
}

Result<std::string> Tunnel::read_http_reply() {
  HttpParser parser(HttpParser::Reads::kResponses, size_t{16} << 10);
  parser.feed(received_);
  const HttpParser::Step step = parser.next();
  if (step == HttpParser::Step::kNeedMore) return "";
  if (step != HttpParser::Step::kHead) return unavailable("it does not speak HTTP");
  if (parser.head().status / 100 != 2) return unavailable("it answered {}", parser.head().status);
  return ask(Awaiting::kNothing, "");
}

Result<std::string> Tunnel::read_socks_reply() {
  if (received_[1] != 0) return unavailable("it answered SOCKS error {}", received_[1] & 0xff);
  // Four bytes, then an address and a port that are of no use to us.
  if (received_.size() < 5) return "";
  size_t address_size = 1 + static_cast<unsigned char>(received_[4]);
  if (received_[3] == kSocksIpv4) address_size = 4;
  if (received_[3] == kSocksIpv6) address_size = 16;
  return received_.size() < 4 + address_size + 2 ? "" : ask(Awaiting::kNothing, "");
}

std::string Tunnel::ask(Awaiting answer, std::string message) {
  awaiting_ = answer;
  received_.clear();
  return message;
}

std::string Tunnel::socks_connect() {
  const std::string ip = address_bytes(target_.host);
  std::string message{kSocksVersion, kSocksConnect, 0};
  message += ip.empty() ? kSocksHostName + with_length(target_.host)
                        : (ip.size() == 4 ? kSocksIpv4 : kSocksIpv6) + ip;
  message += {static_cast<char>(target_.port >> 8), static_cast<char>(target_.port)};
  return ask(Awaiting::kSocksReply, std::move(message));
}

}  // namespace berth::net
