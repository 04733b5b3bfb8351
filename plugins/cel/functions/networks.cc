#include "plugins/cel/functions/networks.h"

#include <arpa/inet.h>

#include "plugins/cel/library.h"
#include "plugins/cel/text.h"

// The value of an address or of a CIDR is its 4 or 16 bytes.
namespace berth::cel {
namespace {

using namespace type;
using namespace std::string_view_literals;

constexpr size_t kIpv4Bytes = 4;
constexpr size_t kIpv6Bytes = 16;

bool read_address(int family, std::string_view text, char* bytes) {
  char terminated[INET6_ADDRSTRLEN] = {};
  if (text.size() >= sizeof terminated || text.find('\0') != std::string_view::npos) return false;
  text.copy(terminated, text.size());
  return inet_pton(family, terminated, bytes) == 1;
}

// Kubernetes refuses an IPv4 address in IPv6's form.
std::optional<Value> parse_address(Context& context, std::string_view text) {
  context.spend(15);
  char bytes[kIpv6Bytes];
  if (read_address(AF_INET, text, bytes)) return context.copy_text({bytes, kIpv4Bytes}, Kind::kIp);
  const std::string_view address(bytes, kIpv6Bytes);
  if (!read_address(AF_INET6, text, bytes) ||
      address.starts_with("\0\0\0\0\0\0\0\0\0\0\xff\xff"sv)) {
    return std::nullopt;
  }
  return context.copy_text(address, Kind::kIp);
}

std::optional<Value> parse_network(Context& context, std::string_view text) {
  context.spend_on_scan(text.size());
  std::optional<Value> network = parse_address(context, take_until(text, '/'));
  const auto bits = parse_natural(text);
  if (!network || !bits || *bits > uint64_t{8} * network->size ||
      (text.size() > 1 && text[0] == '0')) {
    return std::nullopt;
  }
  network->kind = Kind::kCidr;
  network->extra = static_cast<int16_t>(*bits);
  return network;
}

unsigned byte_of(Value address, size_t index) { return address.as<unsigned char>()[index]; }

// RFC 5952. inet_ntop would print some IPv6 addresses with dots.
std::string print_address(Context& context, Value address) {
  context.spend(50);
  if (address.size == kIpv4Bytes) {
    return fmt::format("{}.{}.{}.{}", byte_of(address, 0), byte_of(address, 1), byte_of(address, 2),
                       byte_of(address, 3));
  }
  std::string text = ":";
  for (size_t i = 0; i < kIpv6Bytes; i += 2) {
    text += fmt::format("{:x}:", byte_of(address, i) << 8 | byte_of(address, i + 1));
  }
  for (auto zeros = ":0:0:0:0:0:0:0:0:"sv; zeros.size() > ":0:"sv.size(); zeros.remove_suffix(2)) {
    if (const size_t at = text.find(zeros); at != std::string::npos) {
      text.replace(at, zeros.size(), "::");
      break;
    }
  }
  if (!text.ends_with("::")) text.pop_back();
  return text.starts_with("::") ? text : text.substr(1);
}

template <auto kParse>
Value parses_as(const Call& call) {
  return Value::of_bool(kParse(call.context, call[0].text()).has_value());
}

Value address_from(const Call& call, Value text) {
  const auto address = parse_address(call.context, text.text());
  return address ? *address : call.fail("not an IP address:", text);
}

Value network_from(const Call& call, Value text) {
  const auto network = parse_network(call.context, text.text());
  return network ? *network : call.fail("not a CIDR:", text);
}

Value network_to_string(const Call& call) {
  std::string text = print_address(call.context, call[0]);
  if (call[0].kind == Kind::kCidr) text += fmt::format("/{}", call[0].extra);
  return call.context.copy_text(text);
}

Value is_canonical_address(const Call& call) {
  const Value address = address_from(call, call[0]);
  if (address.is_error()) return address;
  return Value::of_bool(print_address(call.context, address) == call[0].text());
}

bool is_unspecified(std::string_view address) {
  return address.find_first_not_of('\0') == std::string_view::npos;
}

bool is_loopback(std::string_view address) {
  if (address.size() == kIpv4Bytes) return address[0] == 127;
  return address.back() == 1 && is_unspecified(address.substr(0, kIpv6Bytes - 1));
}

bool is_multicast(std::string_view address) {
  return address.size() == kIpv4Bytes ? (address[0] & 0xf0) == 0xe0 : address[0] == '\xff';
}

bool is_link_local_multicast(std::string_view address) {
  if (address.size() == kIpv4Bytes) return address.starts_with("\xe0\0\0"sv);
  return is_multicast(address) && (address[1] & 0x0f) == 2;
}

bool is_link_local_unicast(std::string_view address) {
  if (address.size() == kIpv4Bytes) return address.starts_with("\xa9\xfe");
  return address[0] == '\xfe' && (address[1] & 0xc0) == 0x80;
}

bool is_global_unicast(std::string_view address) {
  return address != "\xff\xff\xff\xff" && !is_unspecified(address) && !is_loopback(address) &&
         !is_multicast(address) && !is_link_local_unicast(address);
}

template <bool (*kTest)(std::string_view)>
Value test_address(const Call& call) {
  return Value::of_bool(kTest(call[0].text()));
}

unsigned mask_of(Value network, size_t index) {
  return 0xff00U >> std::clamp(network.extra - 8 * static_cast<int>(index), 0, 8) & 0xff;
}

Value masked_network(const Call& call) {
  Value network = call[0];
  auto* bytes = call.context.allocate<unsigned char>(network.size);
  for (size_t i = 0; i < network.size; ++i) bytes[i] = byte_of(network, i) & mask_of(network, i);
  network.pointer = bytes;
  return network;
}

template <Value (*kFromText)(const Call&, Value)>
Value network_contains(const Call& call) {
  const Value outer = call[0];
  const Value inner = call[1].kind == Kind::kString ? kFromText(call, call[1]) : call[1];
  if (inner.is_error()) return inner;
  bool inside = outer.size == inner.size && (inner.kind == Kind::kIp || inner.extra >= outer.extra);
  for (size_t i = 0; inside && i < outer.size; ++i) {
    inside = ((byte_of(outer, i) ^ byte_of(inner, i)) & mask_of(outer, i)) == 0;
  }
  return Value::of_bool(inside);
}

Value string_to_address(const Call& call) { return address_from(call, call[0]); }
Value string_to_network(const Call& call) { return network_from(call, call[0]); }
Value address_family(const Call& call) { return Value::of_int(call[0].size == kIpv4Bytes ? 4 : 6); }
Value address_of_network(const Call& call) { return Value::of_text(call[0].text(), Kind::kIp); }
Value prefix_length(const Call& call) { return Value::of_int(call[0].extra); }

constexpr Overload kNetworkFunctions[] = {
    function("ip", {kString}, kIp, string_to_address),
    function("isIP", {kString}, kBool, parses_as<parse_address>),
    function("ip.isCanonical", {kString}, kBool, is_canonical_address),
    function("string", {kIp}, kString, network_to_string),
    method("family", {kIp}, kInt, address_family),
    method("isUnspecified", {kIp}, kBool, test_address<is_unspecified>),
    method("isLoopback", {kIp}, kBool, test_address<is_loopback>),
    method("isLinkLocalMulticast", {kIp}, kBool, test_address<is_link_local_multicast>),
    method("isLinkLocalUnicast", {kIp}, kBool, test_address<is_link_local_unicast>),
    method("isGlobalUnicast", {kIp}, kBool, test_address<is_global_unicast>),
    function("cidr", {kString}, kCidr, string_to_network),
    function("isCIDR", {kString}, kBool, parses_as<parse_network>),
    function("string", {kCidr}, kString, network_to_string),
    method("containsIP", {kCidr, kString}, kBool, network_contains<address_from>),
    method("containsIP", {kCidr, kIp}, kBool, network_contains<address_from>),
    method("containsCIDR", {kCidr, kString}, kBool, network_contains<network_from>),
    method("containsCIDR", {kCidr, kCidr}, kBool, network_contains<network_from>),
    method("ip", {kCidr}, kIp, address_of_network),
    method("prefixLength", {kCidr}, kInt, prefix_length),
    method("masked", {kCidr}, kCidr, masked_network),
};

}  // namespace

bool is_ipv6_address(std::string_view text) {
  char bytes[kIpv6Bytes];
  return read_address(AF_INET6, text, bytes);
}

Family network_family() { return kNetworkFunctions; }

}  // namespace berth::cel
