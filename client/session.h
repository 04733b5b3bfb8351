#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <string>

#include "client/output/terminal.h"
#include "client/sources/source.h"

namespace berth::client {

// What a command works with.
class Session {
 public:
  Session(Settings settings, const Registry& registry)
      : settings_(std::move(settings)), registry_(registry) {}

  // Checks the settings, and chooses the source.
  Result<> open(bool needs_objects);

  const Settings& settings() const { return settings_; }
  const Registry& registry() const { return registry_; }
  Source& source() { return *source_; }
  // --now, or the clock's time.
  WallTime now() const;

  // For a name that has no namespace.
  std::string default_namespace() const;
  // For a command that covers many placements. Empty means all.
  std::string scope() const;
  // From "NAMESPACE/NAME" or "NAME".
  Result<Key> placement_key(const std::string& text) const;

  // Prints an answer in the form that -o asks for. With `one_of_many`, JSON takes one line, and
  // YAML starts with "---".
  Result<> print(absl::FunctionRef<JsonDocument()> document, absl::FunctionRef<void(Screen&)> show,
                 bool one_of_many = false) const;
  Result<> print(const google::protobuf::Message& answer, absl::FunctionRef<void(Screen&)> show,
                 bool one_of_many = false) const;

 private:
  Settings settings_;
  const Registry& registry_;
  std::unique_ptr<Source> source_;
};

// Fills in the namespace and the name of a request.
void address(auto& request, const Key& key) {
  request.set_namespace_(key.ns);
  request.set_name(key.name);
}

}  // namespace berth::client
