#pragma once

#include <functional>
#include <vector>

#include "plugins/importers/sketch.h"

namespace berth::importers {

// One entry of an old file, as its producer sees it.
struct Entry {
  Json arguments;  // They have passed the format's schema.
  int64_t weight = 1;
  Sketch& sketch;
  std::vector<std::string> notes = {};  // What works differently from now on.
};

// Turns an old name into plugins and their config.
struct Producer {
  std::string_view format;
  std::string_view name;
  std::string_view section;  // Where the format lists it: "predicates".
  // An error is why the entry is refused.
  std::function<Result<>(Entry&)> produce;
};

// Producers that enable these plugins, give this one the entry's weight, or refuse for this reason.
std::function<Result<>(Entry&)> enables(std::vector<std::string_view> plugins);
std::function<Result<>(Entry&)> weighs(std::string_view plugin);
std::function<Result<>(Entry&)> refuses(std::string_view why);

class Producers {
 public:
  static Result<Producers> of(std::vector<Producer> producers);
  // A format can have a name only once.
  Result<> add(Producer producer);

  const Producer* find(std::string_view format, std::string_view name) const;
  const std::vector<Producer>& all() const { return producers_; }

 private:
  std::vector<Producer> producers_;
};

const Producers& builtin_producers();

}  // namespace berth::importers
