#include "client/commands/commands.h"
#include "client/commands/forecast_command.h"

namespace berth::client {
namespace {

class DiffCommand final : public ForecastCommand {
  Result<api::Forecast> forecast(Session& session) override {
    api::DiffRequest request;
    request.set_now(session.settings().now);
    return session.source().diff(request);
  }
};

}  // namespace

CommandInfo commands::diff() {
  return {
      "diff", "Show what Berth would change on the hub as it stands",
      R"(The check to make before switching a hub from OCM's controller to Berth. It covers every
namespace, and exits with 2 if any cluster would leave a placement.

Examples:
  berthctl diff --context prod-hub
  berthctl diff -f hub-dump.yaml --html switch.html)",
      [] { return std::make_unique<DiffCommand>(); }};
}

}  // namespace berth::client
