#include "plugins/framework/registry.h"

#include <algorithm>

#include "base/text.h"

namespace berth {

Result<Registry> Registry::of(std::vector<Descriptor> descriptors) {
  Registry registry;
  for (Descriptor& descriptor : descriptors) {
    if (const Result<> added = registry.add(std::move(descriptor)); !added) return error_of(added);
  }
  return registry;
}

Result<> Registry::add(Descriptor descriptor) {
  if (find(descriptor.name) != nullptr)
    return invalid("the plugin {} is registered twice", quote(descriptor.name));
  descriptors_.push_back(std::move(descriptor));
  return {};
}

const Descriptor* Registry::find(std::string_view name) const {
  const auto found = std::ranges::find(descriptors_, name, &Descriptor::name);
  return found == descriptors_.end() ? nullptr : &*found;
}

std::vector<std::string_view> Registry::names(unsigned serving_any_of) const {
  std::vector<std::string_view> names;
  for (const Descriptor& descriptor : descriptors_) {
    if ((descriptor.points & serving_any_of) != 0) names.push_back(descriptor.name);
  }
  return names;
}

}  // namespace berth
