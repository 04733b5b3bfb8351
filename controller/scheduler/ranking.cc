#include "controller/scheduler/ranking.h"

#include <algorithm>

namespace berth {

using Role = Prioritizer::Role;

Status Ranker::score_merits() {
  if (std::exchange(merits_scored_, true)) return {};
  ranking_.clusters = feasible_.ids();
  // It is slow to bring up to date, and one cluster has no tie to break.
  if (ranking_.clusters.size() > 1) name_ranks_ = handle_.fleet.ids().name_ranks();
  ranking_.totals.resize(ranking_.clusters.size());
  for (const Stage<Filter>& filter : pipeline_.filters)
    filter.plugin->demote(handle_, feasible_, ranking_.last_resort);
  ranking_.complete = !pipeline_.has_prioritizer(Role::kSteers);
  return run(false);
}

Status Ranker::score_all() {
  if (Status status = score_merits(); !status.ok() || std::exchange(ranking_.complete, true))
    return status;
  return run(true);
}

Status Ranker::run(bool steering) {
  for (const Stage<Prioritizer>& stage : pipeline_.prioritizers) {
    if ((stage.plugin->role() == Role::kSteers) != steering) continue;
    std::vector<int32_t> values(ranking_.clusters.size());
    Status status = call_plugin(probe_, "prioritizer", stage.name, [&] {
      Status ready = stage.plugin->pre_score(handle_);
      if (!ready.ok() || ready.code == Status::Code::kSkip) return ready;
      Status scored = stage.plugin->score(handle_, ranking_.clusters, values);
      if (scored.ok()) stage.plugin->normalize(values);
      return scored;
    });
    if (!status.ok()) return status;
    if (status.code == Status::Code::kSkip) continue;
    if (!tie_breaker_) tie_breaker_ = stage.plugin->tie_breaker(handle_);
    if (status.code == Status::Code::kWarning && ranking_.warning.message.empty())
      ranking_.warning = std::move(status);

    const int32_t weight = stage.weight;
    int64_t* total = ranking_.totals.data();
    for (int32_t& value : values) {
      const int32_t clamped = value == kNoScore ? 0 : std::clamp(value, -kMaxScore, kMaxScore);
      value = value == kNoScore ? kNoScore : clamped;
      *total++ += int64_t{weight} * clamped;
    }
    ranking_.by_prioritizer.push_back({stage.name, stage.weight, std::move(values)});
  }
  return {};
}

Rank Ranker::rank_at(size_t position) const {
  const ClusterId id = ranking_.clusters[position];
  const uint64_t tie = (tie_breaker_ ? uint64_t{tie_breaker_(id)} << 32 : 0) |
                       (name_ranks_.empty() ? 0 : name_ranks_[id]);
  return {ranking_.last_resort.contains(id), ranking_.totals[position], tie, id};
}

// In no particular order.
std::vector<Rank> Ranker::best(size_t count, const ClusterBits& except) const {
  constexpr auto kBetter = [](const Rank& a, const Rank& b) { return a.beats(b); };
  std::vector<Rank> top;  // Once it is full, a heap with the worst in front.
  if (count == 0) return top;
  top.reserve(std::min(count, ranking_.clusters.size()));
  int64_t hopeless_below = INT64_MIN;
  for (size_t i = 0; i < ranking_.clusters.size(); ++i) {
    if (ranking_.totals[i] < hopeless_below) continue;
    const Rank rank = rank_at(i);
    if ((top.size() == count && !rank.beats(top.front())) || except.contains(rank.cluster))
      continue;
    if (top.size() == count) {
      std::ranges::pop_heap(top, kBetter);
      top.back() = rank;
      std::ranges::push_heap(top, kBetter);
    } else {
      top.push_back(rank);
      if (top.size() < count) continue;
      std::ranges::make_heap(top, kBetter);
    }
    if (!top.front().last_resort) hopeless_below = top.front().total;
  }
  return top;
}

Status Ranker::sort_by_merit(std::vector<ClusterId>& clusters) {
  if (Status status = score_merits(); !status.ok()) return status;
  std::ranges::sort(clusters, [&](ClusterId a, ClusterId b) {
    return rank_at(ranking_.position(a)).beats(rank_at(ranking_.position(b)));
  });
  return {};
}

Status Ranker::select(size_t most, bool afresh, Selection& selection) {
  const size_t feasible = feasible_.count();
  const size_t count = std::min(most, feasible);
  if (count == feasible && !pipeline_.picker) {
    selection.clusters = feasible_.ids();
    return {};
  }
  if (Status status = score_merits(); !status.ok()) return status;

  // What steers may fill vacancies, but must not push out a held cluster that ranks without it.
  const bool steered = pipeline_.picker || !ranking_.complete;
  ClusterBits kept;
  if (!steered || (pipeline_.protects_held && !afresh && !handle_.held.empty())) {
    int64_t floor = INT64_MAX;
    for (const Rank& rank : best(count, {})) {
      if (steered && !handle_.held.contains(rank.cluster)) continue;
      selection.clusters.push_back(rank.cluster);
      kept.insert(rank.cluster);
      floor = std::min(floor, rank.last_resort ? INT64_MIN : rank.total);
    }
    if (selection.clusters.size() == count && !pipeline_.picker) {
      if (!pipeline_.has_prioritizer(Role::kRelative)) selection.floor = floor;
      return {};
    }
  }

  return fill(count - selection.clusters.size(), kept, selection);
}

Status Ranker::fill(size_t vacancies, const ClusterBits& except, Selection& selection) {
  if (!pipeline_.picker && !merits_scored_) {
    const ClusterBits open = vacancies == 0 ? ClusterBits() : feasible_ - except;
    if (open.count() <= vacancies) {
      open.for_each([&](ClusterId id) { selection.clusters.push_back(id); });
      return {};
    }
  }
  if (Status status = vacancies > 0 ? score_all() : score_merits(); !status.ok()) return status;
  if (!pipeline_.picker) {
    for (const Rank& rank : best(vacancies, except)) selection.clusters.push_back(rank.cluster);
    return {};
  }
  Picker::Picked picked = pipeline_.picker->plugin->pick(
      handle_, selection.clusters, best(SIZE_MAX, except), vacancies, pipeline_.picker->weight);
  selection.clusters.insert(selection.clusters.end(), picked.clusters.begin(),
                            picked.clusters.end());
  selection.shortfall = std::move(picked.shortfall);
  selection.violation = std::move(picked.violation);
  return {};
}

}  // namespace berth
