#include "base/text.h"
#include "client/commands/commands.h"
#include "client/output/progress.h"
#include "client/output/words.h"
#include "client/session.h"
#include "controller/inspect/listing.h"
#include "controller/scheduler/batch.h"
#include "model/codec.h"

namespace berth::client {
namespace {

JsonDocument scheduled_list(const Fleet& fleet) {
  JsonBuilder out;
  out.object([&] {
    out.field("apiVersion", "v1");
    out.field("kind", "List");
    out.key("items").list([&] {
      for (const auto& [key, placement] : fleet.placements()) {
        encode(placement, out);
        for (const Ptr<Page>& page : pages_in_order(fleet, key)) encode(page, out);
      }
    });
  });
  return out.document();
}

// A row for each decision group, of which there may be thousands.
void add_group_rows(const Fleet& fleet, const Placement& placement, Line head,
                    std::vector<Line>& rows) {
  constexpr size_t kMostGroups = 8;
  constexpr size_t kMostClusters = 6;
  const std::vector<GroupStatus>& groups = placement.status.groups;
  if (groups.empty()) rows.push_back(head);
  for (size_t i = 0; i < std::min(groups.size(), kMostGroups); ++i) {
    std::vector<std::string> clusters;
    for (const std::string& name : groups[i].pages) {
      const Ptr<Page> page = fleet.decisions().page({placement.meta.key.ns, name});
      if (!page || !page->decisions) continue;
      for (const Decision& decision : *page->decisions) clusters.push_back(decision.cluster);
    }
    Line& row = rows.emplace_back(std::exchange(head, Line(head.size())));
    row.push_back({group_label(groups[i].index, groups[i].name)});
    row.push_back({clusters.empty() ? "-" : some_of(clusters, kMostClusters)});
  }
  if (groups.size() > kMostGroups) {
    rows.emplace_back(head.size())
        .push_back({fmt::format("... {}", count_of(groups.size() - kMostGroups, "more group")),
                    Style::kFaint});
  }
}

void show_schedule(const Fleet& fleet, Screen& screen) {
  if (fleet.placements().empty()) return notify("there are no placements");
  std::vector<Line> rows{titles({"PLACEMENT", "STATE", "SELECTED", "GROUP", "CLUSTERS"})};
  for (const auto& [key, placement] : fleet.placements()) {
    const api::PlacementState state = state_of(*placement, placement->status);
    add_group_rows(fleet, *placement,
                   {{key.text()}, phase_word(state.phase()), {selected_of_wanted(state)}}, rows);
    if (state.phase() != api::PHASE_SATISFIED)
      rows.push_back({{}, {state.message(), Style::kCaution}});
  }
  screen.table(rows);
}

class ScheduleCommand final : public Command {
 public:
  Result<Exit> run(Session& session) override {
    const Result<HubView*> hub = session.source().hub({});
    if (!hub) return error_of(hub);
    {
      const Progress progress("Scheduling");
      schedule_all((*hub)->scheduler(), session.now());
    }
    const Fleet& fleet = (*hub)->fleet();
    return exit_with(session.print([&] { return scheduled_list(fleet); },
                                   [&](Screen& screen) { show_schedule(fleet, screen); }));
  }
};

}  // namespace

CommandInfo commands::schedule() {
  return {
      "schedule", "Schedule every placement once, and print the decisions",
      R"(Placements go in order of priority, namespace and name. Each sees the decisions in the input, and
those made before it. As JSON or YAML, the result is a List of Placements and PlacementDecisions.

Examples:
  berthctl schedule -f manifests/
  helm template ./chart | berthctl schedule -f fleet.yaml -f - -n app -o yaml)",
      [] { return std::make_unique<ScheduleCommand>(); }};
}

}  // namespace berth::client
