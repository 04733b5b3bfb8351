#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "client/output/terminal.h"
#include "controller/inspect/api.h"

// What the terminal and the HTML pages say alike.
namespace berth::client {

// "app/web", for any message that has a namespace and a name.
std::string name_in(const auto& message) { return message.namespace_() + "/" + message.name(); }

Span phase_word(api::Phase phase);
// "2 of 3", or "2" for a placement that takes all that fit.
std::string selected_of_wanted(const api::PlacementState& state);
// "(hidden)" for a name that the asker may not know.
std::string cluster_or_hidden(const std::string& cluster);
// "0", or "0 canary".
std::string group_label(int64_t index, const std::string& name);
// "a, b, c and 4 more"
std::string some_of(const std::vector<std::string>& items, size_t most);

// "profile managed (Sticky), priority class critical (1000)"
std::string profile_in_words(const api::Profile& profile);
// "7" or "64512 (asn)". Empty if there is none.
std::string id_in(const api::Booking& booking);
// "45s", "12m", "3h" or "2d". Empty for a decision that is only promised.
std::string age_of(const api::Booking& booking, WallTime now);
// "ID 7, books cpu:8". Empty if it has neither.
std::string booking_in_words(const api::Booking& booking);
// "ID 7 → 3"
std::string rebooking_in_words(const api::Forecast::Rebooking& rebooking);
// Whom it preempts, or the move that it is for.
std::string claim_in_words(const api::Claim& claim);
// "berlin → oslo", or just "berlin" if it is blocked.
std::string route_of(const api::Proposal& proposal);

struct FunnelRow {
  std::string stage;
  int clusters = 0;
  std::string note;
};
// From the bound sets to the selection.
std::vector<FunnelRow> funnel_rows(const api::Explanation& explanation);

// Warnings, and the conditions that the phase does not stand for.
std::vector<std::string> notes_on(const api::Explanation& explanation);
// The advice, and the next timer.
std::vector<std::string> outlook_of(const api::Explanation& explanation);

inline bool is_leaving(const api::Explanation::Cluster& cluster) {
  return cluster.held() && cluster.verdict() != api::Explanation::VERDICT_SELECTED;
}
// "Balance ×1"
std::string column_for(const api::Explanation::Prioritizer& prioritizer);
// "selected", "joins", "leaves", "outranked" and so on.
Span standing_of(const api::Explanation::Cluster& cluster);
// Nothing if the prioritizer has no score for the cluster.
std::optional<int> score_from(const std::string& prioritizer,
                              const api::Explanation::Cluster& cluster);

// "Satisfied, 3 → 2 clusters", or with both phases if they differ.
std::string transition_of(const api::Forecast::Placement& placement);
// The cause, with the ID that comes or goes.
std::string cause_of(const api::Move& move);
// "2 removals and 1 addition in 2 placements."
Span summary_of(const api::Forecast& forecast);
std::string unsettled_note(const api::Forecast& forecast);
// Those that lose clusters come first.
std::vector<const api::Forecast::Placement*> by_gravity(const api::Forecast& forecast);

}  // namespace berth::client
