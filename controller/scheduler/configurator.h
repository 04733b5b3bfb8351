#pragma once

#include "controller/scheduler/occasion.h"
#include "plugins/framework/terms.h"

namespace berth {

// One of Berth's two ConfigMaps, or null.
const ConfigMap* find_config_map(const Fleet& fleet, std::string_view name,
                                 const std::string& hub_namespace);

// Decides which configuration is in force: the operator's, or the last good one while that is
// broken, or none.
class Configurator {
 public:
  explicit Configurator(const Registry& registry);

  // True if placements must be read again.
  bool update(const Fleet& fleet, const SchedulerOptions& options, const std::string& last_good);

  TermsReader& terms() { return terms_; }
  const Configuration& configuration() const { return terms_.configuration(); }
  // Of the one in force. Nothing if there is none.
  const std::optional<std::string>& text() const { return in_force_; }
  // What is wrong with the operator's, with its file and line. Empty if nothing is.
  const std::string& problem() const { return problem_; }
  // It is broken, and there is none to fall back on.
  bool is_lost() const { return !problem_.empty() && !in_force_; }

 private:
  Result<> put_in_force(const std::optional<std::string>& text, std::string_view file);

  const Registry& registry_;
  TermsReader terms_;
  std::optional<std::string> in_force_;
  std::string problem_;
};

}  // namespace berth
