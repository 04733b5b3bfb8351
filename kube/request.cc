#include "kube/request.h"

#include <algorithm>

#include "net/url.h"

namespace berth::kube {
namespace {

// The API server unescapes a path before it splits it, so escaping cannot make these safe.
bool can_be_segment(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name.find_first_of("/%") == name.npos;
}

void append_segment(std::string& path, std::string_view name) {
  if (!can_be_segment(name)) path.clear();
  if (!path.empty()) path.append("/").append(net::url_escape(name));
}

}  // namespace

std::string collection_path(const Resource& resource, std::string_view name_space) {
  const bool has_group = resource.api_version.find('/') != std::string_view::npos;
  std::string path = has_group ? "/apis/" : "/api/";
  path += resource.api_version;
  if (!name_space.empty()) append_segment(path += "/namespaces", name_space);
  append_segment(path, resource.plural);
  return path;
}

std::string object_path(const Resource& resource, std::string_view name_space,
                        std::string_view name, std::string_view subresource) {
  std::string path = collection_path(resource, name_space);
  append_segment(path, name);
  if (!subresource.empty()) append_segment(path, subresource);
  return path;
}

void add_query(std::string& path, std::string_view key, std::string_view value) {
  if (value.empty()) return;
  path += path.find('?') == std::string::npos ? '?' : '&';
  path.append(key).append("=").append(net::url_escape(value));
}

std::string_view to_string(Method method) {
  constexpr std::string_view kNames[] = {"GET", "POST", "PUT", "PATCH", "DELETE"};
  return kNames[static_cast<size_t>(method)];
}

bool Reply::has_cause(std::string_view cause) const {
  return std::ranges::any_of(body["details"]["causes"].items(),
                             [&](Json entry) { return entry["reason"].text() == cause; });
}

Error::Kind error_kind(int status) {
  using enum Error::Kind;
  switch (status) {
    case 401:
      return kUnauthenticated;
    case 403:
      return kForbidden;
    case 404:
      return kNotFound;
    case 409:
    case 410:
      return kConflict;
    case 408:
    case 429:
      return kUnavailable;
    default:
      return status / 100 == 4 ? kInvalid : kUnavailable;
  }
}

Error Reply::error() const { return {.kind = error_kind(status), .message = message}; }

}  // namespace berth::kube
