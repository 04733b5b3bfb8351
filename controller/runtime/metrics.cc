#include "controller/runtime/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <mutex>

#include "base/overloaded.h"
#include "base/version.h"

namespace berth {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Histogram;
using Stopwatch = std::chrono::steady_clock;

const Histogram::BucketBoundaries& ocm_buckets() {
  static const Histogram::BucketBoundaries buckets{1e-6, 1e-5, 1e-4, 1e-3, 1e-2,
                                                   1e-1, 1,    10,   100,  1000};
  return buckets;
}

const Histogram::BucketBoundaries& latency_buckets() {
  static const Histogram::BucketBoundaries buckets{0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,
                                                   0.5,   1,     2.5,  5,     15,   60};
  return buckets;
}

double to_seconds(auto duration) { return std::chrono::duration<double>(duration).count(); }

}  // namespace

struct Metrics::Families {
  Family<Counter>& counters(const std::string& name, const std::string& help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  Family<Histogram>& histograms(const std::string& name, const std::string& help) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
  }
  Histogram& ocm_histogram(const std::string& name, const std::string& help) {
    return histograms(name, help).Add({{"name", "placement_scheduling"}}, ocm_buckets());
  }
  void set_gauge(const std::string& name, const std::string& help, double value,
                 const prometheus::Labels& labels = {}) {
    prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add(labels).Set(value);
  }

  prometheus::Registry registry;
  Histogram& scheduling =
      ocm_histogram("scheduling_scheduling_duration_seconds", "Time to schedule one placement.");
  Histogram& binding =
      ocm_histogram("scheduling_bind_duration_seconds", "Time to write one placement's decisions.");
  Histogram& cel = ocm_histogram("scheduling_cel_runtime_duration_seconds",
                                 "Time of a filter call that ran CEL.");
  Family<Histogram>& plugins =
      histograms("scheduling_plugin_duration_seconds", "Time of one call of a plugin.");
  Histogram& event_to_write =
      histograms("berth_event_to_write_seconds",
                 "From a change that wakes a placement until its decisions are written.")
          .Add({}, latency_buckets());
  Family<Counter>& changes =
      counters("berth_decision_changes_total", "Clusters that entered or left a placement.");
  Counter& additions = changes.Add({{"change", "added"}});
  Counter& removals = changes.Add({{"change", "removed"}});
  Family<Counter>& moves =
      counters("berth_moves_total", "Decisions that a rebalancing strategy moved.");
  Counter& passes =
      counters("berth_move_passes_total", "Passes of the mover over every placement.").Add({});
  Counter& write_failures =
      counters("berth_write_failures_total", "Writes that failed, and will be tried again.")
          .Add({});
  Counter& manifest_errors =
      counters("berth_manifest_errors_total", "Problems with the embedded hub's files.").Add({});
  Counter& events_dropped =
      counters("berth_events_dropped_total", "Kubernetes events that were not written.").Add({});
  Family<Counter>& watch_restarts =
      counters("berth_watch_restarts_total", "Watches opened after the first.");
  Family<Counter>& watch_errors =
      counters("berth_watch_errors_total", "Lists and watches that failed.");
  Family<Counter>& requests = counters("rest_client_requests_total", "Requests to the API server.");
  Family<Histogram>& request_times =
      histograms("rest_client_request_duration_seconds", "Time of a request to the API server.");

  std::mutex mutex;  // For `by_request`.
  std::map<std::pair<std::string_view, int>, std::pair<Counter*, Histogram*>> by_request;
  std::map<std::string_view, StringMap<Histogram*>> by_plugin;
  Stopwatch::time_point cycle_started;
  Stopwatch::time_point plugin_started;
  double last_plugin_seconds = 0;
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {
  families_->set_gauge("berth_build_info", "The version, as a label.", 1,
                       {{"version", std::string(version())}});
  set_leading(false);
  on_report(Configured());
  // A series that first appears at 1 shows no increase, and so raises no alert.
  for (const KindInfo& kind : kKinds) {
    families_->watch_restarts.Add({{"kind", std::string(kind.name)}});
    families_->watch_errors.Add({{"kind", std::string(kind.name)}});
  }
}

Metrics::~Metrics() = default;

void Metrics::cycle_starts() { families_->cycle_started = Stopwatch::now(); }

void Metrics::cycle_ended() {
  families_->scheduling.Observe(to_seconds(Stopwatch::now() - families_->cycle_started));
}

void Metrics::plugin_starts() { families_->plugin_started = Stopwatch::now(); }

void Metrics::plugin_ended(std::string_view type, std::string_view name) {
  // Tenants make up the names of add-on scores, and must not add series without end.
  constexpr size_t kMostNames = 100;
  Families& all = *families_;
  all.last_plugin_seconds = to_seconds(Stopwatch::now() - all.plugin_started);
  StringMap<Histogram*>& by_name = all.by_plugin[type];
  if (by_name.size() >= kMostNames && !by_name.contains(name))
    name = name.substr(0, name.find('/'));
  Histogram*& histogram = by_name.try_emplace(name).first->second;
  if (histogram == nullptr) {
    histogram = &all.plugins.Add({{"name", "placement_scheduling"},
                                  {"plugin_type", std::string(type)},
                                  {"plugin_name", std::string(name)}},
                                 ocm_buckets());
  }
  histogram->Observe(all.last_plugin_seconds);
}

void Metrics::plugin_ran_cel() { families_->cel.Observe(families_->last_plugin_seconds); }

void Metrics::on_report(const Report& report) {
  Families& all = *families_;
  std::visit(
      Overloaded{[&](const DecisionChange& change) {
                   if (change.by_another) return;
                   all.additions.Increment(static_cast<double>(change.added.size()));
                   all.removals.Increment(static_cast<double>(change.removed.size()));
                 },
                 [&](const Settled& settled) {
                   all.binding.Observe(to_seconds(settled.writing));
                   all.event_to_write.Observe(to_seconds(settled.since_wake));
                 },
                 [&](const Moved& moved) {
                   all.moves
                       .Add({{"strategy", moved.move.strategy},
                             {"dry_run", moved.dry_run ? "true" : "false"}})
                       .Increment();
                 },
                 [&](const PassEnded& pass) {
                   all.passes.Increment();
                   for (size_t i = 1; i < kObstacleNames.size(); ++i) {
                     all.set_gauge("berth_moves_blocked",
                                   "Proposals of the last pass that were not carried out.",
                                   static_cast<double>(pass.proposals[i]),
                                   {{"obstacle", std::string(kObstacleNames[i])}});
                   }
                 },
                 [&](const Configured& configured) {
                   all.set_gauge("berth_configuration_broken",
                                 "1 while the configuration cannot be loaded.",
                                 configured.problem.empty() ? 0 : 1);
                   all.set_gauge("berth_journal_unreadable", "1 while the journal cannot be read.",
                                 configured.journal_problem.empty() ? 0 : 1);
                 },
                 [&](const WriteFailed&) { all.write_failures.Increment(); }, [](const auto&) {}},
      report);
}

void Metrics::on_request(std::string_view method, int status, Duration took) {
  Families& all = *families_;
  const std::scoped_lock lock(all.mutex);
  auto& [counter, histogram] = all.by_request[{method, status}];
  if (counter == nullptr) {
    counter = &all.requests.Add({{"method", std::string(method)},
                                 {"code", status == 0 ? "<error>" : std::to_string(status)}});
    histogram = &all.request_times.Add({{"verb", std::string(method)}}, latency_buckets());
  }
  counter->Increment();
  histogram->Observe(to_seconds(took));
}

void Metrics::on_watch_restart(Kind kind) {
  families_->watch_restarts.Add({{"kind", std::string(info(kind).name)}}).Increment();
}

void Metrics::on_watch_error(Kind kind) {
  families_->watch_errors.Add({{"kind", std::string(info(kind).name)}}).Increment();
}

void Metrics::on_manifest_error() { families_->manifest_errors.Increment(); }

void Metrics::set_leading(bool leading) {
  families_->set_gauge("leader_election_master_status",
                       "1 while this process is the one that writes.", leading ? 1 : 0,
                       {{"name", "placement-lock"}});
}

std::string Metrics::render(const Reconciler::Gauges& gauges, uint64_t events_dropped) {
  Families& all = *families_;
  const auto count = [&](const std::string& name, const std::string& help, size_t value,
                         const prometheus::Labels& labels = {}) {
    all.set_gauge(name, help, static_cast<double>(value), labels);
  };
  count("workqueue_depth", "Placements that wait for their turn.", gauges.queued,
        {{"name", "SchedulingController"}});
  all.set_gauge("berth_queue_oldest_seconds", "How long the first of them has waited.",
                to_seconds(gauges.oldest_queued));
  count("berth_writes_in_flight", "Writes that have no reply yet.", gauges.in_flight);
  count("berth_hub_synced", "1 while every kind is listed, which decisions wait for.",
        gauges.current ? 1 : 0);
  count("berth_clusters", "ManagedClusters on the hub.", gauges.clusters);
  count("berth_placements", "Placements on the hub.", gauges.placements);
  count("berth_placements_held", "Placements that keep their clusters because of an error.",
        gauges.held);
  count("berth_placements_unsatisfied", "Placements with fewer clusters than they ask for.",
        gauges.unsatisfied);
  count("berth_removals_withheld", "Decisions kept only because much of the fleet is unreachable.",
        gauges.withheld_removals);
  all.events_dropped.Increment(static_cast<double>(events_dropped) - all.events_dropped.Value());
  return prometheus::TextSerializer().Serialize(all.registry.Collect());
}

}  // namespace berth
