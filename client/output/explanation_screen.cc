#include <map>
#include <set>
#include <span>

#include "client/output/screens.h"
#include "client/output/words.h"

namespace berth::client {
namespace {

using Explained = api::Explanation::Cluster;
using ExplainedList = std::vector<const Explained*>;

constexpr size_t kFunnelBarWidth = 20;
constexpr size_t kScoreBarWidth = 10;

ExplainedList clusters_where(const api::Explanation& explanation, const auto& wanted) {
  ExplainedList found;
  for (const Explained& cluster : explanation.clusters()) {
    if (wanted(cluster)) found.push_back(&cluster);
  }
  return found;
}

Line and_more(size_t count) { return {{fmt::format("... {} more", count), Style::kFaint}}; }

void show_headline(const api::Explanation& explanation, Screen& screen) {
  show_state(explanation.state(), screen);
  for (const std::string& note : notes_on(explanation)) screen.line({{note, Style::kCaution}});
}

void show_funnel(const api::Explanation& explanation, Screen& screen) {
  screen.heading("Funnel");
  const int whole = std::max(explanation.bound().clusters(), explanation.state().selected());
  const size_t digits = std::to_string(whole).size();
  std::vector<Line> rows;
  for (const FunnelRow& row : funnel_rows(explanation)) {
    rows.push_back({{row.stage},
                    {fmt::format("{:>{}}", row.clusters, digits),
                     row.clusters == 0 ? Style::kBad : Style::kPlain},
                    {bar(row.clusters, whole, kFunnelBarWidth), Style::kAccent},
                    {row.note, Style::kFaint}});
  }
  screen.table(rows, "  ");
}

class RankingTable {
 public:
  RankingTable(const api::Explanation& explanation, const ExplainedList& shown)
      : explanation_(explanation) {
    for (const Explained* cluster : shown) {
      widest_ = std::max(widest_, std::abs(cluster->total()));
      has_negative_ |= cluster->total() < 0;
    }
    std::vector<std::string> words{"CLUSTER", "", "TOTAL", ""};
    for (const api::Explanation::Prioritizer& prioritizer : explanation.prioritizers())
      words.push_back(column_for(prioritizer));
    rows.push_back(titles(std::move(words)));
  }

  std::vector<Line> rows;

  void add(const Explained& cluster) {
    Line& row = rows.emplace_back(Line{{cluster.name()}, standing_of(cluster)});
    if (!cluster.has_total()) return row.push_back({cluster.reason(), Style::kFaint});
    row.push_back({fmt::format("{:>5}", cluster.total()), Style::kBold});
    row.push_back({has_negative_ ? signed_bar(cluster.total(), widest_, kScoreBarWidth / 2)
                                 : bar(cluster.total(), widest_, kScoreBarWidth),
                   row[1].style});
    for (const api::Explanation::Prioritizer& prioritizer : explanation_.prioritizers()) {
      const std::optional<int> score = score_from(prioritizer.name(), cluster);
      row.push_back({fmt::format("{:>4}", score ? std::to_string(*score) : "-")});
    }
  }

 private:
  const api::Explanation& explanation_;
  int64_t widest_ = 0;
  bool has_negative_ = false;
};

bool is_in(const Explained& cluster) {
  return cluster.verdict() == api::Explanation::VERDICT_SELECTED ||
         cluster.verdict() == api::Explanation::VERDICT_PROMISED;
}

void show_ranking(const api::Explanation& explanation, bool all, Screen& screen) {
  const ExplainedList in = clusters_where(explanation, is_in);
  const ExplainedList out = clusters_where(explanation, [](const Explained& cluster) {
    return cluster.verdict() == api::Explanation::VERDICT_OUTRANKED ||
           cluster.verdict() == api::Explanation::VERDICT_PASSED_OVER;
  });
  if (in.empty() && out.empty()) return;

  // What matters is the top, and both sides of the cut.
  constexpr size_t kAtTop = 5;
  constexpr size_t kAtCut = 3;
  const size_t skipped = all || in.size() <= kAtTop + kAtCut + 1 ? 0 : in.size() - kAtTop - kAtCut;
  const size_t below = all || out.size() <= kAtCut + 1 ? out.size() : kAtCut;
  ExplainedList shown;
  for (size_t i = 0; i < in.size(); ++i) {
    if (i < kAtTop || i >= kAtTop + skipped) shown.push_back(in[i]);
  }
  shown.insert(shown.end(), out.begin(), out.begin() + static_cast<ptrdiff_t>(below));

  RankingTable table(explanation, shown);
  for (size_t i = 0; i < shown.size(); ++i) {
    if (i == kAtTop && skipped > 0) table.rows.push_back(and_more(skipped));
    if (i == in.size() - skipped && explanation.has_cut_line()) {
      const std::string& picker = explanation.picker();
      table.rows.push_back({{fmt::format("──── cut at {}{} ────", explanation.cut_line(),
                                         picker.empty() ? "" : ", as " + picker + " picks"),
                             Style::kFaint}});
    }
    table.add(*shown[i]);
  }
  if (below < out.size()) table.rows.push_back(and_more(out.size() - below));
  screen.heading("Ranking");
  screen.table(table.rows, "  ");
}

void show_bookings(const api::Explanation& explanation, bool all, WallTime now, Screen& screen) {
  constexpr size_t kMostRows = 8;
  const ExplainedList booked = clusters_where(explanation, [](const Explained& cluster) {
    return cluster.verdict() == api::Explanation::VERDICT_SELECTED && cluster.has_booking();
  });
  if (booked.empty()) return;
  const size_t shown = all ? booked.size() : std::min(booked.size(), kMostRows);
  std::vector<Line> rows;
  for (const Explained* cluster : std::span(booked).first(shown)) {
    rows.push_back(
        {{cluster->name()},
         {cluster->held() ? "for " + age_of(cluster->booking(), now) : "new", Style::kFaint},
         {booking_in_words(cluster->booking())}});
  }
  if (shown < booked.size()) rows.push_back(and_more(booked.size() - shown));
  screen.heading("Decisions");
  screen.table(rows, "  ");
}

// Clusters with the same reason share a row, and the commonest reasons come first.
void show_reasons(std::string heading, const ExplainedList& clusters, bool all, Screen& screen) {
  if (clusters.empty()) return;
  constexpr size_t kMostRows = 6;
  std::vector<ExplainedList> groups;
  std::map<std::string_view, size_t> group_of;
  for (const Explained* cluster : clusters) {
    const size_t group =
        all ? groups.size() : group_of.emplace(cluster->reason(), groups.size()).first->second;
    groups.resize(std::max(groups.size(), group + 1));
    groups[group].push_back(cluster);
  }
  std::ranges::stable_sort(groups, std::greater(), &ExplainedList::size);
  // One filter's many reasons must not crowd out another's.
  std::set<std::string_view> filters;
  auto next = groups.begin();
  for (auto group = groups.begin(); !all && group != groups.end(); ++group) {
    if (filters.insert(group->front()->filter()).second) std::rotate(next++, group, group + 1);
  }

  std::vector<Line> rows;
  size_t left = clusters.size();
  for (const ExplainedList& group : groups) {
    if (!all && rows.size() == kMostRows) break;
    left -= group.size();
    const std::string others = group.size() > 1 ? fmt::format(" +{}", group.size() - 1) : "";
    rows.push_back({{group[0]->name() + others, group[0]->held() ? Style::kBad : Style::kPlain},
                    {group[0]->reason()}});
  }
  if (left > 0)
    rows.push_back(
        {{fmt::format("... {} more; use --cluster NAME or --all", left), Style::kFaint}});
  screen.heading(std::move(heading));
  screen.table(rows, "  ");
}

void show_outlook(const api::Explanation& explanation, Screen& screen) {
  const std::vector<std::string> sentences = outlook_of(explanation);
  if (!sentences.empty()) screen.heading("What would change it");
  for (const std::string& sentence : sentences) screen.line({{"  " + sentence}});
}

}  // namespace

void show_state(const api::PlacementState& state, Screen& screen) {
  screen.line(
      {{name_in(state) + "  ", Style::kBold},
       phase_word(state.phase()),
       {fmt::format("  {} selected", selected_of_wanted(state))},
       {state.has_profile() ? "  " + profile_in_words(state.profile()) : "", Style::kFaint}});
  if (state.phase() != api::PHASE_SATISFIED && !state.message().empty())
    screen.line({{state.message()}});
}

void show_explanation(const api::Explanation& explanation, bool all, WallTime now, Screen& screen) {
  const auto turned_away = [](const Explained& cluster) {
    return !cluster.held() && (cluster.verdict() == api::Explanation::VERDICT_FILTERED ||
                               cluster.verdict() == api::Explanation::VERDICT_OUT_OF_REACH);
  };
  show_headline(explanation, screen);
  show_funnel(explanation, screen);
  show_reasons("About to leave", clusters_where(explanation, is_leaving), all, screen);
  show_ranking(explanation, all, screen);
  show_bookings(explanation, all, now, screen);
  show_claims(explanation.claims(), all, screen);
  show_reasons("Turned away", clusters_where(explanation, turned_away), all, screen);
  show_outlook(explanation, screen);
}

void show_cluster(const api::Explanation& explanation, WallTime now, Screen& screen) {
  show_headline(explanation, screen);
  for (const Explained& cluster : explanation.clusters()) {
    screen.line();
    screen.line(
        {{cluster.name() + "  ", Style::kBold}, standing_of(cluster), {"  " + cluster.reason()}});
    std::vector<std::string> facts{booking_in_words(cluster.booking())};
    if (cluster.held() && cluster.has_booking())
      facts.push_back("held for " + age_of(cluster.booking(), now));
    for (const api::Claim& claim : explanation.claims()) {
      if (claim.cluster() == cluster.name()) facts.push_back(claim_in_words(claim));
    }
    std::erase(facts, "");
    if (!facts.empty()) screen.line({{"  " + some_of(facts, SIZE_MAX)}});
    if (!cluster.has_total()) continue;
    std::vector<Line> rows{titles({"PRIORITIZER", "SCORE", "", "WEIGHT", "POINTS"})};
    for (const api::Explanation::Prioritizer& prioritizer : explanation.prioritizers()) {
      const std::optional<int> score = score_from(prioritizer.name(), cluster);
      const int64_t points = int64_t{prioritizer.weight()} * score.value_or(0);
      rows.push_back({{prioritizer.name()},
                      {fmt::format("{:>5}", score ? std::to_string(*score) : "none")},
                      {signed_bar(score.value_or(0), 100, kScoreBarWidth),
                       points < 0 ? Style::kCaution : Style::kAccent},
                      {fmt::format("{:>6}", prioritizer.weight())},
                      {fmt::format("{:>6}", points)}});
    }
    rows.push_back({{"total"}, {}, {}, {}, {fmt::format("{:>6}", cluster.total()), Style::kBold}});
    if (explanation.has_cut_line())
      rows.push_back({{"cut line"}, {}, {}, {}, {fmt::format("{:>6}", explanation.cut_line())}});
    screen.heading("Scores");
    screen.table(rows, "  ");
  }
  show_outlook(explanation, screen);
}

}  // namespace berth::client
