#include "base/text.h"
#include "client/output/screens.h"
#include "client/output/words.h"

namespace berth::client {
namespace {

using Moves = google::protobuf::RepeatedPtrField<api::Move>;

constexpr int kMostMoves = 5;

// Each returns whether it left any out.
bool add_moves(const Moves& moves, const std::string& sign, Style style, bool all,
               std::vector<Line>& rows) {
  const int shown = all || moves.size() <= kMostMoves + 1 ? moves.size() : kMostMoves;
  for (int i = 0; i < shown; ++i) {
    rows.push_back({{sign + " " + cluster_or_hidden(moves[i].cluster()), style},
                    {moves[i].delayed() ? "later" : "", Style::kCaution},
                    {cause_of(moves[i])}});
  }
  if (shown == moves.size()) return false;
  rows.push_back({{fmt::format("{} ... {} more", sign, moves.size() - shown), style}});
  return true;
}

bool add_rebookings(const api::Forecast::Placement& placement, bool all, std::vector<Line>& rows) {
  const int shown =
      all ? placement.rebooked_size() : std::min(placement.rebooked_size(), kMostMoves);
  for (int i = 0; i < shown; ++i) {
    const api::Forecast::Rebooking& rebooking = placement.rebooked(i);
    rows.push_back({{"~ " + cluster_or_hidden(rebooking.cluster()), Style::kCaution},
                    {},
                    {rebooking_in_words(rebooking)}});
  }
  if (shown == placement.rebooked_size()) return false;
  rows.push_back(
      {{fmt::format("~ ... {} more", placement.rebooked_size() - shown), Style::kCaution}});
  return true;
}

}  // namespace

void show_forecast(const api::Forecast& forecast, bool all, Screen& screen) {
  constexpr size_t kMostEdits = 5;
  constexpr size_t kMostPlacements = 20;
  if (!forecast.edits().empty()) {
    const std::vector<std::string> edits(forecast.edits().begin(), forecast.edits().end());
    screen.line({{"Tried: ", Style::kBold}, {some_of(edits, all ? SIZE_MAX : kMostEdits)}});
    screen.line();
  }
  std::vector<const api::Forecast::Placement*> placements = by_gravity(forecast);
  if (!all) placements.resize(std::min(placements.size(), kMostPlacements));
  bool cut = std::cmp_less(placements.size(), forecast.placements_size());
  for (const api::Forecast::Placement* placement : placements) {
    screen.line({{name_in(*placement) + "  ", Style::kBold}, {transition_of(*placement)}});
    const api::PlacementState& after = placement->after();
    if (after.phase() != api::PHASE_SATISFIED && !after.message().empty())
      screen.line({{"  " + after.message(), Style::kCaution}});
    std::vector<Line> rows;
    cut |= add_moves(placement->removed(), "-", Style::kBad, all, rows);
    cut |= add_moves(placement->added(), "+", Style::kGood, all, rows);
    cut |= add_rebookings(*placement, all, rows);
    if (placement->regrouped() > 0) {
      rows.push_back({{fmt::format("~ {} in another decision group",
                                   count_of(placement->regrouped(), "cluster")),
                       Style::kCaution}});
    }
    screen.table(rows, "  ");
    screen.line();
  }
  screen.line({summary_of(forecast), {cut ? " Use --all to see every one." : ""}});
  if (forecast.unsettled() > 0) screen.line({{unsettled_note(forecast), Style::kFaint}});
  show_proposals("Then, within the budgets, the mover takes these up",
                 {forecast.proposals().pointer_begin(), forecast.proposals().pointer_end()}, all,
                 screen);
}

void show_change(const api::Change& change, Screen& screen) {
  const auto show = [&](const Moves& moves, int more, const std::string& verb, Style style) {
    const auto line = [&](const std::string& clusters, const std::string& cause) {
      screen.line({{change.time() + "  ", Style::kFaint},
                   {name_in(change) + "  "},
                   {clusters + " " + verb, style},
                   {cause}});
    };
    for (const api::Move& move : moves)
      line(cluster_or_hidden(move.cluster()), ": " + move.cause());
    if (more > 0) line(fmt::format("{} more", more), "");
  };
  show(change.removed(), change.more_removed(), "removed", Style::kBad);
  show(change.added(), change.more_added(), "added", Style::kGood);
}

}  // namespace berth::client
