#pragma once

#include <memory>

#include "plugins/framework/configuration.h"

namespace berth {

inline constexpr std::string_view kAnnotationPrefix = "placement.berth/";

// What a placement asks for in its annotations, and what the configuration lets it have.
struct Terms {
  std::shared_ptr<const Configuration> configuration;
  const Profile* profile = nullptr;  // The default one, if its own cannot be had.
  const Grant* grant = nullptr;      // Null if its namespace has none.
  bool chosen = false;               // An annotation or the configuration gives it its profile.
  PriorityClass priority;
  JsonDocument annotations;  // Checked, and by their names without the prefix.
  Result<> sound;
};

// Reads placements' terms under one configuration.
class TermsReader {
 public:
  static constexpr size_t kLongestAnnotation = 32 << 10;

  TermsReader(const Registry& registry, std::shared_ptr<const Configuration> configuration)
      : registry_(&registry), configuration_(std::move(configuration)) {}

  const Configuration& configuration() const { return *configuration_; }
  Terms read(const Placement& placement);

 private:
  // The annotations that the plugins declare.
  struct Vocabulary {
    Schema schema;
    // Who reads "requests", or "affinity.names".
    std::map<std::string, std::vector<const Descriptor*>, std::less<>> readers;
  };

  const Vocabulary& vocabulary();
  Result<> read_annotations(const Placement& placement, Terms& terms);
  Result<> check_readers(const Terms& terms);

  const Registry* registry_;
  std::shared_ptr<const Configuration> configuration_;
  std::unique_ptr<const Vocabulary> vocabulary_;  // Made when the first annotation is met.
};

}  // namespace berth
