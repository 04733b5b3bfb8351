#pragma once

#include "base/files.h"
#include "client/command.h"
#include "client/output/pages.h"
#include "client/output/screens.h"
#include "client/session.h"

namespace berth::client {

// What plan and diff share: how a forecast is shown, and the exit status.
class ForecastCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.toggle("--all", all_, "List every change, however many there are");
    flags.text("--html", "FILE", html_, "Also write the answer as one HTML page");
  }

  Result<Exit> run(Session& session) final {
    const Result<api::Forecast> answer = forecast(session);
    if (!answer) return error_of(answer);
    if (!html_.empty()) {
      if (const Result<> saved = replace_file(html_, forecast_page(*answer)); !saved)
        return error_of(saved);
    }
    return exit_with(
        session.print(*answer, [&](Screen& screen) { show_forecast(*answer, all_, screen); }),
        answer->removals() + answer->other_removals() > 0);
  }

 private:
  virtual Result<api::Forecast> forecast(Session& session) = 0;

  bool all_ = false;
  std::string html_;
};

}  // namespace berth::client
