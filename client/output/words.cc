#include "client/output/words.h"

#include <fmt/format.h>

#include <span>

#include "base/text.h"

namespace berth::client {

Span phase_word(api::Phase phase) {
  switch (phase) {
    case api::PHASE_PENDING:
      return {"Pending", Style::kFaint};
    case api::PHASE_SATISFIED:
      return {"Satisfied", Style::kGood};
    case api::PHASE_UNSATISFIED:
      return {"Unsatisfied", Style::kCaution};
    case api::PHASE_MISCONFIGURED:
      return {"Misconfigured", Style::kBad};
    case api::PHASE_HELD:
      return {"Held", Style::kBad};
    case api::PHASE_LEFT_ALONE:
      return {"LeftAlone", Style::kFaint};
    default:
      return {"Unknown", Style::kFaint};
  }
}

std::string selected_of_wanted(const api::PlacementState& state) {
  return state.has_wanted() ? fmt::format("{} of {}", state.selected(), state.wanted())
                            : std::to_string(state.selected());
}

std::string cluster_or_hidden(const std::string& cluster) {
  return cluster.empty() ? "(hidden)" : cluster;
}

std::string group_label(int64_t index, const std::string& name) {
  return name.empty() ? std::to_string(index) : fmt::format("{} {}", index, name);
}

std::string some_of(const std::vector<std::string>& items, size_t most) {
  if (items.size() <= most) return fmt::to_string(fmt::join(items, ", "));
  return fmt::format("{} and {} more", fmt::join(std::span(items).first(most), ", "),
                     items.size() - most);
}

std::string profile_in_words(const api::Profile& profile) {
  std::string words = fmt::format("profile {} ({})", profile.name(), profile.selection());
  if (profile.priority_class().empty()) return words;
  return fmt::format("{}, priority class {} ({})", words, profile.priority_class(),
                     profile.priority());
}

std::string id_in(const api::Booking& booking) {
  if (!booking.has_id()) return "";
  return booking.pool().empty() ? std::to_string(booking.id())
                                : fmt::format("{} ({})", booking.id(), booking.pool());
}

std::string age_of(const api::Booking& booking, WallTime now) {
  const std::optional<WallTime> since = parse_time(booking.since());
  if (!since) return "";
  const int64_t seconds = std::max<int64_t>(0, (now - *since) / std::chrono::seconds{1});
  for (const auto& [length, unit] : {std::pair(86'400, 'd'), {3600, 'h'}, {60, 'm'}}) {
    if (seconds / length >= 2) return fmt::format("{}{}", seconds / length, unit);
  }
  return fmt::format("{}s", seconds);
}

std::string booking_in_words(const api::Booking& booking) {
  std::vector<std::string> parts;
  if (booking.has_id()) parts.push_back("ID " + id_in(booking));
  if (!booking.booked().empty()) parts.push_back("books " + booking.booked());
  return some_of(parts, SIZE_MAX);
}

std::string rebooking_in_words(const api::Forecast::Rebooking& rebooking) {
  std::vector<std::string> parts;
  const auto compare = [&](const char* what, const std::string& was, const std::string& is) {
    if (was != is)
      parts.push_back(
          fmt::format("{} {} → {}", what, was.empty() ? "none" : was, is.empty() ? "none" : is));
  };
  compare("ID", id_in(rebooking.before()), id_in(rebooking.after()));
  compare("books", rebooking.before().booked(), rebooking.after().booked());
  return some_of(parts, SIZE_MAX);
}

std::string claim_in_words(const api::Claim& claim) {
  if (!claim.strategy().empty()) {
    return fmt::format("moving from {} by {}{}{}", cluster_or_hidden(claim.replaces()),
                       claim.strategy(), claim.reason().empty() ? "" : ": ", claim.reason());
  }
  std::vector<std::string> victims(claim.victims().begin(), claim.victims().end());
  if (claim.hidden_victims() > 0)
    victims.push_back(count_of(claim.hidden_victims(), "placement") + " of other namespaces");
  return victims.empty() ? "joins once the journal has it"
                         : "preempts " + some_of(victims, SIZE_MAX);
}

std::string route_of(const api::Proposal& proposal) {
  return proposal.to().empty() ? proposal.from() : proposal.from() + " → " + proposal.to();
}

std::vector<FunnelRow> funnel_rows(const api::Explanation& explanation) {
  const auto few = [](const auto& items) { return some_of({items.begin(), items.end()}, 3); };
  const api::Explanation::Sets& bound = explanation.bound();
  const api::Explanation::Sets& eligible = explanation.eligible();
  std::vector<FunnelRow> rows{
      {"bound sets", bound.clusters(), bound.names().empty() ? "none" : few(bound.names())}};
  if (eligible.names_size() != bound.names_size()) {
    rows.push_back({"spec.clusterSets", eligible.clusters(),
                    eligible.names().empty() ? "none of them is bound" : few(eligible.names())});
  }
  for (const api::Explanation::Filter& filter : explanation.filters())
    rows.push_back({filter.name(), filter.remaining(), few(filter.summary())});
  const api::PlacementState& state = explanation.state();
  rows.push_back({"selected", state.selected(),
                  state.has_wanted() ? fmt::format("numberOfClusters is {}", state.wanted())
                                     : "it takes all that fit"});
  return rows;
}

std::vector<std::string> notes_on(const api::Explanation& explanation) {
  std::vector<std::string> notes;
  for (const api::Explanation::Condition& condition : explanation.conditions()) {
    if (condition.status() == "True" && !condition.type().starts_with("Placement"))
      notes.push_back(condition.type() + ": " + condition.message());
  }
  if (!explanation.warning().empty()) notes.push_back(explanation.warning());
  return notes;
}

std::vector<std::string> outlook_of(const api::Explanation& explanation) {
  std::vector<std::string> sentences(explanation.advice().begin(), explanation.advice().end());
  if (explanation.has_requeue()) {
    sentences.push_back(fmt::format("Time alone might, at {}: {} asks for another look then.",
                                    explanation.requeue().time(),
                                    explanation.requeue().asked_by()));
  }
  return sentences;
}

std::string column_for(const api::Explanation::Prioritizer& prioritizer) {
  return prioritizer.skipped() ? prioritizer.name() + " (skipped)"
                               : fmt::format("{} ×{}", prioritizer.name(), prioritizer.weight());
}

Span standing_of(const api::Explanation::Cluster& cluster) {
  if (cluster.verdict() == api::Explanation::VERDICT_SELECTED)
    return {cluster.held() ? "selected" : "joins", Style::kGood};
  if (cluster.held()) return {"leaves", Style::kBad};
  switch (cluster.verdict()) {
    case api::Explanation::VERDICT_OUTRANKED:
      return {"outranked", Style::kFaint};
    case api::Explanation::VERDICT_PASSED_OVER:
      return {"passed over", Style::kFaint};
    case api::Explanation::VERDICT_PROMISED:
      return {"promised", Style::kAccent};
    case api::Explanation::VERDICT_FILTERED:
      return {"filtered", Style::kCaution};
    case api::Explanation::VERDICT_OUT_OF_REACH:
      return {"out of reach", Style::kCaution};
    default:
      return {"on hold", Style::kCaution};
  }
}

std::optional<int> score_from(const std::string& prioritizer,
                              const api::Explanation::Cluster& cluster) {
  for (const api::Explanation::Score& score : cluster.scores()) {
    if (score.prioritizer() == prioritizer) return score.value();
  }
  return std::nullopt;
}

std::string transition_of(const api::Forecast::Placement& placement) {
  const api::PlacementState& before = placement.before();
  const api::PlacementState& after = placement.after();
  const std::string was = placement.has_before() ? phase_word(before.phase()).text : "new";
  const std::string is = placement.has_after() ? phase_word(after.phase()).text : "deleted";
  return fmt::format("{}, {} → {}", was == is ? is : was + " → " + is, before.selected(),
                     count_of(after.selected(), "cluster"));
}

std::string cause_of(const api::Move& move) {
  return move.booking().has_id() ? fmt::format("{}; ID {}", move.cause(), id_in(move.booking()))
                                 : move.cause();
}

Span summary_of(const api::Forecast& forecast) {
  const int others = forecast.other_removals();
  if (forecast.placements().empty() && others == 0)
    return {forecast.proposals().empty() ? "No placement would change."
                                         : "No placement would change at once.",
            Style::kGood};
  return {fmt::format("{} and {} in {}.{}", count_of(forecast.removals(), "removal"),
                      count_of(forecast.additions(), "addition"),
                      count_of(forecast.placements_size(), "placement"),
                      others > 0 ? fmt::format(" Other placements would lose {}.",
                                               count_of(others, "cluster"))
                                 : ""),
          forecast.removals() + others > 0 ? Style::kBad : Style::kGood};
}

std::string unsettled_note(const api::Forecast& forecast) {
  return fmt::format("Not counted: what Berth would do anyway in {}, which diff shows.",
                     count_of(forecast.unsettled(), "placement"));
}

std::vector<const api::Forecast::Placement*> by_gravity(const api::Forecast& forecast) {
  std::vector<const api::Forecast::Placement*> placements(forecast.placements().pointer_begin(),
                                                          forecast.placements().pointer_end());
  std::ranges::stable_sort(placements, {}, [](const api::Forecast::Placement* placement) {
    return std::pair(placement->removed().empty(),
                     placement->after().phase() == api::PHASE_SATISFIED);
  });
  return placements;
}

}  // namespace berth::client
