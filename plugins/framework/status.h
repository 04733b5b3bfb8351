#pragma once

#include <string>

#include "base/time.h"

namespace berth {

// How a plugin's call ended. "Does not fit" is no failure: a filter says that by narrowing its set.
struct Status {
  enum class Code {
    kSuccess,
    kWarning,        // The result stands; the message goes into an event.
    kSkip,           // The plugin has nothing to say this time.
    kUnschedulable,  // No new cluster can be had now. Preemption may help.
    kUnresolvable,   // The same, and it will not.
    kYield,          // Out of time for this turn. Call again after others have had theirs.
    kWait,           // Work goes on elsewhere, and will wake the placement.
    kError,          // The placement holds its clusters until its inputs change.
    kMisconfigured,  // The placement holds its clusters until it is edited.
  };

  Code code = Code::kSuccess;
  std::string message;
  std::string plugin;          // Filled in by the framework.
  WallTime retry_at = kNever;  // For an error that may pass by itself.

  static Status warning(std::string message) { return {Code::kWarning, std::move(message)}; }
  static Status skip() { return {Code::kSkip}; }
  static Status unschedulable(std::string message) {
    return {Code::kUnschedulable, std::move(message)};
  }
  static Status unresolvable(std::string message) {
    return {Code::kUnresolvable, std::move(message)};
  }
  static Status yield(std::string message) { return {Code::kYield, std::move(message)}; }
  static Status wait(std::string message) { return {Code::kWait, std::move(message)}; }
  static Status error(std::string message) { return {Code::kError, std::move(message)}; }
  static Status misconfigured(std::string message) {
    return {Code::kMisconfigured, std::move(message)};
  }

  bool ok() const { return code <= Code::kSkip; }
  bool declines() const { return code == Code::kUnschedulable || code == Code::kUnresolvable; }
  // The placement holds.
  bool fails() const { return !ok() && !declines(); }
  bool unfinished() const { return code == Code::kYield || code == Code::kWait; }
  std::string text() const { return plugin.empty() ? message : plugin + ": " + message; }

  bool operator==(const Status&) const = default;
};

}  // namespace berth
