#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/hash_map.h"
#include "model/objects.h"

namespace berth {

// A fact about a cluster that a plugin may read, as a path in which every step ends in '/'. A
// path covers all that is below it, so the empty one is the whole cluster.
using Input = std::string;

Input field_input(std::span<const std::string> path);  // Within the ManagedCluster.
inline Input label_input(std::string_view key) {
  return fmt::format("object/metadata/labels/{}/", key);
}
inline Input claim_input(std::string_view name) { return fmt::format("claim/{}/", name); }
// Changes only when the cluster comes or goes.
inline Input identity_input() { return "object/metadata/name/"; }
inline Input taints_input() { return "object/spec/taints/"; }
inline Input scores_input() { return "score/"; }
inline Input score_input(std::string_view resource) { return fmt::format("score/{}/", resource); }
inline Input score_input(std::string_view resource, std::string_view name) {
  return fmt::format("score/{}/{}/", resource, name);
}
void add_resource_inputs(std::string_view resource, std::vector<Input>& inputs);
void add_selector_inputs(const ClusterSelector& selector, std::vector<Input>& inputs);

// The inputs that differ. Null stands for no object.
std::vector<Input> changed_inputs(const Cluster* before, const Cluster* after);
std::vector<Input> changed_inputs(const Score* before, const Score* after);

// Who reads what. A change that nobody reads costs a few lookups, however many readers there are.
template <typename Reader>
class ReaderIndex {
 public:
  void add(Reader reader, std::span<const Input> inputs) {
    for (const Input& input : inputs) readers_[input].insert(reader);
  }

  void remove(Reader reader, std::span<const Input> inputs) {
    for (const Input& input : inputs) {
      const auto entry = readers_.find(input);
      if (entry == readers_.end()) continue;
      entry->second.erase(reader);
      if (entry->second.empty()) readers_.erase(entry);
    }
  }

  // A reader of several affected inputs is visited for each.
  void for_each_reader(std::string_view changed, auto&& visit) const {
    for (size_t length = 0; length < changed.size(); length = changed.find('/', length) + 1) {
      if (const auto* above = find_value(readers_, changed.substr(0, length))) {
        for (const Reader& reader : *above) visit(reader);
      }
    }
    for (auto below = readers_.lower_bound(changed);
         below != readers_.end() && below->first.starts_with(changed); ++below) {
      for (const Reader& reader : below->second) visit(reader);
    }
  }

 private:
  std::map<Input, absl::flat_hash_set<Reader>, std::less<>> readers_;
};

}  // namespace berth
