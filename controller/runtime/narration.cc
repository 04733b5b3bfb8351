#include "controller/runtime/narration.h"

#include <bit>

#include "base/log/log.h"
#include "base/overloaded.h"

namespace berth {
namespace {

void log_change(const DecisionChange& change) {
  // Every removal has its line. A placement's first thousand clusters do not need one each.
  constexpr size_t kMostAdditionsNamed = 20;
  const log::Level level = change.by_another ? log::Level::kDebug : log::Level::kInfo;
  const std::string placement = change.placement.text();
  const auto log_entries = [&](std::string_view message,
                               const std::vector<DecisionChange::Entry>& entries) {
    for (const DecisionChange::Entry& entry : entries) {
      log::write(level, message,
                 {{"placement", placement}, {"cluster", entry.cluster}, {"cause", entry.cause}});
    }
  };
  log_entries("cluster removed", change.removed);
  if (change.added.size() <= kMostAdditionsNamed) return log_entries("cluster added", change.added);
  log::write(level, "clusters added",
             {{"placement", placement},
              {"count", std::to_string(change.added.size())},
              {"first", change.added[0].cluster},
              {"cause", change.added[0].cause}});
}

void log_configuration(const Configured& configured) {
  if (!configured.problem.empty()) {
    log::error(configured.in_force
                   ? "the configuration is broken, and the last good one stays in force"
                   : "the configuration is broken, and placements that may need it hold",
               {{"error", configured.problem}});
  } else {
    log::info(configured.in_force ? "a configuration is in force" : "no configuration is in force");
  }
  if (!configured.journal_problem.empty()) {
    log::error("the journal cannot be read, and all that needs it waits; repair or delete it",
               {{"error", configured.journal_problem}});
  }
}

kube::ObjectReference reference_to(Kind kind, const Meta& meta) {
  return {std::string(info(kind).api_version),
          std::string(info(kind).name),
          meta.key.ns,
          meta.key.name,
          meta.uid,
          meta.resource_version};
}

std::vector<kube::Event> page_events(const PageWritten& written) {
  const auto event = [&](const std::string& reason, std::string note, bool warning = false) {
    return kube::Event{warning,
                       reason,
                       reason + "d",
                       std::move(note),
                       reference_to(Kind::kPlacement, written.placement->meta),
                       reference_to(Kind::kPage, written.page)};
  };
  const std::string& page = written.page.key.name;
  if (written.action == PageWritten::Action::kCreated)
    return {event("DecisionCreate", "Created " + page)};
  if (written.action == PageWritten::Action::kDeleted)
    return {event("DecisionDelete", "Deleted " + page)};
  const bool warned = !written.warning.empty();
  std::vector<kube::Event> events{
      event("DecisionUpdate", "Updated " + page + (warned ? ". " : "") + written.warning, warned)};
  if (!written.scores.empty()) events.push_back(event("ScoreUpdate", written.scores));
  return events;
}

}  // namespace

void log_report(const Report& report) {
  std::visit(Overloaded{[](const DecisionChange& change) { log_change(change); },
                        [](const Held& held) {
                          log::warning("placement holds its clusters",
                                       {{"placement", held.placement->meta.key.text()},
                                        {"cause", held.cause}});
                        },
                        [](const Configured& configured) { log_configuration(configured); },
                        [](const Moved& moved) {
                          if (!moved.dry_run) return;
                          log::info("would move", {{"placement", moved.move.placement.text()},
                                                   {"from", moved.move.from},
                                                   {"to", moved.move.to},
                                                   {"strategy", moved.move.strategy},
                                                   {"reason", moved.move.reason}});
                        },
                        [](const PassEnded& pass) {
                          if (pass.proposals[static_cast<size_t>(Obstacle::kPaused)] > 0)
                            log::info("moves are paused", {{"cause", pass.pause}});
                        },
                        [](const WriteFailed& failed) {
                          if (!std::has_single_bit(static_cast<unsigned>(failed.failures_in_a_row)))
                            return;
                          log::warning("write failed, and will be tried again",
                                       {{"object", failed.id.text()},
                                        {"failures", std::to_string(failed.failures_in_a_row)},
                                        {"error", failed.message}});
                        },
                        [](const auto&) {}},
             report);
}

std::vector<kube::Event> events_for(const Report& report) {
  if (const auto* written = std::get_if<PageWritten>(&report)) return page_events(*written);
  if (const auto* moved = std::get_if<Moved>(&report)) {
    const Move& move = moved->move;
    return {{false, moved->dry_run ? "DecisionMoveDryRun" : "DecisionMove",
             moved->dry_run ? "DecisionWouldMove" : "DecisionMoved",
             fmt::format("{} from {} to {} by {}: {}", moved->dry_run ? "Would move" : "Moved",
                         move.from, move.to, move.strategy, move.reason),
             reference_to(Kind::kPlacement, moved->placement->meta)}};
  }
  if (const auto* held = std::get_if<Held>(&report)) {
    return {{true, "PlacementHold", "PlacementHeld", held->cause,
             reference_to(Kind::kPlacement, held->placement->meta)}};
  }
  return {};
}

}  // namespace berth
