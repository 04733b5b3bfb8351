// Links: berth_model
#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "base/yaml.h"
#include "model/codec.h"
#include "model/manifest/manifest.h"

namespace berth {
namespace {

// The embedded hub's state folder relies on this: what was accepted reads back the same.
bool survives_saving(const Object& object) {
  const JsonDocument saved = encode(object);
  const Result<Manifests> again = parse_manifests(to_yaml(saved.root()), "saved", "other");
  return again && again->objects.size() == 1 && encode(again->objects[0]).root() == saved.root();
}

bool is_handled_well(std::string_view text) {
  const Result<Manifests> parsed = parse_manifests(text, "input", "default");
  if (parsed) return std::ranges::all_of(parsed->objects, survives_saving);
  const std::string& message = parsed.error().message;
  return message.starts_with("input:") && message == printable(message);
}

}  // namespace
}  // namespace berth

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (!berth::is_handled_well({data, size})) std::abort();
  return 0;
}
