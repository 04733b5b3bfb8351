#include "model/fleet/inputs.h"

#include <map>

namespace berth {
namespace {

// Objects in normal form have their keys in order, so two are compared in one pass.
void diff_fields(Json before, Json after, std::string& path, std::vector<Input>& changed) {
  if (before == after) return;
  if (!before.is_object() || !after.is_object()) return changed.push_back(path);
  auto was = before.fields().begin();
  auto is = after.fields().begin();
  while (was != before.fields().end() || is != after.fields().end()) {
    const int order = was == before.fields().end() ? 1
                      : is == after.fields().end() ? -1
                                                   : (*was).key.compare((*is).key);
    const size_t length = path.size();
    path.append(order <= 0 ? (*was).key : (*is).key) += '/';
    const Json old_value = order <= 0 ? (*was++).value : Json();
    const Json new_value = order >= 0 ? (*is++).value : Json();
    diff_fields(old_value, new_value, path, changed);
    path.resize(length);
  }
}

// The names whose value differs between two lists of {name, value}. The last of a name counts.
std::vector<std::string_view> changed_names(Json before, Json after) {
  if (before == after) return {};
  std::map<std::string_view, std::pair<Json, Json>> values;
  for (const Json item : before.items()) values[item["name"].text()].first = item["value"];
  for (const Json item : after.items()) values[item["name"].text()].second = item["value"];
  std::vector<std::string_view> names;
  for (const auto& [name, both] : values) {
    if (both.first != both.second) names.push_back(name);
  }
  return names;
}

}  // namespace

Input field_input(std::span<const std::string> path) {
  Input input = "object/";
  for (const std::string& step : path) input.append(step) += '/';
  return input;
}

void add_resource_inputs(std::string_view resource, std::vector<Input>& inputs) {
  inputs.push_back(fmt::format("object/status/allocatable/{}/", resource));
  inputs.push_back(fmt::format("object/status/capacity/{}/", resource));
}

void add_selector_inputs(const ClusterSelector& selector, std::vector<Input>& inputs) {
  for (const Requirement& term : selector.labels) inputs.push_back(label_input(term.key));
  for (const Requirement& term : selector.claims) inputs.push_back(claim_input(term.key));
}

std::vector<Input> changed_inputs(const Cluster* before, const Cluster* after) {
  if (before == nullptr || after == nullptr || before->meta.deleting != after->meta.deleting)
    return {Input()};
  std::vector<Input> changed;
  Input path = field_input({});
  diff_fields(before->source.root(), after->source.root(), path, changed);
  for (const std::string_view name : changed_names(before->claims(), after->claims())) {
    changed.push_back(claim_input(name));
  }
  return changed;
}

std::vector<Input> changed_inputs(const Score* before, const Score* after) {
  const std::string& resource = (after != nullptr ? after : before)->meta.key.name;
  if (before == nullptr || after == nullptr) return {score_input(resource)};
  std::vector<Input> changed;
  for (const std::string_view name : changed_names(before->values(), after->values())) {
    changed.push_back(score_input(resource, name));
  }
  // CEL sees the order of the list too.
  if (changed.empty() && before->values() != after->values())
    changed.push_back(score_input(resource));
  return changed;
}

}  // namespace berth
