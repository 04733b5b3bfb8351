#include "controller/server/debug_api.h"

#include <set>

#include "controller/inspect/drain.h"
#include "controller/inspect/explain.h"
#include "controller/inspect/forecast.h"
#include "controller/inspect/lint.h"
#include "controller/inspect/listing.h"
#include "controller/inspect/plugin_list.h"
#include "controller/inspect/rebalancing.h"
#include "controller/inspect/sight.h"

namespace berth {
namespace {

constexpr size_t kMostWatches = 64;
constexpr size_t kMostWatchesPerUser = 16;
constexpr std::chrono::milliseconds kWatchLooksUpEvery{500};

// Whom later pages of an explanation are for.
std::string asker_of(const Caller& caller, const api::ExplainRequest& request) {
  return net::sha256(fmt::format("{}\n{}\n{}/{}\n{}", caller.user.name, caller.fleet_wide,
                                 request.namespace_(), request.name(), request.manifest()));
}

}  // namespace

DebugApi::DebugApi(const DebugServer::Options& options)
    : options_(options),
      gate_(options.access),
      history_({}),
      feed_(options.most_moves_behind),
      watches_(kMostWatches, kMostWatchesPerUser),
      questions_("explain", options),
      trials_("simulate", options) {}

template <typename Request, typename Answer>
Served<Answer> DebugApi::answer(Desk& desk, const Call& call,
                                Result<Answer> (*question)(HubView&, const Request&,
                                                           const Inquiry&),
                                const Request& request) {
  return desk.ask(
      call.caller,
      [=](HubView& hub, const Inquiry& inquiry) { return question(hub, request, inquiry); },
      call.abandoned);
}

Served<api::ListPlacementsResponse> DebugApi::list(const Call& call,
                                                   const api::ListPlacementsRequest& request) {
  if (const Result<> may = gate_.allow(call.caller, "list", {request.namespace_()}); !may)
    return error_of(may);
  return answer(questions_, call, list_placements, request);
}

Served<api::Decisions> DebugApi::decisions(const Call& call,
                                           const api::GetDecisionsRequest& request) {
  const Key key{request.namespace_(), request.name()};
  if (const Result<> may = gate_.allow(call.caller, "get", key); !may) return error_of(may);
  return answer(questions_, call, get_decisions, request);
}

Served<api::History> DebugApi::history(const Call& call, const api::GetHistoryRequest& request) {
  const Key key{request.namespace_(), request.name()};
  if (const Result<> may = gate_.allow(call.caller, "get", key); !may) return error_of(may);
  const auto exists = questions_.ask(
      call.caller,
      [key](HubView& hub, const Inquiry& inquiry) { return hub.placement(key, inquiry); },
      call.abandoned);
  if (!exists) return error_of(exists);
  api::History history = history_.of(key);
  history.set_since(format_time(started_));
  history.set_onlooker(!options_.writes);
  return censored(call, std::move(history));
}

Result<> DebugApi::allow_explain(const Caller& caller, const api::ExplainRequest& request) const {
  if (request.manifest().empty())
    return gate_.allow(caller, "get", {request.namespace_(), request.name()});
  return tried_placement(request).and_then([&](const Ptr<Placement>& tried) {
    return gate_.allow(caller, "create", {tried->meta.key.ns});
  });
}

Served<api::Explanation> DebugApi::explain_whole(const Call& call,
                                                 const api::ExplainRequest& request) {
  if (const Result<> may = allow_explain(call.caller, request); !may) return error_of(may);
  return answer(request.manifest().empty() ? questions_ : trials_, call, explain, request);
}

Served<api::Explanation> DebugApi::explain_page(const Call& call,
                                                const api::ExplainRequest& request) {
  if (request.page_size() < 0) return invalid("page_size: it must not be negative");
  const std::string asker = asker_of(call.caller, request);
  if (!request.page_token().empty()) {
    return allow_explain(call.caller, request).and_then([&] {
      return pager_.later_page(request.page_token(), request.page_size(), asker, net::steady_now());
    });
  }
  return explain_whole(call, request).map([&](api::Explanation whole) {
    return pager_.first_page(std::move(whole), request.page_size(), asker, net::steady_now());
  });
}

Served<api::Forecast> DebugApi::simulate(const Call& call, const api::SimulateRequest& request) {
  const Result<WhatIf> trial = WhatIf::of(request);
  if (!trial) return error_of(trial);
  if (!call.caller.fleet_wide) {
    std::set<std::string> namespaces;
    for (const Key& key : trial->only_placements().value_or(std::vector<Key>()))
      namespaces.insert(key.ns);
    if (namespaces.empty())
      return failure(Error::Kind::kForbidden, "without fleet-wide rights, try only placements");
    for (const std::string& ns : namespaces) {
      if (const Result<> may = gate_.allow(call.caller, "create", {ns}); !may) return error_of(may);
    }
  }
  return answer(trials_, call, berth::simulate, *trial);
}

Served<api::Forecast> DebugApi::diff(const Call& call, const api::DiffRequest& request) {
  if (!call.caller.fleet_wide) return needs_fleet_wide_rights("diff");
  return answer(trials_, call, berth::diff, request);
}

Served<api::Rebalancing> DebugApi::rebalance(const Call& call,
                                             const api::RebalanceRequest& request) {
  if (!call.caller.fleet_wide) return needs_fleet_wide_rights("rebalance");
  return answer(trials_, call, berth::rebalance, request);
}

Served<api::DrainStatus> DebugApi::drain_status(const Call& call,
                                                const api::GetDrainStatusRequest& request) {
  if (!call.caller.fleet_wide) return needs_fleet_wide_rights("drain-status");
  return answer(trials_, call, berth::drain_status, request);
}

Served<api::LintResponse> DebugApi::lint(const Call& call, const api::LintRequest& request) {
  if (const Result<> may = gate_.allow(call.caller, "list", {request.namespace_()}); !may)
    return error_of(may);
  return answer(trials_, call, berth::lint, request);
}

Served<api::ListPluginsResponse> DebugApi::plugins(const Call& /*call*/,
                                                   const api::ListPluginsRequest& /*request*/) {
  return list_plugins(*options_.registry);
}

Served<> DebugApi::watch(Call call, const api::WatchChangesRequest& request, const Stream& stream) {
  const Key key{request.namespace_(), request.name()};
  if (const Result<> may = gate_.allow(call.caller, "watch", key); !may) return error_of(may);
  const Quota::Ticket ticket = watches_.take(call.caller.user.name);
  if (!ticket) return Refusal::busy("too many watches are open");
  ChangeFeed::Reader reader(feed_, request);
  stream.started();

  while (!call.abandoned()) {
    const Served<ChangeFeed::Batch> batch = reader.next(kWatchLooksUpEvery);
    if (!batch) return error_of(batch);
    if (batch->empty()) continue;
    // Rights can be taken away, and tokens run out.
    Result<Caller> caller = stream.identify_again();
    if (!caller) return error_of(caller);
    call.caller = *std::move(caller);
    if (const Result<> may = gate_.allow(call.caller, "watch", key); !may) return error_of(may);

    api::History changes;
    for (const auto& change : *batch) *changes.add_changes() = to_message(*change);
    const Served<api::History> shown = censored(call, std::move(changes));
    if (!shown) return error_of(shown);
    if (!std::ranges::all_of(shown->changes(), stream.send)) break;
  }
  return {};
}

Served<api::History> DebugApi::censored(const Call& call, api::History history) {
  if (call.caller.fleet_wide) return history;
  return questions_.ask(
      call.caller,
      [whole = std::move(history)](HubView& hub, const Inquiry& inquiry) -> Result<api::History> {
        api::History shown = whole;
        for (api::Change& change : *shown.mutable_changes())
          Sight(hub.fleet(), change.namespace_(), inquiry).censor(change);
        return shown;
      },
      call.abandoned);
}

void DebugApi::on_change(const DecisionChange& change) {
  history_.record(change);
  feed_.publish(change);
}

void DebugApi::close() {
  feed_.close();
  questions_.close();
  trials_.close();
}

}  // namespace berth
