#include "plugins/builtin/extender/settings.h"

#include <algorithm>

#include "net/tls.h"
#include "plugins/framework/points.h"

namespace berth::extender {
namespace {

constexpr std::chrono::seconds kLongestTimeout{30};

Settings::Wanted read_wanted(Json list) {
  Settings::Wanted wanted;
  for (const Json name : list.items()) {
    wanted.all |= name.text() == "*";
    wanted.names.push_back(name.string());
  }
  return wanted;
}

Result<net::Address> read_address(std::string_view text) {
  if (text.empty()) return invalid("address: is required");
  const Result<net::Url> url = net::parse_url(text, "https");
  if (!url || text.find_first_of("/@?#") != std::string_view::npos ||
      !text.ends_with(fmt::format(":{}", url->address.port))) {
    return invalid("address: it must be a host and a port, such as cost.platform.svc:443");
  }
  return url->address;
}

Result<> check_security(const Settings& settings, Json tls) {
  if (settings.plaintext && !net::is_loopback(settings.address.host))
    return invalid("plaintext: only for an address on loopback");
  if (settings.plaintext && tls.size() > 0) return invalid("give plaintext or tls, and not both");
  if (settings.certificate_file.empty() != settings.key_file.empty())
    return invalid("tls: give both certFile and keyFile, or neither");
  if (settings.authorities.empty()) return {};
  const Result<> sound = net::check_certificates(settings.authorities);
  return sound ? sound : invalid("tls.ca: {}", sound.error().message);
}

}  // namespace

bool Settings::Wanted::has(std::string_view key) const {
  return all || std::ranges::find(names, key) != names.end();
}

std::string_view Settings::schema() {
  return R"(
name: {type: string, format: dns-label}
address: {type: string, maxLength: 300}
filter: &off {type: boolean, default: false}
prioritize: *off
preempt: *off
bind: *off
weight: {type: integer, minimum: -100, maximum: 100, default: 1}
ignorable: *off
managedResources: {type: array, maxItems: 16, items: {type: string, format: qualified-name}}
timeout: {$ref: duration, default: 5s}
maxInFlight: {type: integer, minimum: 1, maximum: 64, default: 8}
labels: &wanted {type: array, maxItems: 64, items: {type: string, minLength: 1}, default: ["*"]}
claims: *wanted
plaintext: *off
tls:
  type: object
  properties:
    ca: {type: string}
    serverName: {type: string, format: dns-subdomain}
    certFile: {type: string}
    keyFile: {type: string}
)";
}

Result<Settings> Settings::read(Json config) {
  Result<net::Address> address = read_address(config["address"].text());
  if (!address) return error_of(address);
  const auto point_if = [&](std::string_view verb, unsigned point) {
    return config[verb].boolean() ? point : 0;
  };
  const Json tls = config["tls"];
  Settings settings{
      .name = config["name"].string(),
      .address = *std::move(address),
      .points = point_if("filter", kFilterPoint) | point_if("prioritize", kScorePoint) |
                point_if("preempt", kPostFilterPoint) | point_if("bind", kPreBindPoint),
      .ignorable = config["ignorable"].boolean(),
      .timeout = parse_duration(config["timeout"].text()).value_or(Duration::zero()),
      .most_in_flight = static_cast<size_t>(config["maxInFlight"].integer()),
      .labels = read_wanted(config["labels"]),
      .claims = read_wanted(config["claims"]),
      .plaintext = config["plaintext"].boolean(),
      .authorities = tls["ca"].string(),
      .server_name = tls["serverName"].string(),
      .certificate_file = tls["certFile"].string(),
      .key_file = tls["keyFile"].string()};

  if (settings.points == 0)
    return invalid("turn on at least one of filter, prioritize, preempt and bind");
  if (settings.timeout < std::chrono::milliseconds{1} || settings.timeout > kLongestTimeout)
    return invalid("timeout: it must be from 1ms to {}", format_duration(kLongestTimeout));
  if (const Result<> secure = check_security(settings, tls); !secure) return error_of(secure);
  return settings;
}

}  // namespace berth::extender
