#include "client/output/pages.h"

#include "base/yaml.h"
#include "client/output/html.h"
#include "client/output/words.h"

namespace berth::client {
namespace {

// Browsers slow down past some tens of thousands of cells.
constexpr size_t kMostPageRows = 2000;

void write_table(Html& html, std::string_view heading, const std::vector<std::string>& titles,
                 const auto& items, const auto& write_rows) {
  if (items.empty()) return;
  html.element("h2", heading);
  size_t count = 0;
  html.element("section", [&] {
    html.element("table", [&] {
      html.header_row(titles);
      for (const auto& item : items) {
        if (++count <= kMostPageRows) write_rows(item);
      }
    });
  });
  if (count > kMostPageRows) {
    html.element("p", fmt::format("And {} more, which -o json lists.", count - kMostPageRows),
                 Style::kFaint);
  }
}

void write_list(Html& html, std::string_view heading, const std::vector<std::string>& items) {
  if (items.empty()) return;
  html.element("h2", heading);
  html.element("ul", [&] {
    for (const std::string& item : items) html.element("li", item);
  });
}

void write_cluster_cells(Html& html, const api::Explanation::Cluster& cluster) {
  const Span standing = standing_of(cluster);
  html.element("td class=name", cluster.name());
  html.element("td class=name", standing.text, standing.style);
}

void write_score_cell(Html& html, std::optional<int64_t> score, int64_t whole, Style style) {
  html.element("td class=score", [&] {
    html.element("b", score ? std::to_string(*score) : "none");
    html.bar(score.value_or(0), whole, style, true);
  });
}

void write_ranking(Html& html, const api::Explanation& explanation,
                   const std::vector<const api::Explanation::Cluster*>& ranked) {
  std::vector<std::string> titles{"Cluster", "", "Total"};
  for (const api::Explanation::Prioritizer& prioritizer : explanation.prioritizers())
    titles.push_back(column_for(prioritizer));
  int64_t widest = 0;
  for (const auto* cluster : ranked) widest = std::max(widest, std::abs(cluster->total()));
  bool cut_drawn = !explanation.has_cut_line();
  write_table(html, "Ranking", titles, ranked, [&](const api::Explanation::Cluster* cluster) {
    const bool selected = cluster->verdict() == api::Explanation::VERDICT_SELECTED ||
                          cluster->verdict() == api::Explanation::VERDICT_PROMISED;
    if (!selected && !std::exchange(cut_drawn, true)) {
      html.element("tr class=cut", [&] {
        html.element("td colspan=200", fmt::format("cut at {}", explanation.cut_line()));
      });
    }
    html.element("tr", [&] {
      write_cluster_cells(html, *cluster);
      write_score_cell(html, cluster->total(), widest, standing_of(*cluster).style);
      for (const api::Explanation::Prioritizer& prioritizer : explanation.prioritizers())
        write_score_cell(html, score_from(prioritizer.name(), *cluster), 100, Style::kAccent);
    });
  });
}

void write_funnel(Html& html, const api::Explanation& explanation) {
  const int whole = std::max(explanation.bound().clusters(), explanation.state().selected());
  write_table(html, "Funnel", {"Stage", "Left", "", ""}, funnel_rows(explanation),
              [&](const FunnelRow& row) {
                html.element("tr", [&] {
                  html.element("td class=name", row.stage);
                  html.element("td class=number", std::to_string(row.clusters));
                  html.element("td class=chart",
                               [&] { html.bar(row.clusters, whole, Style::kAccent); });
                  html.element("td", row.note);
                });
              });
}

void write_text_row(Html& html, const std::vector<std::string>& cells) {
  html.element("tr", [&] {
    for (size_t i = 0; i + 1 < cells.size(); ++i) html.element("td class=name", cells[i]);
    html.element("td", cells.back());
  });
}

void write_bookings(Html& html, const api::Explanation& explanation) {
  std::vector<std::vector<std::string>> rows;
  for (const api::Explanation::Cluster& cluster : explanation.clusters()) {
    if (cluster.has_booking())
      rows.push_back(
          {cluster.name(), cluster.booking().since(), booking_in_words(cluster.booking())});
  }
  write_table(html, "Decisions", {"Cluster", "Since", ""}, rows,
              [&](const auto& row) { write_text_row(html, row); });
  write_table(html, "Promised", {"Cluster", ""}, explanation.claims(),
              [&](const api::Claim& claim) {
                write_text_row(html, {cluster_or_hidden(claim.cluster()), claim_in_words(claim)});
              });
}

void write_rebookings(Html& html, const api::Forecast& forecast) {
  std::vector<std::vector<std::string>> rows;
  for (const api::Forecast::Placement& placement : forecast.placements()) {
    for (const api::Forecast::Rebooking& rebooking : placement.rebooked())
      rows.push_back({name_in(placement), cluster_or_hidden(rebooking.cluster()),
                      rebooking_in_words(rebooking)});
  }
  write_table(html, "Changed IDs and bookings", {"Placement", "Cluster", ""}, rows,
              [&](const auto& row) { write_text_row(html, row); });
}

struct ClusterMove {
  const api::Forecast::Placement* placement;
  const api::Move* move;
  bool removed;
};

void write_moves_by_cluster(Html& html, const api::Forecast& forecast) {
  std::vector<ClusterMove> moves;
  for (const api::Forecast::Placement& placement : forecast.placements()) {
    for (const api::Move& move : placement.removed()) moves.push_back({&placement, &move, true});
    for (const api::Move& move : placement.added()) moves.push_back({&placement, &move, false});
  }
  std::ranges::stable_sort(moves, {}, [](const ClusterMove& row) {
    return std::pair(!row.removed, std::string_view(row.move->cluster()));
  });
  write_table(html, "Changes by cluster", {"Cluster", "", "Placement", "Cause"}, moves,
              [&](const ClusterMove& row) {
                html.element("tr", [&] {
                  html.element("td class=name", cluster_or_hidden(row.move->cluster()));
                  html.element("td class=name",
                               fmt::format("{}{}", row.removed ? "− leaves" : "+ joins",
                                           row.move->delayed() ? ", later" : ""),
                               row.removed ? Style::kBad : Style::kGood);
                  html.element("td class=name", name_in(*row.placement));
                  html.element("td", cause_of(*row.move));
                });
              });
}

void write_placement_row(Html& html, const api::Forecast::Placement& placement) {
  const auto count = [&](int number, Style style) {
    html.element("td class=number", std::to_string(number), number == 0 ? Style::kFaint : style);
  };
  html.element("tr", [&] {
    html.element("td class=name", name_in(placement));
    count(placement.removed_size(), Style::kBad);
    count(placement.added_size(), Style::kGood);
    count(placement.regrouped(), Style::kCaution);
    html.element("td", [&] {
      html.text(transition_of(placement));
      if (placement.after().phase() != api::PHASE_SATISFIED)
        html.element("div", placement.after().message(), Style::kCaution);
    });
  });
}

}  // namespace

std::string explanation_page(const api::Explanation& explanation) {
  const api::PlacementState& state = explanation.state();
  Html html(name_in(state));
  html.element("p class=lead", [&] {
    const Span phase = phase_word(state.phase());
    html.text(phase.text, phase.style);
    html.text(fmt::format(", with {} selected", selected_of_wanted(state)));
  });
  if (state.has_profile()) html.element("p", profile_in_words(state.profile()), Style::kFaint);
  if (state.phase() != api::PHASE_SATISFIED) html.element("p", state.message());
  for (const std::string& note : notes_on(explanation)) html.element("p", note, Style::kCaution);
  write_funnel(html, explanation);

  std::vector<const api::Explanation::Cluster*> ranked;
  std::vector<const api::Explanation::Cluster*> leaving;
  std::vector<const api::Explanation::Cluster*> unranked;
  for (const api::Explanation::Cluster& cluster : explanation.clusters()) {
    if (cluster.has_total()) ranked.push_back(&cluster);
    if (is_leaving(cluster)) {
      leaving.push_back(&cluster);
    } else if (!cluster.has_total()) {
      unranked.push_back(&cluster);
    }
  }
  const auto write_reason = [&](const api::Explanation::Cluster* cluster) {
    html.element("tr", [&] {
      write_cluster_cells(html, *cluster);
      html.element("td", cluster->reason());
    });
  };
  write_list(html, "What would change it", outlook_of(explanation));
  write_table(html, "About to leave", {"Cluster", "", "Reason"}, leaving, write_reason);
  write_ranking(html, explanation, ranked);
  write_bookings(html, explanation);
  write_table(html, "Not ranked", {"Cluster", "", "Reason"}, unranked, write_reason);
  html.element("h2", "Placement");
  html.element("pre", to_yaml(parse_json(explanation.manifest()).value_or(JsonDocument()).root()));
  return std::move(html).finish();
}

std::string forecast_page(const api::Forecast& forecast) {
  constexpr size_t kMostEdits = 50;
  Html html("What would change");
  const Span summary = summary_of(forecast);
  html.element("p class=lead", summary.text, summary.style);
  if (!forecast.edits().empty()) {
    html.element(
        "p", "Tried: " + some_of({forecast.edits().begin(), forecast.edits().end()}, kMostEdits));
  }
  if (forecast.unsettled() > 0) html.element("p", unsettled_note(forecast), Style::kFaint);
  write_table(html, "Changes by placement", {"Placement", "Removed", "Added", "Regrouped", "State"},
              by_gravity(forecast), [&](const auto* row) { write_placement_row(html, *row); });
  write_moves_by_cluster(html, forecast);
  write_rebookings(html, forecast);
  write_table(
      html, "For the mover, within its budgets", {"Placement", "Move", "Strategy", "Reason"},
      forecast.proposals(), [&](const api::Proposal& proposal) {
        write_text_row(
            html, {name_in(proposal), route_of(proposal), proposal.strategy(), proposal.reason()});
      });
  return std::move(html).finish();
}

}  // namespace berth::client
