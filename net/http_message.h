#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace berth::net {

using Headers = std::vector<std::pair<std::string, std::string>>;

// The first header of that name, in any case, or empty.
std::string_view find_header(const Headers& headers, std::string_view name);

// Whether the text can stand in a header without ending it.
bool is_header_safe(std::string_view text);

struct HttpRequest {
  std::string method = "GET";
  std::string target;  // The path and the query, escaped.
  Headers headers;
  std::string body;
  // On a server: the client's certificates as PEM. It holds the key, but nobody has vouched for it.
  std::string peer_certificates;

  // The target without its query, still escaped.
  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
};

struct HttpResponse {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
  Headers headers;
};

}  // namespace berth::net
