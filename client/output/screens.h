#pragma once

#include "base/time.h"
#include "client/output/terminal.h"
#include "controller/inspect/api.h"

// Answers as people read them. Unless `all` is set, long lists are cut to fit about a screen.
namespace berth::client {

// "app/web  Satisfied  2 of 2 selected", and what is wrong if anything is.
void show_state(const api::PlacementState& state, Screen& screen);

void show_explanation(const api::Explanation& explanation, bool all, WallTime now, Screen& screen);
// For an explanation that is about one cluster.
void show_cluster(const api::Explanation& explanation, WallTime now, Screen& screen);

void show_claims(const google::protobuf::RepeatedPtrField<api::Claim>& claims, bool all,
                 Screen& screen);
// Under a heading, unless there are none.
void show_proposals(std::string heading, const std::vector<const api::Proposal*>& proposals,
                    bool all, Screen& screen);
void show_rebalancing(const api::Rebalancing& rebalancing, bool all, Screen& screen);

void show_forecast(const api::Forecast& forecast, bool all, Screen& screen);
// A line for each cluster, complete in itself.
void show_change(const api::Change& change, Screen& screen);

}  // namespace berth::client
