#include "client/commands/commands.h"
#include "client/output/screens.h"
#include "client/output/words.h"
#include "client/session.h"

namespace berth::client {
namespace {

void show_placements(const api::ListPlacementsResponse& answer, Screen& screen) {
  std::vector<Line> rows{titles({"PLACEMENT", "STATE", "SELECTED", "", "WHY"})};
  for (const api::PlacementState& state : answer.placements()) {
    const std::string why = state.phase() == api::PHASE_SATISFIED ? ""
                            : state.phase() == api::PHASE_PENDING
                                ? "No controller has scheduled it yet"
                                : state.message();
    if (state.has_profile()) rows[0][3].text = "PROFILE";
    rows.push_back({{name_in(state)},
                    phase_word(state.phase()),
                    {selected_of_wanted(state)},
                    {state.profile().name()},
                    {why}});
  }
  screen.table(rows);
}

void show_decisions(const api::Decisions& answer, WallTime now, Screen& screen) {
  // The columns that appear only if some decision has something for them.
  constexpr std::array kOptional = {"SCORE", "ID", "BOOKED", "AGE", "REASON"};
  show_state(answer.state(), screen);
  std::vector<Line> rows{titles({"CLUSTER", "GROUP", "DECISION"})};
  rows[0].resize(rows[0].size() + kOptional.size(), {"", Style::kFaint});
  for (const api::Decisions::Page& page : answer.pages()) {
    for (const api::Decisions::Entry& entry : page.entries()) {
      Line row{{cluster_or_hidden(entry.cluster())},
               {group_label(page.group_index(), page.group_name())},
               {page.name(), Style::kFaint}};
      const std::array<std::string, kOptional.size()> cells{
          entry.has_score() ? std::to_string(entry.score()) : "", id_in(entry.booking()),
          entry.booking().booked(), age_of(entry.booking(), now),
          entry.preempted()     ? "is being preempted"
          : entry.has_booking() ? ""
                                : entry.reason()};
      for (size_t i = 0; i < cells.size(); ++i) {
        if (!cells[i].empty()) rows[0][row.size()].text = kOptional[i];
        row.push_back({cells[i]});
      }
      rows.push_back(std::move(row));
    }
  }
  if (rows.size() > 1) {
    screen.line();
    screen.table(rows);
  }
  show_claims(answer.claims(), true, screen);
}

class GetCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text("placement", "NS/NAME", placement_, "One placement, to list its clusters");
  }

  Result<Exit> run(Session& session) override {
    return exit_with(placement_.empty() ? get_all(session) : get_one(session));
  }

 private:
  static Result<> get_all(Session& session) {
    api::ListPlacementsRequest request;
    request.set_namespace_(session.scope());
    const Result<api::ListPlacementsResponse> answer = session.source().list(request);
    if (!answer) return error_of(answer);
    return session.print(*answer, [&](Screen& screen) {
      if (!answer->placements().empty()) return show_placements(*answer, screen);
      notify(session.scope().empty()
                 ? "there are no placements"
                 : fmt::format("there are no placements in {}; -A shows all", session.scope()));
    });
  }

  Result<> get_one(Session& session) const {
    const Result<Key> key = session.placement_key(placement_);
    if (!key) return error_of(key);
    api::GetDecisionsRequest request;
    address(request, *key);
    const Result<api::Decisions> answer = session.source().decisions(request);
    if (!answer) return error_of(answer);
    return session.print(*answer,
                         [&](Screen& screen) { show_decisions(*answer, session.now(), screen); });
  }

  std::string placement_;
};

}  // namespace

CommandInfo commands::get() {
  return {"get", "List placements with their state, or one placement's clusters",
          R"(Shows what is written in statuses, decisions and the journal. It schedules nothing.

Examples:
  berthctl get -A
  berthctl get app/web -o json)",
          [] { return std::make_unique<GetCommand>(); }};
}

}  // namespace berth::client
