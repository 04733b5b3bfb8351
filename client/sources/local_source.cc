#include "client/sources/local_source.h"

#include "base/files.h"
#include "client/output/progress.h"
#include "client/output/terminal.h"
#include "client/sources/heap.h"
#include "controller/inspect/configuring.h"
#include "controller/inspect/drain.h"
#include "controller/inspect/explain.h"
#include "controller/inspect/forecast.h"
#include "controller/inspect/lint.h"
#include "controller/inspect/listing.h"
#include "controller/inspect/plugin_list.h"
#include "controller/inspect/rebalancing.h"

namespace berth::client {

void LocalSource::notify_once(const std::string& text) {
  if (said_.insert(text).second) notify(text);
}

// A fault in the user's own input is an error. A hub's is something that its controller lives with.
Result<> LocalSource::check_configuration(const HubView& hub) {
  HubView maps = configuration_of(hub);
  const Configurator& configurator = maps.scheduler().configurator();
  const bool from_files = !settings_.files.empty();
  if (const std::string& problem = configurator.problem(); !problem.empty()) {
    if (from_files || options_.config_file) return invalid("{}", problem);
    notify_once(problem + (configurator.is_lost() ? "; there is no earlier configuration"
                                                  : "; the last good configuration stands"));
  }
  if (const std::string& problem = maps.scheduler().bookkeeper().journal_problem();
      !problem.empty()) {
    if (from_files) return invalid("{}", problem);
    notify_once(problem);
  }
  return {};
}

Result<HubView*> LocalSource::view(const Needs& needs) {
  prepare_heap_for_a_hub();
  if (const std::string& file = settings_.scheduler_config; !file.empty() && !options_.config_file)
    options_.config_file = {file, read_file(file)};
  Result<std::vector<Object>> objects = load(needs);
  if (!objects) return error_of(objects);
  HubView& hub = view_.emplace(registry_, options_, *std::move(objects));
  return check_configuration(hub).map([&] { return &hub; });
}

template <typename Request, typename Answer>
Result<Answer> LocalSource::ask(Result<Answer> (*question)(HubView&, const Request&,
                                                           const Inquiry&),
                                const Request& request, const Needs& needs) {
  const Result<HubView*> hub = view(needs);
  if (!hub) return error_of(hub);
  const Progress progress("Scheduling");
  return question(**hub, request, {Now::read().wall});
}

Result<api::ListPlacementsResponse> LocalSource::list(const api::ListPlacementsRequest& request) {
  return ask(list_placements, request,
             {{Kind::kPlacement, Kind::kConfigMap}, request.namespace_()});
}

Result<api::Decisions> LocalSource::decisions(const api::GetDecisionsRequest& request) {
  return ask(get_decisions, request,
             {{Kind::kPlacement, Kind::kPage, Kind::kConfigMap}, request.namespace_()});
}

Result<api::History> LocalSource::history(const api::GetHistoryRequest& /*request*/) {
  return invalid("only a running Berth remembers changes: name one with --server");
}

Result<api::Explanation> LocalSource::explain(const api::ExplainRequest& request) {
  return ask(berth::explain, request);
}

Result<api::Forecast> LocalSource::simulate(const api::SimulateRequest& request) {
  return WhatIf::of(request).and_then(
      [&](const WhatIf& trial) { return ask(berth::simulate, trial); });
}

Result<api::Forecast> LocalSource::diff(const api::DiffRequest& request) {
  return ask(berth::diff, request);
}

Result<api::Rebalancing> LocalSource::rebalance(const api::RebalanceRequest& request) {
  return ask(berth::rebalance, request);
}

Result<api::DrainStatus> LocalSource::drain_status(const api::GetDrainStatusRequest& request) {
  return ask(berth::drain_status, request);
}

Result<api::LintResponse> LocalSource::lint(const api::LintRequest& request) {
  return ask(berth::lint, request);
}

Result<api::ListPluginsResponse> LocalSource::plugins() { return list_plugins(registry_); }

}  // namespace berth::client
