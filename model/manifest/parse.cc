#include <fmt/format.h>

#include <algorithm>

#include "base/hash_map.h"
#include "base/text.h"
#include "base/yaml.h"
#include "model/codec.h"
#include "model/manifest/manifest.h"

namespace berth {
namespace {

using Checked = tl::expected<void, FieldError>;

tl::unexpected<FieldError> refuse(std::string field, std::string problem, Json at) {
  return tl::unexpected(FieldError{std::move(field), std::move(problem), at});
}

// Null for a kind that is not ours. What looks like a slip for one of ours is an error, since to
// skip it could take a cluster out of the fleet.
tl::expected<const KindInfo*, FieldError> recognise(Json document) {
  const std::string_view name = document["kind"].text();
  const std::string_view api_version = document["apiVersion"].text();
  if (name.empty()) return refuse("kind", "is required", document);
  if (api_version.empty()) return refuse("apiVersion", "is required", document);
  const auto* const known = std::ranges::find(kKinds, name, &KindInfo::name);
  if (known != kKinds.end() && known->api_version == api_version) {
    const std::string_view own_name = document["metadata"]["name"].text();
    const bool ours =
        known->kind != Kind::kConfigMap || own_name == kConfigName || own_name == kJournalName;
    return ours ? known : nullptr;
  }

  const std::string_view group = api_version.substr(0, api_version.find('/'));
  const bool our_group = !closest_name(group, {&kApiGroup, 1}).empty();
  if (known != kKinds.end() && (our_group || group == api_version)) {
    return refuse("apiVersion",
                  fmt::format("{} must be {}", quote(api_version), known->api_version),
                  document["apiVersion"]);
  }
  std::array<std::string_view, kKinds.size()> names;
  std::ranges::transform(kKinds, names.begin(), &KindInfo::name);
  if (const std::string hint = our_group ? did_you_mean(name, names) : ""; !hint.empty()) {
    return refuse("kind", fmt::format("{} is not known{}", quote(name), hint), document["kind"]);
  }
  return nullptr;
}

class ManifestCollector {
 public:
  explicit ManifestCollector(std::string_view default_namespace)
      : default_namespace_(default_namespace) {}

  Manifests manifests;

  Checked add(Json document) {
    const bool wrapper = document["kind"].text().ends_with("List") &&
                         (document["items"].is_list() || document["kind"].text() == "List");
    if (!wrapper) return add_object(document);
    if (document["items"].type() == Json::Type::kMissing ||
        (document["items"] && !document["items"].is_list())) {
      return refuse("items", "a List needs a list of items", document);
    }
    for (const Json item : document["items"].items()) {
      if (Checked added = add(item); !added) return added;
    }
    return {};
  }

 private:
  Checked add_object(Json document) {
    if (!document.is_object()) {
      return refuse(
          "", fmt::format("expected a Kubernetes object, found {}", describe(document.type())),
          document);
    }
    const auto kind = recognise(document);
    if (!kind) return error_of(kind);
    if (*kind == nullptr) {
      ++manifests.skipped[printable(shorten(document["kind"].text(), 63))];
      return {};
    }
    Checked added = add_known((*kind)->kind, document);
    if (!added) {
      const std::string name = printable(shorten(document["metadata"]["name"].text(), 253));
      added.error() = {fmt::format("{}{}{}", (*kind)->name, name.empty() ? "" : " ", name),
                       added.error().text(), added.error().at};
    }
    return added;
  }

  Checked add_known(Kind kind, Json document) {
    if (document.bytes().size() > kMaxObjectBytes) {
      return refuse("", fmt::format("it is over the limit of {} MiB", kMaxObjectBytes >> 20),
                    document);
    }
    auto object = decode(kind, document, Checking::kStrict, default_namespace_);
    if (!object) {
      // A fault in a default has no place of its own in the input.
      const std::string_view whole = document.bytes();
      const char* const at = object.error().at.bytes().data();
      if (std::less{}(at, whole.data()) || !std::less{}(at, whole.data() + whole.size()))
        object.error().at = document;
      return error_of(object);
    }
    if (!seen_.insert(id_of(*object)).second) return refuse("", "it is defined twice", document);
    manifests.objects.push_back(*std::move(object));
    return {};
  }

  std::string_view default_namespace_;
  absl::flat_hash_set<ObjectId> seen_;
};

}  // namespace

std::string Manifests::notice() const {
  std::vector<std::string> counts;
  counts.reserve(skipped.size());
  for (const auto& [kind, count] : skipped) counts.push_back(fmt::format("{} {}", count, kind));
  return counts.empty()
             ? ""
             : fmt::format("skipped kinds that Berth does not read: {}", fmt::join(counts, ", "));
}

Result<Manifests> parse_manifests(std::string_view text, std::string_view file,
                                  std::string_view default_namespace) {
  // JSON is YAML too. Its own parser is many times faster, but only the YAML parser knows lines.
  std::optional<std::string> json_problem;
  constexpr std::string_view kBom = "\xef\xbb\xbf";
  const std::string_view body = text.starts_with(kBom) ? text.substr(kBom.size()) : text;
  if (const size_t first = body.find_first_not_of(" \t\r\n");
      first != std::string_view::npos && body[first] == '{') {
    if (const Result<JsonDocument> document = parse_json(body, "managedFields")) {
      ManifestCollector collector(default_namespace);
      const Checked added = collector.add(document->root());
      if (added) return std::move(collector.manifests);
      json_problem = added.error().text();
    }
  }

  const Result<std::vector<YamlDocument>> documents = parse_yaml(text);
  if (!documents && json_problem) return invalid("{}: {}", printable(file), *json_problem);
  if (!documents) return invalid("{}:{}", printable(file), documents.error().message);
  ManifestCollector collector(default_namespace);
  for (const YamlDocument& document : *documents) {
    if (const Checked added = collector.add(document.content.root()); !added) {
      return invalid("{}:{}: {}", printable(file), document.line_of(added.error().at),
                     added.error().text());
    }
  }
  return std::move(collector.manifests);
}

}  // namespace berth
