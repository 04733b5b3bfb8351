#include "controller/scheduler/funnel.h"

namespace berth {

Status run_filter(Filter& filter, const Handle& handle, ClusterBits& clusters) {
  Status status = filter.pre_filter(handle);
  if (status.code == Status::Code::kSkip) return {};
  ClusterBits spared;
  if (filter.scope() != Filter::Scope::kAlways) {
    spared = clusters & handle.held;
    clusters -= spared;
  }
  if (status.ok()) status = filter.filter(handle, clusters);
  if (status.declines()) clusters &= handle.held;
  clusters |= spared;
  return status;
}

Funnel Funnel::of(const Pipeline& pipeline, const Handle& handle) {
  Funnel funnel{Reach::of(handle.fleet, handle.placement.meta.key.ns, pipeline.cluster_sets)};
  funnel.candidates =
      members_of(handle.fleet, funnel.reach.eligible, handle.fleet.clusters().live());
  return funnel;
}

Status Funnel::run(std::span<const Stage<Filter>> filters, const Handle& handle, Probe* probe) {
  for (const Stage<Filter>& stage : filters) {
    ClusterBits clusters = feasible();
    const uint64_t spent_before = handle.turn.spent;
    Status status = call_plugin(probe, "filter", stage.name,
                                [&] { return run_filter(*stage.plugin, handle, clusters); });
    if (probe != nullptr && handle.turn.spent > spent_before) probe->plugin_ran_cel();
    if (status.fails()) return status;
    if (stage.plugin->scope() == Filter::Scope::kRoom && status.code != Status::Code::kUnresolvable)
      full |= feasible() - clusters;
    steps.push_back({stage.name, std::move(clusters), std::move(status)});
  }
  return {};
}

}  // namespace berth
