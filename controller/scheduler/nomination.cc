#include "controller/scheduler/nomination.h"

#include "controller/scheduler/ranking.h"

namespace berth {
namespace {

Status choose_nominations(const Pipeline& pipeline, const Handle& handle,
                          std::vector<Nomination> offered, const std::vector<ClusterId>& seated,
                          size_t vacancies, std::vector<Nomination>& chosen) {
  constexpr int kBitsOfATotal = 22;
  std::ranges::stable_sort(offered, {}, &Nomination::cluster);
  offered.erase(std::ranges::unique(offered, {}, &Nomination::cluster).begin(), offered.end());
  ClusterBits clusters;
  for (const Nomination& nomination : offered) clusters.insert(nomination.cluster);

  Ranking ranking;
  Ranker ranker(pipeline, handle, clusters, nullptr, ranking);
  if (Status status = ranker.score_all(); !status.ok()) return status;
  for (size_t i = 0; i < offered.size(); ++i)
    ranking.totals[i] -= std::clamp<int64_t>(offered[i].harm, 0, INT64_MAX >> (kBitsOfATotal + 1))
                         << kBitsOfATotal;
  Selection selection{seated};
  if (Status status = ranker.fill(vacancies, {}, selection); !status.ok()) return status;
  for (const ClusterId id : std::span(selection.clusters).subspan(seated.size()))
    chosen.push_back(std::move(offered[ranking.position(id)]));
  return {};
}

}  // namespace

Status nominate(const Pipeline& pipeline, const Handle& handle, const ClusterBits& full,
                const std::vector<ClusterId>& seated, size_t vacancies,
                std::vector<Nomination>& chosen) {
  constexpr int kMostReviews = 8;
  Spared spared;
  for (int round = 0; round < kMostReviews; ++round) {
    std::vector<Nomination> offered;
    Status status = call_each(pipeline.post_filters, [&](PostFilter& plugin) {
      return plugin.nominate(handle, full, spared, offered);
    });
    if (!status.ok() || offered.empty()) return status;
    status = choose_nominations(pipeline, handle, std::move(offered), seated, vacancies, chosen);
    const size_t spared_before = spared.size();
    if (status.ok() && !chosen.empty())
      status = call_each(pipeline.post_filters,
                         [&](PostFilter& plugin) { return plugin.review(handle, chosen, spared); });
    if (status.ok() && spared.size() == spared_before) return {};
    chosen.clear();
    if (!status.ok()) return status;
  }
  return Status::unschedulable("every choice of victims was refused");
}

}  // namespace berth
