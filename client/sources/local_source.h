#pragma once

#include <optional>

#include "client/sources/source.h"

namespace berth::client {

// A source that fetches objects, and works the answers out itself with the server's own code.
class LocalSource : public Source {
 public:
  LocalSource(const Settings& settings, const Registry& registry)
      : settings_(settings), registry_(registry) {}

  Result<HubView*> hub(std::vector<Kind> kinds) override { return view({std::move(kinds)}); }
  Result<api::ListPlacementsResponse> list(const api::ListPlacementsRequest& request) override;
  Result<api::Decisions> decisions(const api::GetDecisionsRequest& request) override;
  Result<api::History> history(const api::GetHistoryRequest& request) override;
  Result<api::Explanation> explain(const api::ExplainRequest& request) override;
  Result<api::Forecast> simulate(const api::SimulateRequest& request) override;
  Result<api::Forecast> diff(const api::DiffRequest& request) override;
  Result<api::Rebalancing> rebalance(const api::RebalanceRequest& request) override;
  Result<api::DrainStatus> drain_status(const api::GetDrainStatusRequest& request) override;
  Result<api::LintResponse> lint(const api::LintRequest& request) override;
  Result<api::ListPluginsResponse> plugins() override;

 protected:
  // The least that a question needs, so that it takes no more rights than it must.
  struct Needs {
    std::vector<Kind> kinds;  // Empty means all.
    std::string ns;           // Likewise.
  };

  virtual Result<std::vector<Object>> load(const Needs& needs) = 0;

  const Settings& settings() const { return settings_; }
  // A question may be asked again and again.
  void notify_once(const std::string& text);

 private:
  Result<> check_configuration(const HubView& hub);
  Result<HubView*> view(const Needs& needs);
  template <typename Request, typename Answer>
  Result<Answer> ask(Result<Answer> (*question)(HubView&, const Request&, const Inquiry&),
                     const Request& request, const Needs& needs = {});

  const Settings& settings_;
  const Registry& registry_;
  SchedulerOptions options_{.hub_namespace = settings_.hub_namespace};
  std::optional<HubView> view_;
  StringSet said_;
};

}  // namespace berth::client
