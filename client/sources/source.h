#pragma once

#include <functional>
#include <memory>

#include "client/settings.h"
#include "controller/inspect/api.h"
#include "controller/inspect/hub_view.h"

namespace berth::client {

// Answers the debug API's questions: from files, from a hub, or by asking a running Berth.
class Source {
 public:
  // An error ends the watch.
  using OnChange = std::function<Result<>(const api::Change&)>;

  virtual ~Source() = default;

  // That of the kubeconfig's context, for a hub. Empty otherwise.
  virtual std::string own_namespace() const { return ""; }
  // The objects themselves, which a server does not hand out: at least those of these kinds, or
  // else all. It lasts until the source is next asked something.
  virtual Result<HubView*> hub(std::vector<Kind> kinds) = 0;

  virtual Result<api::ListPlacementsResponse> list(const api::ListPlacementsRequest& request) = 0;
  virtual Result<api::Decisions> decisions(const api::GetDecisionsRequest& request) = 0;
  virtual Result<api::History> history(const api::GetHistoryRequest& request) = 0;
  // With every page.
  virtual Result<api::Explanation> explain(const api::ExplainRequest& request) = 0;
  virtual Result<api::Forecast> simulate(const api::SimulateRequest& request) = 0;
  virtual Result<api::Forecast> diff(const api::DiffRequest& request) = 0;
  virtual Result<api::Rebalancing> rebalance(const api::RebalanceRequest& request) = 0;
  virtual Result<api::DrainStatus> drain_status(const api::GetDrainStatusRequest& request) = 0;
  virtual Result<api::LintResponse> lint(const api::LintRequest& request) = 0;
  virtual Result<api::ListPluginsResponse> plugins() = 0;
  // Calls `on_start` once the watch is in place. Returns only with an error.
  virtual Result<> watch(const api::WatchChangesRequest& request,
                         const std::function<void()>& on_start, const OnChange& on_change) = 0;
};

// None of them reads an object or connects before it is asked something. The arguments must
// outlive the source.
Result<std::unique_ptr<Source>> open_files(const Settings& settings, const Registry& registry);
Result<std::unique_ptr<Source>> open_hub(const Settings& settings, const Registry& registry);
Result<std::unique_ptr<Source>> open_server(const Settings& settings);

// Reads manifests, and says once on standard error which kinds it skipped.
Result<std::vector<Object>> read_manifests(std::span<const std::string> paths,
                                           const std::string& default_namespace);

}  // namespace berth::client
