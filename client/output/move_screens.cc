#include <map>

#include "base/text.h"
#include "client/output/screens.h"
#include "client/output/words.h"
#include "controller/mover/move.h"

namespace berth::client {
namespace {

constexpr size_t kMostMoveRows = 10;

void show_rows(std::string heading, std::vector<Line> rows, bool all, Screen& screen) {
  if (rows.empty()) return;
  if (const size_t size = rows.size(); !all && size > kMostMoveRows + 1) {
    rows.resize(kMostMoveRows);
    rows.push_back({{fmt::format("... {} more; use --all", size - kMostMoveRows), Style::kFaint}});
  }
  screen.heading(std::move(heading));
  screen.table(rows, "  ");
}

// A later Berth may know more obstacles.
std::string_view obstacle_of(const api::Proposal& proposal) {
  const auto index = static_cast<size_t>(proposal.obstacle());
  return index < kObstacleNames.size() ? kObstacleNames[index] : "other";
}

}  // namespace

void show_claims(const google::protobuf::RepeatedPtrField<api::Claim>& claims, bool all,
                 Screen& screen) {
  std::vector<Line> rows;
  for (const api::Claim& claim : claims) {
    rows.push_back({{cluster_or_hidden(claim.cluster()), Style::kAccent},
                    {booking_in_words(claim.booking())},
                    {claim_in_words(claim)}});
  }
  show_rows("Promised", std::move(rows), all, screen);
}

void show_proposals(std::string heading, const std::vector<const api::Proposal*>& proposals,
                    bool all, Screen& screen) {
  std::vector<Line> rows;
  for (const api::Proposal* proposal : proposals) {
    const bool blocked = proposal->obstacle() != api::Proposal::OBSTACLE_UNSPECIFIED;
    rows.push_back({{name_in(*proposal)},
                    {route_of(*proposal), blocked ? Style::kCaution : Style::kGood},
                    {proposal->strategy()},
                    {blocked ? proposal->detail() : proposal->reason()}});
  }
  show_rows(std::move(heading), std::move(rows), all, screen);
}

void show_rebalancing(const api::Rebalancing& rebalancing, bool all, Screen& screen) {
  if (rebalancing.strategies().empty())
    return screen.line({{"No profile has a strategy, so nothing moves."}});
  screen.line(
      {{"Strategies: ", Style::kBold},
       {some_of({rebalancing.strategies().begin(), rebalancing.strategies().end()}, SIZE_MAX)}});
  if (rebalancing.dry_run())
    screen.line({{"moves.dryRun is on, so the controller only reports these.", Style::kCaution}});
  show_proposals("Under way",
                 {rebalancing.under_way().pointer_begin(), rebalancing.under_way().pointer_end()},
                 all, screen);
  show_proposals("Next pass",
                 {rebalancing.moves().pointer_begin(), rebalancing.moves().pointer_end()}, all,
                 screen);
  std::map<int, std::vector<const api::Proposal*>> by_obstacle;
  for (const api::Proposal& proposal : rebalancing.blocked())
    by_obstacle[proposal.obstacle()].push_back(&proposal);
  for (const auto& [obstacle, blocked] : by_obstacle)
    show_proposals(fmt::format("Blocked: {} ({})", obstacle_of(*blocked[0]), blocked.size()),
                   blocked, all, screen);
  screen.line();
  screen.line(
      {{fmt::format("{} would start, and {} blocked.", count_of(rebalancing.moves_size(), "move"),
                    fmt::format("{} {}", rebalancing.blocked_size(),
                                rebalancing.blocked_size() == 1 ? "is" : "are"))}});
  if (rebalancing.unsettled() == 0) return;
  screen.line({{fmt::format("Taken as done: what Berth would first change in {}, which diff shows.",
                            count_of(rebalancing.unsettled(), "placement")),
                Style::kFaint}});
}

}  // namespace berth::client
