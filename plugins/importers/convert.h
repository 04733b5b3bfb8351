#pragma once

#include <span>

#include "plugins/framework/registry.h"
#include "plugins/importers/producers.h"

namespace berth::importers {

struct Options {
  std::string format;  // For documents that have no `kind`. Empty means to tell by their fields.
  std::string profile = "imported";
  std::string default_namespace = "default";
  // A PlacementRule has PlacementDecisions of its own, whose names its Placement must not need.
  std::string placement_suffix = "-placement";
};

struct File {
  std::string name;
  std::string text;
};

// Its remarks read "FILE:LINE: field: text".
struct Conversion {
  JsonDocument configuration;           // One profile, from all the files. Or else:
  std::vector<JsonDocument> manifests;  // Placements and their first decisions.
  std::vector<std::string> refused;     // What has no fleet meaning, and is left out.
  std::vector<std::string> notes;       // What works differently, and what is left to do.
};

std::vector<std::string_view> format_names();

// Looks inside Lists and ConfigMaps, and passes over objects of other kinds. What it returns has
// been loaded with `registry`. An error reads "FILE:LINE: field: problem".
Result<Conversion> convert(std::span<const File> files, const Options& options,
                           const Registry& registry,
                           const Producers& producers = builtin_producers());

}  // namespace berth::importers
