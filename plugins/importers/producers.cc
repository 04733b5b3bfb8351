#include "plugins/importers/producers.h"

#include "base/text.h"
#include "plugins/importers/formats.h"

namespace berth::importers {

std::function<Result<>(Entry&)> enables(std::vector<std::string_view> plugins) {
  return [plugins = std::move(plugins)](Entry& entry) {
    for (const std::string_view plugin : plugins) entry.sketch.enable(plugin);
    return Result<>();
  };
}

std::function<Result<>(Entry&)> weighs(std::string_view plugin) {
  return [plugin](Entry& entry) {
    entry.sketch.weigh(plugin, entry.weight);
    return Result<>();
  };
}

std::function<Result<>(Entry&)> refuses(std::string_view why) {
  return [why](Entry&) -> Result<> { return invalid("{}", why); };
}

Result<Producers> Producers::of(std::vector<Producer> producers) {
  Producers all;
  for (Producer& producer : producers) {
    if (const Result<> added = all.add(std::move(producer)); !added) return error_of(added);
  }
  return all;
}

Result<> Producers::add(Producer producer) {
  if (find(producer.format, producer.name) != nullptr)
    return invalid("the {} entry {} is registered twice", producer.format, quote(producer.name));
  producers_.push_back(std::move(producer));
  return {};
}

const Producer* Producers::find(std::string_view format, std::string_view name) const {
  const auto found = std::ranges::find_if(producers_, [&](const Producer& producer) {
    return producer.format == format && producer.name == name;
  });
  return found == producers_.end() ? nullptr : &*found;
}

const Producers& builtin_producers() {
  static const Producers producers = [] {
    std::vector<Producer> all;
    for (const auto add :
         {add_kube_scheduler_producers, add_proxmox_producers, add_descheduler_producers})
      add(all);
    return Producers::of(std::move(all)).value();
  }();
  return producers;
}

}  // namespace berth::importers
