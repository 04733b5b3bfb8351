#include "model/objects.h"

#include <algorithm>

#include "base/quantity.h"

namespace berth {
namespace {

Json controller_in(Json metadata) {
  for (const Json owner : metadata["ownerReferences"].items()) {
    if (owner["controller"].boolean()) return owner;
  }
  return {};
}

}  // namespace

std::optional<std::string_view> Cluster::label(std::string_view key) const {
  const Json value = labels()[key];
  return value ? std::optional(value.text()) : std::nullopt;
}

std::optional<std::string_view> Cluster::claim(std::string_view name) const {
  std::optional<std::string_view> last;
  for (const Json item : claims().items()) {
    if (item["name"].text() == name) last = item["value"].text();
  }
  return last;
}

Json Cluster::condition(std::string_view type) const {
  for (const Json condition : source["status"]["conditions"].items()) {
    if (condition["type"].text() == type) return condition;
  }
  return {};
}

std::optional<double> Cluster::allocatable(std::string_view resource, Reported reported) const {
  const Json status = source["status"];
  const std::optional<Quantity> amount = Quantity::parse(status["allocatable"][resource].text());
  if (!amount || (reported == Reported::kWithCapacity && !status["capacity"][resource]))
    return std::nullopt;
  return amount->approximate();
}

const Condition* PlacementStatus::condition(std::string_view type) const {
  const auto found = std::ranges::find(conditions, type, &Condition::type);
  return found == conditions.end() ? nullptr : &*found;
}

bool Placement::same_request(const Placement& other) const {
  return meta.uid == other.meta.uid && meta.generation == other.meta.generation &&
         meta.deleting == other.meta.deleting && spec() == other.spec() &&
         annotations() == other.annotations() && labels() == other.labels() &&
         controller() == other.controller();
}

Json Placement::controller() const { return controller_in(source["metadata"]); }

Json Page::controller() const { return controller_in(metadata.root()); }

bool Page::has_foreign_controller() const {
  const Json owner = controller();
  const std::string_view api_version = owner["apiVersion"].text();
  return owner && (owner["kind"].text() != info(Kind::kPlacement).name ||
                   api_version.substr(0, api_version.find('/')) != kApiGroup);
}

std::string_view Page::placement() const {
  if (const Json named = label(kPlacementLabel)) return named.text();
  // A page that has lost its label is still known by its name.
  const std::string_view named = placement_in_page_name(meta.key.name);
  const Json owner = controller();
  return !owner || (!has_foreign_controller() && owner["name"].text() == named) ? named : "";
}

std::string page_name(std::string_view placement, size_t number) {
  return fmt::format("{}-decision-{}", placement, number);
}

std::string_view placement_in_page_name(std::string_view name) {
  constexpr std::string_view kInfix = "-decision-";
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  if (stem.size() == name.size() || !stem.ends_with(kInfix)) return {};
  return stem.substr(0, stem.size() - kInfix.size());
}

const Meta& meta_of(const Object& object) {
  return std::visit([](const auto& typed) -> const Meta& { return typed->meta; }, object);
}

}  // namespace berth
