#pragma once

#include <string_view>

// Kubernetes' rules for names.
namespace berth {

inline constexpr size_t kMaxLabelValueLength = 63;

bool is_dns_label(std::string_view text);       // A namespace: "team-1".
bool is_dns_subdomain(std::string_view text);   // An object's name: "web.v2".
bool is_qualified_name(std::string_view text);  // A label's key: "example.com/Tier".
bool is_label_value(std::string_view text);     // May be empty.

// Each rule in words, to follow "must be".
inline constexpr std::string_view kDnsLabelRule =
    "at most 63 lower-case letters, digits and '-', with a letter or digit at both ends";
inline constexpr std::string_view kDnsSubdomainRule =
    "at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at both ends";
inline constexpr std::string_view kQualifiedNameRule =
    "an optional DNS name and '/', then 1 to 63 letters, digits, '-', '_' and '.', with a letter "
    "or digit at both ends";
inline constexpr std::string_view kLabelValueRule =
    "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at both ends";

}  // namespace berth
