#pragma once

#include "controller/server/change_feed.h"
#include "controller/server/desk.h"
#include "controller/server/history.h"
#include "controller/server/pager.h"

namespace berth {

// The debug API's methods, whatever carries them. Each checks the caller's rights before it looks
// anything up, and blocks until it has an answer. Any thread may call.
class DebugApi {
 public:
  struct Call {
    Caller caller;
    std::function<bool()> abandoned = {};  // Whether the caller has gone.
  };
  struct Stream {
    std::function<void()> started;
    std::function<bool(const api::Change&)> send;  // False if the caller has gone.
    std::function<Result<Caller>()> identify_again;
  };

  // The options must outlive it.
  explicit DebugApi(const DebugServer::Options& options);

  const Gate& gate() const { return gate_; }

  Served<api::ListPlacementsResponse> list(const Call& call,
                                           const api::ListPlacementsRequest& request);
  Served<api::Decisions> decisions(const Call& call, const api::GetDecisionsRequest& request);
  Served<api::History> history(const Call& call, const api::GetHistoryRequest& request);
  Served<api::Explanation> explain_page(const Call& call, const api::ExplainRequest& request);
  Served<api::Explanation> explain_whole(const Call& call, const api::ExplainRequest& request);
  Served<api::Forecast> simulate(const Call& call, const api::SimulateRequest& request);
  Served<api::Forecast> diff(const Call& call, const api::DiffRequest& request);
  Served<api::Rebalancing> rebalance(const Call& call, const api::RebalanceRequest& request);
  Served<api::DrainStatus> drain_status(const Call& call,
                                        const api::GetDrainStatusRequest& request);
  Served<api::LintResponse> lint(const Call& call, const api::LintRequest& request);
  Served<api::ListPluginsResponse> plugins(const Call& call,
                                           const api::ListPluginsRequest& request);
  Served<> watch(Call call, const api::WatchChangesRequest& request, const Stream& stream);

  void on_change(const DecisionChange& change);
  void on_placement_deleted(const Key& placement) { history_.forget(placement); }
  // Makes every call return soon.
  void close();

 private:
  template <typename Request, typename Answer>
  Served<Answer> answer(Desk& desk, const Call& call,
                        Result<Answer> (*question)(HubView&, const Request&, const Inquiry&),
                        const Request& request);
  Result<> allow_explain(const Caller& caller, const api::ExplainRequest& request) const;
  Served<api::History> censored(const Call& call, api::History history);

  const DebugServer::Options& options_;
  const WallTime started_ = Now::read().wall;
  const Gate gate_;
  ChangeHistory history_;
  ChangeFeed feed_;
  Quota watches_;
  Pager pager_;
  // Two, so that a long what-if does not keep a plain question waiting.
  Desk questions_;
  Desk trials_;
};

}  // namespace berth
