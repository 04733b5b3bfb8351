#pragma once

#include "controller/inspect/api.h"
#include "model/kind.h"

namespace berth {

// Where lint's checks of one placement report.
class Findings {
 public:
  Findings(const Key& placement, api::LintResponse& response)
      : placement_(placement), response_(response) {}

  void error(const char* check, std::string message) {
    add(api::LintResponse::SEVERITY_ERROR, check, std::move(message));
  }
  void warning(const char* check, std::string message) {
    add(api::LintResponse::SEVERITY_WARNING, check, std::move(message));
  }

 private:
  void add(api::LintResponse::Severity severity, const char* check, std::string message) {
    api::LintResponse::Finding& finding = *response_.add_findings();
    finding.set_namespace_(placement_.ns);
    finding.set_name(placement_.name);
    finding.set_severity(severity);
    finding.set_check(check);
    finding.set_message(std::move(message));
  }

  const Key& placement_;
  api::LintResponse& response_;
};

}  // namespace berth
