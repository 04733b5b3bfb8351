#include "client/sources/local_source.h"

#include "client/output/progress.h"
#include "client/sources/heap.h"
#include "controller/inspect/explain.h"
#include "controller/inspect/forecast.h"
#include "controller/inspect/lint.h"
#include "controller/inspect/listing.h"

namespace berth::client {

Result<HubView*> LocalSource::view(const Needs& needs) {
  prepare_heap_for_a_hub();
  Result<std::vector<Object>> objects = load(needs);
  if (!objects) return error_of(objects);
  return &view_.emplace(registry_, SchedulerOptions(), *std::move(objects));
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
  return ask(list_placements, request, {{Kind::kPlacement}, request.namespace_()});
}

Result<api::Decisions> LocalSource::decisions(const api::GetDecisionsRequest& request) {
  return ask(get_decisions, request, {{Kind::kPlacement, Kind::kPage}, request.namespace_()});
}

Result<api::History> LocalSource::history(const api::GetHistoryRequest& /*request*/) {
  return invalid("only a running Berth remembers changes: name one with --server");
}

Result<api::Explanation> LocalSource::explain(const api::ExplainRequest& request) {
  return ask(berth::explain, request);
}

Result<api::Forecast> LocalSource::simulate(const api::SimulateRequest& request) {
  return Trial::of(request).and_then(
      [&](const Trial& trial) { return ask(berth::simulate, trial); });
}

Result<api::Forecast> LocalSource::diff(const api::DiffRequest& request) {
  return ask(berth::diff, request);
}

Result<api::LintResponse> LocalSource::lint(const api::LintRequest& request) {
  return ask(berth::lint, request);
}

Result<api::ListPluginsResponse> LocalSource::plugins() { return list_plugins(registry_); }

}  // namespace berth::client
